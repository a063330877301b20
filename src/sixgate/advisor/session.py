"""The advisor of one session: it follows the events, sets reviewers to work and delivers their notes."""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from sixgate.advisor import delivery, prompt
from sixgate.advisor.delivery import Moment
from sixgate.advisor.history import VERSION, History, Record, history_path
from sixgate.advisor.host import Compacted, Ended, Event, Host, Question, Said, Stepped, Text
from sixgate.advisor.redaction import Redactor
from sixgate.advisor.reply import Reply
from sixgate.advisor.reviewer import Call, Reviewer, Update
from sixgate.advisor.settings import Hindrance, Settings
from sixgate.advisor.transcript import Transcript
from sixgate.advisor.watchdog import SOLE_REVIEWER, Member, Watchdog, read_watchdog
from sixgate.text import one_line

# Just inside the 30 s after which the host stops waiting.
WAIT_SECONDS = 29.5
# The endings that bring a review, with what the reviewer is told of each.
_ENDINGS = {"completed": "", "max-tokens": "The agent ran out of output tokens.", "error": "The turn failed."}


@dataclass
class Shared:
    """What all sessions of one host have in common."""

    host: Host
    home: Path
    environment: Mapping[str, str]
    settings: Settings
    fault: Hindrance | None


class Session:
    def __init__(self, shared: Shared, name: str, cwd: Path, parent: str | None = None) -> None:
        self.shared = shared
        self.name = name
        self.cwd = cwd
        self.parent = parent
        """Of a subagent."""
        self.switch: bool | None = None
        """Set by `/advisor`, over the setting."""
        self.history = History(history_path(shared.home, name))
        self.watchdog = Watchdog(members=[SOLE_REVIEWER])
        self.reviewers: dict[str, Reviewer] = {}
        self._redactor = Redactor(shared.environment)
        self.transcript = Transcript(self._redactor)
        self._now = Moment()
        self._offered = 0
        self._has_stepped = self._turn_waits = self._turn_goes_on = False
        self._changed = asyncio.Event()
        self._told: Hindrance | None = None

    @property
    def is_on(self) -> bool:
        return self.shared.settings.enabled if self.switch is None else self.switch

    def hindrance(self) -> Hindrance | None:
        """What keeps every reviewer from working, though the advisor may be on."""
        budget = self.shared.settings.max_session_tokens
        if self.shared.fault:
            return self.shared.fault
        if 0 < budget <= self.history.tokens:
            return Hindrance("budget_spent", f"{budget:,} tokens are spent; raise maxSessionTokens to go on")
        if not self.watchdog.members:
            return Hindrance("no_reviewer", "every advisor in WATCHDOG.yml is disabled")
        return None

    def turn_on(self) -> None:
        self.switch = True
        for reviewer in self.reviewers.values():
            if reviewer.is_paused:
                reviewer.forgive()

    def abandon(self, cause: str) -> None:
        for reviewer in self.reviewers.values():
            reviewer.abandon(cause)

    def read_files(self) -> None:
        """Edits to the guidance and the roster apply from the next review."""
        self.watchdog = read_watchdog(self.shared.home, self.cwd)
        before, self.reviewers = self.reviewers, {}
        for member in self.watchdog.members:
            known = before.pop(member.name, None)
            if known and known.member != member:
                known.member = member
                known.forgive()
            self.reviewers[member.name] = known or Reviewer(member, self, self.shared.host, self._changed.set)
        for reviewer in before.values():
            reviewer.abandon("it left the roster")

    def catch_up(self, requests: list[Text]) -> None:
        """After a time without events. The turn under way is heard again from its start."""
        self.transcript.recall(requests)
        self._offered, self._now = self.transcript.length, Moment()

    def hear(self, event: Event) -> None:
        match event:
            case Stepped():
                self._now, self._has_stepped = replace(self._now, turn=event.turn), True
            case Compacted():
                self.abandon("the session was compacted")
            case Ended() if event.reason in _ENDINGS:
                if _ENDINGS[event.reason] and self._has_stepped:
                    self.transcript.append("host", _ENDINGS[event.reason])
                self._offer()
            case Ended():
                self._now, self._has_stepped = replace(self._now, request=-1), False
            case _:
                if isinstance(event, Said) and event.source == "user":
                    self._now = replace(self._now, request=event.seq)
                self.transcript.add(event)

    async def before_turn_ends(self) -> None:
        """Returns when the turn may end."""
        backlog = self.shared.settings.sync_backlog
        if not backlog:
            return
        self._offer()
        self._turn_waits, self._turn_goes_on = True, False
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(WAIT_SECONDS):
                    await self._until_no(lambda r: r.pending >= backlog and not r.trouble)
        finally:
            self._turn_waits = False

    async def close(self) -> None:
        # A subagent ends with its turn, and its parent can still use the note.
        if self.parent:
            await self._until_no(lambda reviewer: reviewer.pending > 0 and not reviewer.trouble)
        self.abandon("the session was closed")

    async def _until_no(self, is_awaited: Callable[[Reviewer], bool]) -> None:
        while any(map(is_awaited, self.reviewers.values())):
            self._changed.clear()
            await self._changed.wait()

    def _offer(self) -> None:
        if not self._has_stepped:
            return
        update = Update(self._offered, self.transcript.length, self._now)
        self._offered, self._has_stepped = update.end, False
        if self.is_on and update.start < update.end:
            self.read_files()
            self._tell_of_hindrance()
            for reviewer in [] if self.hindrance() else self.reviewers.values():
                reviewer.offer(update)

    def question(self, member: Member, update: Update, most_bytes: int) -> Question | None:
        if self.hindrance():
            return None
        settings = self.shared.settings
        system = prompt.system_prompt(settings.system_prompt, member.instructions or "")
        messages = self.transcript.between(update.start, update.end, settings.max_delta_messages, most_bytes)
        text = prompt.update_text(self.watchdog.guidance, self.transcript.requests(), messages)
        return Question(
            member.provider or settings.provider,
            member.model or settings.model,
            self._redactor.clean(system),
            self._redactor.hide_known(text),
        )

    def take(self, call: Call, reply: Reply) -> None:
        if not reply.note:
            self.record(call, "silent")
            return
        note, severity = delivery.presentable(reply.note, self._redactor), reply.severity
        if objection := delivery.objection(note, severity, self.shared.settings, self.history):
            self.record(call, *objection, note=note, severity=severity)
            return
        to, about = self.name, "your last turn" if call.moment == self._now else "an earlier turn"
        wakes = delivery.may_wake(call.moment, self._now, self.shared.settings, self.history)
        if self.parent and not (self._turn_waits or self._has_stepped):
            to, about, wakes = self.parent, "a subagent's work", False
        manner = delivery.manner_of(
            severity, wakes=wakes, turn_waits=self._turn_waits, turn_goes_on=self._turn_goes_on
        )
        woke = self._now.request if wakes and (manner == "steer" or self._turn_waits) else None
        self._turn_goes_on |= woke is not None
        outcome = "steered" if manner == "steer" else "injected"
        self.record(call, outcome, note=note, severity=severity, woke=woke)
        signature = None if call.reviewer is SOLE_REVIEWER else call.reviewer.name
        self.shared.host.deliver(to, manner, delivery.advice(note, severity, signature, about))

    def record(self, call: Call, outcome: str, detail: str = "", **more: Any) -> None:
        more |= {"reviewer": call.reviewer.name, "model": call.model, "turn": call.moment.turn}
        self.history.add(Record(v=VERSION, outcome=outcome, detail=detail, tokens=call.tokens, **more))
        self._tell_of_hindrance()

    def _tell_of_hindrance(self) -> None:
        before, self._told = self._told, self.hindrance()
        if self._told and self._told != before:
            self.shared.host.warn(f"The advisor is paused ({self._told.state}): {self._told.reason}")

    def quote(self, text: str) -> str:
        return one_line(self._redactor.clean(text), 200)
