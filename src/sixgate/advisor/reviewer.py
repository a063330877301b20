"""One reviewer's loop: take the turns that wait, ask the model, and bear its failures."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from sixgate.advisor.delivery import Moment
from sixgate.advisor.failures import CALL_SECONDS, PAUSES, RETRY_SECONDS, backoff_seconds, state_after
from sixgate.advisor.host import Answer, Failure, Host, Question
from sixgate.advisor.reply import Reply, read_reply
from sixgate.advisor.settings import Hindrance
from sixgate.advisor.transcript import MESSAGE_BYTES, UPDATE_BYTES
from sixgate.advisor.watchdog import Member

_UNREADABLE_IN_A_ROW = 3
_BYTES_PER_TOKEN = 3


@dataclass(frozen=True)
class Update:
    """Messages from `start` up to `end`. Turns that wait are merged into one, so the queue cannot grow."""

    start: int
    end: int
    moment: Moment
    turns: int = 1

    def then(self, later: "Update | None") -> "Update":
        return Update(self.start, later.end, later.moment, self.turns + later.turns) if later else self


@dataclass(frozen=True)
class Call:
    """One call to the model, and what it cost."""

    reviewer: Member
    model: str
    moment: Moment
    tokens: int


class Desk(Protocol):
    """The session, as a reviewer sees it."""

    def question(self, member: Member, update: Update, most_bytes: int) -> Question | None:
        """None when no call may be made."""

    def take(self, call: Call, reply: Reply) -> None: ...

    def record(self, call: Call, outcome: str, detail: str) -> None: ...

    def quote(self, text: str) -> str:
        """Foreign text, fit to be stored and shown."""


def _estimate(*texts: str) -> int:
    return sum(len(text.encode()) for text in texts) // _BYTES_PER_TOKEN


class Reviewer:
    def __init__(self, member: Member, desk: Desk, host: Host, on_change: Callable[[], None]) -> None:
        self.member = member
        self.trouble: Hindrance | None = None
        self._desk = desk
        self._host = host
        self._on_change = on_change
        self._waiting: Update | None = None
        self._current: Update | None = None
        self._in_flight: Call | None = None
        self._task: asyncio.Task[None] | None = None
        self._room = UPDATE_BYTES
        self._unreadable = 0

    @property
    def pending(self) -> int:
        """Turns that are not reviewed yet."""
        return sum(update.turns for update in (self._current, self._waiting) if update)

    @property
    def is_paused(self) -> bool:
        return self.trouble is not None and self.trouble.state in PAUSES

    def offer(self, update: Update) -> None:
        if self.is_paused:
            return
        self._waiting = self._waiting.then(update) if self._waiting else update
        if not self._task or self._task.done():
            self._task = asyncio.create_task(self._work())

    def abandon(self, cause: str) -> None:
        """Forget the turns that wait, and end the call under way."""
        if self._task:
            self._task.cancel()
        if update := self._current or self._waiting:
            self._desk.record(self._in_flight or Call(self.member, "", update.moment, 0), "dropped", cause)
        self._task = self._waiting = self._current = self._in_flight = None
        self._on_change()

    def forgive(self) -> None:
        self.trouble, self._room, self._unreadable = None, UPDATE_BYTES, 0

    async def _work(self) -> None:
        while self._waiting and not self.is_paused:
            await self._review()
            self._current = None
            self._on_change()
        self._waiting = None

    async def _review(self) -> None:
        rate_limits, retried = 0, False
        while update := self._current.then(self._waiting) if self._current else self._waiting:
            self._current, self._waiting = update, None
            if not (question := self._desk.question(self.member, update, self._room)):
                self._desk.record(Call(self.member, "", update.moment, 0), "dropped", "the budget is spent")
                return
            call, answer = await self._ask(question, update.moment)
            # A model that says nothing has answered, and would say nothing again.
            if not (failure := answer.failure) or failure.code == "EMPTY_RESPONSE":
                self._read(call, answer.text, question)
                return
            state = self._note_failure(call, failure)
            if state == "rate_limited":
                await asyncio.sleep(backoff_seconds(failure, rate_limits))
                rate_limits += 1
            elif state in PAUSES or retried:
                self._desk.record(Call(self.member, call.model, call.moment, 0), "dropped", state)
                return
            else:
                retried = True
                await asyncio.sleep(RETRY_SECONDS)

    async def _ask(self, question: Question, moment: Moment) -> tuple[Call, Answer]:
        model, sent = f"{question.provider}/{question.model}", _estimate(question.system, question.text)
        self._in_flight = Call(self.member, model, moment, sent)
        try:
            async with asyncio.timeout(CALL_SECONDS):
                answer = await self._host.ask(question)
        except TimeoutError:
            answer = Answer(tokens=sent, failure=Failure("TIMEOUT", f"no reply within {CALL_SECONDS} s"))
        self._in_flight = None
        # The budget must also hold with a provider that reports no use.
        tokens = answer.tokens or (0 if answer.failure else sent + _estimate(answer.text))
        return Call(self.member, model, moment, tokens), answer

    def _read(self, call: Call, text: str, question: Question) -> None:
        self.trouble = None
        if reply := read_reply(text, question.text):
            self._unreadable = 0
            self._desk.take(call, reply)
            return
        self._unreadable += 1
        self._desk.record(call, "unreadable", self._desk.quote(text) or "an empty reply")
        if self._unreadable >= _UNREADABLE_IN_A_ROW:
            self.trouble = Hindrance("failing", f"the last {self._unreadable} replies were unreadable")

    def _note_failure(self, call: Call, failure: Failure) -> str:
        state = state_after(failure)
        self.trouble = Hindrance(state, self._desk.quote(f"{failure.message} ({failure.code})"))
        self._desk.record(call, "failed", self.trouble.reason)
        if failure.code == "CONTEXT_WINDOW_EXCEEDED":
            self._room = max(self._room // 4, MESSAGE_BYTES)
        if state in PAUSES:
            self._host.warn(f"The advisor is paused ({state}) until /advisor on: {self.trouble.reason}")
        self._on_change()
        return state
