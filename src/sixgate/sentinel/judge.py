"""Decide whether a tool call needs a person's approval. Pure: it reads no files and no environment."""

from collections.abc import Iterable
from typing import Any, Literal

from msgspec import Struct

from sixgate.sentinel.rules import Folders, credential_paths, home_dotfiles, unknown_hosts
from sixgate.sentinel.tools import describe
from sixgate.syntax.shell import UNKNOWN, Effects, follow, start
from sixgate.syntax.shell.effects import resolve
from sixgate.text import one_line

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


_ALLOW = Decision("allow")
_MOST_SHOWN = 8


def judge(call: Call, surroundings: Surroundings) -> Decision:
    home = resolve(surroundings.home, "/", "/")
    cwd = resolve(call.cwd, home, home)
    folders = Folders(
        home, resolve(surroundings.dsh_home, home, home), resolve(call.project or cwd, home, home)
    )
    effects = _effects(call, cwd, folders)
    contacts = list(unknown_hosts(effects, surroundings.allowed_hosts, surroundings.approved_hosts))
    hosts = list(dict.fromkeys(contact.host for contact in contacts if contact.host))
    unclear = [contact.written for contact in contacts if not contact.host]
    found: list[tuple[Rule, str, list[str]]] = [
        ("credential-path", "touches credentials at", _shown(credential_paths(effects, folders), home)),
        ("egress", "contacts a host outside allowedHosts:", hosts),
        ("egress", "contacts a host that cannot be worked out:", _shown(unclear, home)),
        ("home-dotfile", "writes a dotfile under home:", _shown(home_dotfiles(effects, folders), home)),
        ("unreadable", "cannot be checked, because it", _obstacles(call, effects)),
    ]
    found = [finding for finding in found if finding[2]]
    if not found:
        return _ALLOW
    clauses = "; and ".join(f"{verb} {_listed(things)} [{rule}]" for rule, verb, things in found)
    reason = f"This {one_line(call.tool, 80)} call {clauses}."
    approved = tuple(hosts[:_MOST_SHOWN])
    if approved:
        reason += f" Approving also allows {'the hosts shown' if hosts[1:] else 'this host'} for the session."
    return Decision("ask", found[0][0], reason, approved)


def _effects(call: Call, cwd: str, folders: Folders) -> Effects:
    context = start(cwd, folders.home, DSH_HOME=folders.dsh_home)
    return follow(context, lambda: describe(context, call.tool, call.args))


def _obstacles(call: Call, effects: Effects) -> list[str]:
    if effects.limit:
        return [f"{effects.limit}: split it into smaller calls"]
    # What is typed at a terminal may be an answer to a prompt, in no language at all.
    if not effects.parsed and call.tool != "terminal_send":
        return ["does not parse: check its quotes and brackets"]
    return []


def _shown(texts: Iterable[str], home: str) -> list[str]:
    return list(dict.fromkeys(_short(text, home) for text in texts))


def _short(text: str, home: str) -> str:
    if f"{text}/".startswith(f"{home}/"):
        text = "~" + text[len(home) :]
    # The end of a path says the most.
    text = text if len(text) <= 160 else f"{text[:50]}…{text[-100:]}"
    return '"' + one_line(text.replace(UNKNOWN, "<unknown>").replace('"', "'")) + '"'


def _listed(things: list[str]) -> str:
    more = len(things) - _MOST_SHOWN
    return ", ".join(things[:_MOST_SHOWN]) + (f" and {more} more" if more > 0 else "")
