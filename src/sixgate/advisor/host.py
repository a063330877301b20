"""What the advisor hears from its host, and what it asks of it."""

from typing import Literal, Protocol

import msgspec


class Text(msgspec.Struct, frozen=True):
    """The host leaves out the middle of a long text."""

    head: str = ""
    omitted: int = 0
    tail: str = ""


class _Event(msgspec.Struct, frozen=True, tag_field="kind", tag=str.lower, rename="camel"):
    pass


class Said(_Event, frozen=True):
    """`source` is `user` for a human, `model` for the agent, or else the plugin that spoke."""

    source: str
    text: Text
    seq: int = 0


class Called(_Event, frozen=True):
    call_id: str
    name: str
    text: Text


class Returned(_Event, frozen=True):
    call_id: str
    text: Text
    failed: bool = False


class Stepped(_Event, frozen=True):
    turn: int


class Ended(_Event, frozen=True):
    reason: str


class Compacted(_Event, frozen=True):
    pass


Event = Said | Called | Returned | Stepped | Ended | Compacted


class Question(msgspec.Struct, frozen=True, rename="camel"):
    provider: str
    model: str
    system: str
    text: str
    max_tokens: int = 4096
    """With room for a model whose thinking cannot be turned off."""


class Failure(msgspec.Struct, frozen=True, rename="camel"):
    code: str
    message: str = ""
    provider_retry_after_ms: float = 0


class Answer(msgspec.Struct, frozen=True):
    text: str = ""
    tokens: int = 0
    """0 where the provider did not say."""
    failure: Failure | None = None


Manner = Literal["steer", "inject", "inject-when-idle"]


class Host(Protocol):
    async def ask(self, question: Question) -> Answer:
        """Call a model. Trouble comes back as a failure, and cancelling ends the call."""

    def deliver(self, session: str, manner: Manner, text: str) -> None: ...

    def warn(self, text: str) -> None:
        """Tell the user, and not the agent."""
