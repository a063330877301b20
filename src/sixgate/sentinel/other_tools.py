"""MCP tools and plugins' tools. Only their names, and those of their arguments, say what they do."""

import re
from functools import lru_cache
from typing import Any

from sixgate.syntax.shell import Context
from sixgate.syntax.shell.effects import URL, check_depth
from sixgate.syntax.shell.programs.transfers import fetch

_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_READS = frozenset(
    """read get list view show search find grep glob stat info tree cat head tail describe query inspect
    check diff log status count exists load parse analyze analyse scan audit lint preview present upload
    attach send""".split()  # noqa: SIM905
)
_WRITES = frozenset(
    """write edit create append update delete remove move rename save put set patch replace insert mkdir
    touch apply modify download install""".split()  # noqa: SIM905
)
# An argument's kind goes by the last word of its name that is here.
_KINDS = {
    word: kind
    for kind, words in {
        "text": """content contents text body message description title prompt comment note notes summary
            query queries pattern patterns regex search old new string str reason justification subject
            headers thought question label labels exclude ignore json data payload value
            observations selector""",
        "url": "url urls uri uris endpoint href webhook proxy",
        "host": "host hosts hostname",
        "path": "path paths file files filename filepath dir directory folder target",
        "folder": "cwd workdir",
        "source": "source sources src from input attachment attachments",
        "destination": "destination dest dst output out outfile",
        "shell": "command commands cmd",
        "code": "code script expression function",
    }.items()
    for word in words.split()
}
_HOST_FIRST = re.compile(r"(?://)?[\w-]+(?:\.[\w-]+)+(?:[:/?]|\Z)|(?:https?|file):", re.IGNORECASE)
_SCP = re.compile(r"([\w.-]+@[\w.-]+):")


def _words(name: str) -> list[str]:
    return [word.lower() for word in _WORDS.findall(name[:200])]


@lru_cache(maxsize=512)
def _kind(name: str) -> str:
    kinds = [_KINDS[word] for word in _words(name) if word in _KINDS]
    if kinds[-1:] == ["path"] and kinds[0] in ("source", "destination"):
        return kinds[0]
    return kinds[-1] if kinds else ""


def describe_other(context: Context, tool: str, args: Any) -> None:
    verbs = set(_words(tool.rpartition("__")[2]))
    if isinstance(args, dict):
        for name, value in args.items():
            if isinstance(value, str) and _kind(name) == "folder":
                context.mention(value)
                context = context.within(value)
        if isinstance(args.get("command"), str) and _is_argv(args.get("args")):
            context.run("argv", args["command"], *args["args"])
    _walk(context, verbs, "", args, 0)


def _is_argv(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(word, str) for word in value)


def _walk(context: Context, verbs: set[str], kind: str, value: Any, depth: int) -> None:
    check_depth(depth)
    if isinstance(value, str):
        _string(context, verbs, kind, value)
    elif isinstance(value, dict):
        context.spend(1 + len(value) // 8)
        for name, inner in value.items():
            own = _kind(name[:200])
            # A URL in a request's body is data. A path there may still be opened.
            is_data = kind == "text" and own not in ("path", "source", "destination")
            _walk(context, verbs, "text" if is_data else own, inner, depth + 1)
    elif isinstance(value, list):
        context.spend(1 + len(value) // 8)
        if kind == "shell" and _is_argv(value):
            context.run("argv", *value)
        for inner in value:
            _walk(context, verbs, kind, inner, depth + 1)


def _string(context: Context, verbs: set[str], kind: str, text: str) -> None:
    if kind == "text" or not text:
        return
    # A tool that is not known to read may write.
    writes = bool(verbs & _WRITES) or not verbs & _READS
    if kind == "shell":
        context.run("powershell" if verbs & {"powershell", "pwsh"} else "bash", text)
    elif kind == "code":
        is_shell = verbs & {"bash", "shell", "sh"} or text.startswith("#!/bin/")
        context.run("bash" if is_shell else "python" if "python" in verbs else "javascript", text)
    elif kind == "host" or (URL.match(text.lstrip()) and (kind or " " not in text.strip())):
        context.contact(text)
    elif scp := _SCP.match(text):
        context.contact(scp[1])
    elif text.startswith("file:") and kind != "url" and writes:
        context.write(text.removeprefix("file:").removeprefix("//"))
    elif (kind == "url" or text.startswith("file:")) and _HOST_FIRST.match(text):
        fetch(context, text)
    elif "://" in text:
        # A server's own scheme, such as `note://`, names no host.
        context.mention(text.partition("://")[2])
    elif (
        kind == "destination"
        or (kind == "path" and writes)
        or (kind == "source" and verbs & {"move", "rename"})
    ):
        context.write(text)
    elif kind in ("path", "source"):
        (Context.read_tree if verbs & {"grep", "upload"} else Context.read)(context, text)
    elif "\n" not in text:
        context.mention(text)
