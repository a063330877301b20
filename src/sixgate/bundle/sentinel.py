"""The bridge's `sentinel.*` methods."""

import signal
import sys
from functools import cache, lru_cache
from pathlib import Path

import msgspec

from sixgate.bundle.home import dsh_home
from sixgate.bundle.settings import read_settings
from sixgate.sentinel.judge import Call, Decision, Surroundings, judge

# Longer than the host's deadline. It matters only if the host dies while a parser holds the interpreter.
_LAST_RESORT_S = 15


class _Pending(msgspec.Struct):
    call: Call
    settings: msgspec.Raw = msgspec.Raw(b"null")
    approved: frozenset[str] = frozenset()


_decode = msgspec.json.Decoder(_Pending).decode


@lru_cache(maxsize=8)
def _surroundings(settings: bytes, approved: frozenset[str]) -> Surroundings:
    allowed = read_settings(msgspec.json.decode(settings)).allowed_hosts
    return Surroundings(str(Path.home()), str(dsh_home()), allowed, approved)


def _end_in(seconds: int) -> None:
    # Windows has no alarm, and needs none: there a child ends with its parent.
    if sys.platform != "win32":
        signal.alarm(seconds)


def decide(params: msgspec.Raw) -> Decision:
    pending = _decode(params)
    _end_in(_LAST_RESORT_S)
    try:
        return judge(pending.call, _surroundings(bytes(pending.settings), pending.approved))
    finally:
        _end_in(0)


@cache
def prepare() -> None:
    """Load the shell's grammar before the first call needs it."""
    tool = "pwsh" if sys.platform == "win32" else "bash"
    judge(Call(tool, {"command": "git status"}, str(Path.home())), _surroundings(b"null", frozenset()))
