"""`sixgate sentinel`: the sentinel's rules, on tool calls from standard input."""

import codecs
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import msgspec
from cyclopts import Parameter

from sixgate.errors import UsageError
from sixgate.policy.hosts import host_pattern
from sixgate.sentinel.judge import DEFAULT_ALLOWED_HOSTS, Call, Surroundings, judge
from sixgate.text import one_line

_LONGEST_LINE = 32 * 1024 * 1024
_EXAMPLE = '{"tool": "bash", "args": {"command": "ls"}}'


class _Line(msgspec.Struct):
    tool: str
    args: dict[str, Any]
    cwd: str | None = None
    project: str | None = None


def sentinel(*, allow_host: Annotated[list[str] | None, Parameter(consume_multiple=False)] = None) -> int:
    """Try the sentinel's rules on tool calls from standard input. Nothing is run.

    Each line is a call, such as {"tool": "bash", "args": {"command": "cat .env"}}, and gets one in answer.

    Parameters
    ----------
    allow_host
        A host, or *.domain, that may be contacted. Repeat it for more. It replaces the default list.
    """
    for entry in allow_host or ():
        if not host_pattern(entry):
            raise UsageError(
                f"--allow-host takes a host or *.domain, with no scheme or port: {one_line(entry)!r}"
            )
    home = os.environ.get("HOME") or str(Path.home())
    dsh_home = os.environ.get("DSH_HOME") or "~/.dsh"
    surroundings = Surroundings(home, dsh_home, tuple(allow_host or DEFAULT_ALLOWED_HOSTS))
    here = str(Path.cwd())
    for line in _lines():
        cwd = line.cwd or here
        cwd = cwd if cwd.startswith(("/", "~")) or cwd[1:2] == ":" else f"{here}/{cwd}"
        decision = judge(Call(line.tool, line.args, cwd, line.project), surroundings)
        answer = {"decision": decision.decision, "rule": decision.rule, "reason": decision.reason}
        print(msgspec.json.encode(answer).decode(), flush=True)
    return 0


def _lines() -> Iterator[_Line]:
    decoder = msgspec.json.Decoder(_Line)
    for number, raw in enumerate(iter(lambda: sys.stdin.buffer.readline(_LONGEST_LINE + 1), b""), 1):
        if len(raw) > _LONGEST_LINE:
            raise UsageError(f"line {number} is longer than {_LONGEST_LINE // 2**20} MB")
        if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or b"\0" in raw[:2]:
            raise UsageError("the input is UTF-16: save it as UTF-8")
        if text := raw.removeprefix(codecs.BOM_UTF8).strip():
            try:
                yield decoder.decode(text)
            except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
                raise UsageError(
                    f"line {number} is not a tool call ({one_line(str(error))}). "
                    f"Write one a line, as {_EXAMPLE}"
                ) from error
