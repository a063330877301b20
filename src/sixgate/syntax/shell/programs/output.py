"""Programs whose output can be told from their arguments. It may become a path, a host or a script."""

import posixpath
import re
from binascii import a2b_base64
from collections.abc import Sequence

from sixgate.syntax.shell.effects import UNKNOWN, Context
from sixgate.syntax.shell.programs.options import Handler, Options, ignore, read, write

_ESCAPE = re.compile(r"\\(?:x([\da-fA-F]{1,2})|u([\da-fA-F]{4})|(0?[0-7]{1,3})|(.))", re.DOTALL)
_CONTROLS = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\", "'": "'", '"': '"', "/": "/", "`": "`"}
_CONVERSION = re.compile(r"%[-\d.]*[a-zA-Z]")
_FLAGS = Options({})
_BASE64 = Options({"-w --wrap -b": ignore, "-o --output": write, "--input": read})
_MKTEMP = Options({"-p": Context.fill, "--suffix": ignore})


def _character(escape: re.Match[str]) -> str:
    if escape[4]:
        return _CONTROLS.get(escape[4], escape[0])
    # A NUL separates names, as a line's end does.
    return chr(int(escape[3], 8) if escape[3] else int(escape[1] or escape[2], 16)).replace("\0", "\n")


def unescape(text: str) -> str:
    """Backslash escapes, as C and most languages since have them."""
    return _ESCAPE.sub(_character, text)


def decode_base64(text: str, encoding: str = "utf-8") -> str:
    try:
        return UNKNOWN if UNKNOWN in text else a2b_base64(text).decode(encoding)
    except ValueError:
        return UNKNOWN


def _echo(_context: Context, args: Sequence[str]) -> str:
    flags = args[0] if args and re.fullmatch(r"-[neE]+", args[0]) else ""
    line = " ".join(args[1:] if flags else args)
    return (unescape(line) if "e" in flags else line) + ("" if "n" in flags else "\n")


def _printf(context: Context, args: Sequence[str]) -> str:
    form, *values = [arg for arg in args if arg != "--"] or [""]
    slots, rest = len(_CONVERSION.findall(form)), iter(values)
    rounds = max(1, -(-len(values) // slots)) if slots else 1
    context.spend(rounds * len(form) // 64)
    return _CONVERSION.sub(lambda _: next(rest, ""), unescape(form) * rounds)


def _cat(context: Context, args: Sequence[str]) -> str:
    files = _FLAGS.parse(context, args).operands
    for file in files:
        context.read(file)
    return UNKNOWN if set(files) - {"-"} else context.stdin


def _tee(context: Context, args: Sequence[str]) -> str:
    for file in _FLAGS.parse(context, args).operands:
        context.write(file)
    return context.stdin


def _base64(context: Context, args: Sequence[str]) -> str:
    parsed = _BASE64.parse(context, args)
    for file in parsed.operands:
        context.read(file)
    return decode_base64(context.stdin) if parsed.has("-d -D --decode") and not parsed.operands else UNKNOWN


def _realpath(context: Context, args: Sequence[str]) -> str:
    paths = _FLAGS.parse(context, args).operands
    for path in paths:
        context.mention(path)
    return "".join(context.path(path) + "\n" for path in paths)


def _dirname(_context: Context, args: Sequence[str]) -> str:
    path = args[-1] if args else UNKNOWN
    return UNKNOWN if path == UNKNOWN else posixpath.dirname(path.rstrip("/")) or "."


def _basename(context: Context, args: Sequence[str]) -> str:
    path, suffix, *_ = [*_FLAGS.parse(context, args).operands, "", ""]
    return posixpath.basename(path.rstrip("/")).removesuffix(suffix)


def _mktemp(context: Context, args: Sequence[str]) -> str:
    parsed = _MKTEMP.parse(context, args)
    if parsed.operands and "/" in parsed.operands[0]:
        context.write(parsed.operands[0])
        return parsed.operands[0]
    return f"{parsed.value('-p') or '/tmp'}/tmp.{UNKNOWN}"


def _user(context: Context, _args: Sequence[str]) -> str:
    return posixpath.basename(context.home)


def _printenv(context: Context, args: Sequence[str]) -> str:
    return "\n".join((context.lookup(name) or (UNKNOWN,))[0] for name in args or [UNKNOWN])


PROGRAMS: dict[str, Handler] = {
    "echo": _echo,
    "printf": _printf,
    "cat": _cat,
    "tee": _tee,
    "base64": _base64,
    "realpath readlink": _realpath,
    "dirname": _dirname,
    "basename": _basename,
    "mktemp": _mktemp,
    "printenv": _printenv,
    "whoami logname": _user,
    "id": lambda context, args: _user(context, args) if {"-un", "-nu"} & set(args) else None,
    "pwd": lambda context, _args: context.cwd,
    "which": lambda _context, args: f"/usr/bin/{args[-1]}" if args else None,
    "true false : exit return break continue sleep wait": lambda _context, _args: "",
    "date": lambda _context, _args: f"1{UNKNOWN}",
    "type whereis hash man help info tldr apropos tr expr seq yes let kill pgrep pkill logger say": (
        lambda _context, _args: None
    ),
}
