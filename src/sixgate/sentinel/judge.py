"""Decide whether a tool call needs a person's approval. Pure: it reads no files and no environment."""

from typing import Any, Literal

from msgspec import Struct

DEFAULT_ALLOWED_HOSTS = ("github.com", "api.github.com", "raw.githubusercontent.com", "*.deepseek.com")

Rule = Literal["credential-path", "egress", "home-dotfile", "unreadable"]


class Call(Struct, frozen=True):
    tool: str
    args: Any
    cwd: str
    project: str | None = None
    """The folder where the top session began. None means `cwd`."""


class Surroundings(Struct, frozen=True):
    home: str
    dsh_home: str
    allowed_hosts: tuple[str, ...] = DEFAULT_ALLOWED_HOSTS
    """Entries as `policy.hosts.host_pattern` accepts them."""
    approved_hosts: frozenset[str] = frozenset()
    """The `hosts` of the decisions that a person has approved in this session."""


class Decision(Struct, frozen=True):
    decision: Literal["allow", "ask"]
    rule: Rule | None = None
    """The first rule that matches; `unreadable` if the call is past a limit or does not parse."""
    reason: str | None = None
    """One inert line that shows what every matching rule found."""
    hosts: tuple[str, ...] = ()
    """What approving adds to `approved_hosts`: only hosts that `reason` shows."""


def judge(call: Call, surroundings: Surroundings) -> Decision:
    return Decision("ask", "unreadable", f"sixgate has no rules for {call.tool} yet.")
