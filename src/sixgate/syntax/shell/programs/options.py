"""Split a program's arguments into options and operands, by a table of what each option's value is."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from sixgate.syntax.shell.effects import Context

Handler = Callable[[Context, Sequence[str]], str | None]
"""Records a program's effects. Returns what it prints, if that is known."""
Role = Callable[[Context, str], None]
_Row = TypeVar("_Row")


def by_name(table: Mapping[str, _Row]) -> dict[str, _Row]:
    """A table whose keys each list several names, with one key for each name."""
    return {name: row for names, row in table.items() for name in names.split()}


def ignore(_context: Context, _value: str) -> None:
    """The value is text: a pattern, a message, a number."""


def script(context: Context, value: str) -> None:
    context.run("bash", value)


read, write, mention, contact = Context.read, Context.write, Context.mention, Context.contact


class Arguments(NamedTuple):
    options: dict[str, str]
    operands: list[str]

    def has(self, names: str) -> bool:
        return not self.options.keys().isdisjoint(names.split())

    def value(self, names: str) -> str | None:
        return next((self.options[name] for name in names.split() if name in self.options), None)


class Options:
    """The options that take a value, as `{"-o --output": write}`. The others are taken as flags."""

    def __init__(self, roles: Mapping[str, Role], *, leading: bool = False) -> None:
        self.roles = by_name(roles)
        self.leading = leading
        """Options end at the first operand, as for a program that runs another."""

    def parse(self, context: Context, args: Sequence[str]) -> Arguments:
        """Also records the effect of each option's value."""
        parsed, rest = Arguments({}, []), iter(args)
        for arg in rest:
            if arg == "--":
                parsed.operands.extend(rest)
            elif len(arg) < 2 or arg[0] != "-":
                parsed.operands.append(arg)
                if self.leading:
                    parsed.operands.extend(rest)
            else:
                name, value = self._split(arg, parsed.options)
                role = self.roles.get(name)
                if role and value is None:
                    value = next(rest, "")
                parsed.options[name] = value or ""
                if value:
                    (role or mention)(context, value)
        return parsed

    def _split(self, arg: str, flags: dict[str, str]) -> tuple[str, str | None]:
        name, equals, value = arg.partition("=")
        if arg[1] == "-" or (len(name) > 2 and name in self.roles):
            return name, value if equals else None
        for index, letter in enumerate(arg[1:], 2):
            if (name := f"-{letter}") in self.roles:
                return name, arg[index:] or None
            flags[name] = ""
        return name, None


def program(operands: Role, roles: Mapping[str, Role] | None = None, *, first: Role | None = None) -> Handler:
    """A program whose operands are all alike, but perhaps for the first."""
    options = Options(roles or {})

    def handle(context: Context, args: Sequence[str]) -> None:
        for index, operand in enumerate(options.parse(context, args).operands):
            (first if first and not index else operands)(context, operand)

    return handle
