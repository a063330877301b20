"""What the probe says. It shares a process with the plugin, so every line is checked."""

from typing import Any

import msgspec
from msgspec import Struct

_LONGEST_CHAIN = 8


class Fault(Struct, frozen=True):
    """A JavaScript error."""

    message: str = ""
    name: str | None = None
    code: str | None = None
    stack: str = ""
    cause: "Fault | None" = None

    @property
    def chain(self) -> "list[Fault]":
        chain = [self]
        while (cause := chain[-1].cause) and len(chain) < _LONGEST_CHAIN:
            chain.append(cause)
        return chain


class Fiber(Struct, frozen=True):
    state: str
    missing: list[str] = []
    error: Fault | None = None


class Entry(Struct, frozen=True):
    """A row in the running host."""

    id: str
    name: str
    state: str
    missing: list[str] = []
    error: Fault | None = None
    children: list[Fiber] = []
    """Its `ctx.inject` callbacks and nested plugins that are not active."""


class Tool(Struct, frozen=True):
    name: Any
    parameters: Any = None
    row: Any = None
    stack: str = ""
    """Where it was registered."""


class Tools(Struct, frozen=True):
    visible: list[Tool]
    """What the agent sees."""
    registered: list[Tool]
    """What is registered for every agent, hidden or not."""


class CallResult(Struct, frozen=True):
    error: Fault | None = None
    thrown: Fault | None = None
    seconds: float = 0
    """In the tool's own `execute`."""


class TurnResult(Struct, frozen=True):
    ending: str
    error: Fault | None = None


class _Event(Struct, frozen=True, tag_field="event", tag=str.lower):
    pass


class Ready(_Event, frozen=True):
    node: str


class Crash(_Event, frozen=True):
    error: Fault


class Exit(_Event, frozen=True):
    stack: str = ""


class Activity(_Event, frozen=True):
    """A tool call opened a connection, looked up a name or started a process."""

    call: str
    spawned: str = ""
    stack: str = ""


class Request(_Event, frozen=True):
    """The host asks the stand-in model."""

    id: int
    body: str


class Reply(_Event, frozen=True):
    id: int
    result: Any = None
    error: Fault | None = None


Event = Ready | Crash | Exit | Activity | Request | Reply
_DECODER: msgspec.json.Decoder[Event] = msgspec.json.Decoder(Event)


def read_event(line: bytes) -> Event | None:
    try:
        return _DECODER.decode(line)
    except (msgspec.DecodeError, ValueError, RecursionError):
        return None
