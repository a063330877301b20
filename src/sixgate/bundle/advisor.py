"""The advisor on the bridge: `advisor.*` messages in, model calls and notes out."""

import os
from collections.abc import Mapping
from typing import Any

import msgspec

from sixgate.advisor.commands import Surroundings, run_command
from sixgate.advisor.host import Answer, Event, Failure, Manner, Question, Text
from sixgate.advisor.reply import MAX_REPLY_CHARS
from sixgate.advisor.sessions import Sessions, Whereabouts
from sixgate.bundle.home import dsh_home
from sixgate.bundle.lane import Handler, Host, HostError


class _Events(msgspec.Struct):
    session: Whereabouts
    events: list[Event]
    earlier: list[Text] | None = None
    """The user's requests before these events, after a time in which none were sent."""


class _Command(msgspec.Struct):
    session: Whereabouts
    typed: str
    surroundings: Surroundings


class _Dsh:
    def __init__(self, host: Host) -> None:
        self._host = host

    async def ask(self, question: Question) -> Answer:
        try:
            answer = await self._host.call(
                "advisor.ask", {"question": question, "mostChars": MAX_REPLY_CHARS}
            )
            return msgspec.convert(answer, Answer)
        except (HostError, msgspec.ValidationError) as error:
            return Answer(failure=Failure("HOST", str(error)))

    def deliver(self, session: str, manner: Manner, text: str) -> None:
        self._host.notify("advisor.deliver", {"session": session, "manner": manner, "text": text})

    def warn(self, text: str) -> None:
        self._host.notify("advisor.warn", text)


class _Methods:
    def __init__(self, host: Host) -> None:
        self._dsh = _Dsh(host)
        self._sessions = Sessions(self._dsh, dsh_home(), os.environ)

    def start(self, config: Any) -> None:
        """The row's first message. The sentinel may have kept this process alive since an earlier row."""
        self.configure({})
        self._sessions = Sessions(self._dsh, dsh_home(), os.environ)
        self.configure(config)

    def configure(self, config: Any) -> None:
        self._sessions.configure(config)

    def events(self, params: Any) -> None:
        heard = msgspec.convert(params, _Events)
        session = self._sessions.at(heard.session)
        if heard.earlier is not None:
            session.catch_up(heard.earlier)
        for event in heard.events:
            session.hear(event)

    async def stopping(self, params: Any) -> None:
        await self._sessions.at(msgspec.convert(params, Whereabouts)).before_turn_ends()

    async def close(self, name: Any) -> None:
        await self._sessions.close(name)

    def command(self, params: Any) -> object:
        command = msgspec.convert(params, _Command)
        session = self._sessions.at(command.session)
        text = run_command(self._sessions, session, command.typed, command.surroundings)
        return {"text": text, "switch": session.switch}

    def hindrance(self, _: Any) -> object:
        return self._sessions.hindrance()


def connect(host: Host) -> Mapping[str, Handler]:
    methods = _Methods(host)
    names = ("start", "configure", "events", "stopping", "close", "command", "hindrance")
    return {f"advisor.{name}": getattr(methods, name) for name in names}
