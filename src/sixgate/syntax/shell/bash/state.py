"""A shell's variables and folder, and the built-in commands that change them."""

from collections.abc import Callable, Sequence

from sixgate.syntax.shell.bash.expansions import FIELD
from sixgate.syntax.shell.effects import UNKNOWN, Context, Variables

_MAX_VALUES = 16
_STACK = "pushd stack"


def merged(first: Variables, second: Variables) -> Variables:
    """The variables after either of two branches."""
    if first is second:
        return first
    both = {**first, **second}
    for name, values in first.items():
        if values is not both[name]:
            either = tuple(dict.fromkeys(values + both[name]))
            both[name] = either if len(either) <= _MAX_VALUES else (*either[: _MAX_VALUES - 1], UNKNOWN)
    return both


def positional(args: Sequence[str]) -> dict[str, str]:
    numbered = {str(number): args[number - 1] if number <= len(args) else "" for number in range(1, 10)}
    return {**numbered, "@": FIELD.join(args), "*": FIELD.join(args)}


def _first(context: Context, name: str, otherwise: str) -> str:
    return context.variables.get(name, (otherwise,))[0]


def _cd(context: Context, args: Sequence[str]) -> dict[str, str]:
    folders = [arg for arg in args if arg == "-" or not arg.startswith("-")]
    folder = folders[0] if folders else _first(context, "HOME", context.home)
    if folder == "-":
        folder = _first(context, "OLDPWD", UNKNOWN)
    context.mention(folder)
    return {"PWD": context.path(folder), "OLDPWD": context.cwd}


def _pushd(context: Context, args: Sequence[str]) -> dict[str, str]:
    return {**_cd(context, args), _STACK: _first(context, _STACK, UNKNOWN) + FIELD + context.cwd}


def _popd(context: Context, _args: Sequence[str]) -> dict[str, str]:
    stack, _, folder = _first(context, _STACK, UNKNOWN).rpartition(FIELD)
    return {"PWD": folder or UNKNOWN, _STACK: stack}


def _read(context: Context, args: Sequence[str]) -> dict[str, str]:
    names = [arg for arg in args if arg.isidentifier()]
    lines = context.stdin.strip().splitlines()
    if len(names) == 1 and lines:
        return {names[0]: FIELD.join(lines)}
    return dict.fromkeys(names, UNKNOWN)


def _declare(_context: Context, args: Sequence[str]) -> dict[str, str]:
    """For a quoted `"NAME=value"`. The rest have been read as assignments."""
    return {name: value for name, equals, value in (arg.partition("=") for arg in args) if equals}


def _alias(context: Context, args: Sequence[str]) -> dict[str, str]:
    aliases = _declare(context, args)
    for text in aliases.values():
        context.run("bash", text)
    return {f"alias {name}": text for name, text in aliases.items()}


def _shift(context: Context, args: Sequence[str]) -> dict[str, str]:
    if args or _first(context, "@", UNKNOWN) == UNKNOWN:
        return dict.fromkeys(positional(()), UNKNOWN)
    return positional(_first(context, "@", "").split(FIELD)[1:])


BUILTINS: dict[str, Callable[[Context, Sequence[str]], dict[str, str]]] = {
    "cd": _cd,
    "pushd": _pushd,
    "popd": _popd,
    "alias": _alias,
    "shift": _shift,
    "set": lambda _context, args: positional(args[args.index("--") + 1 :]) if "--" in args else {},
    "unset": lambda _context, args: dict.fromkeys(args, ""),
    **dict.fromkeys(("read", "mapfile", "readarray", "getopts"), _read),
    **dict.fromkeys(("export", "declare", "local", "readonly", "typeset"), _declare),
}
"""Each gives the variables that it sets."""
