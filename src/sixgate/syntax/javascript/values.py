"""What an expression may evaluate to."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple, Protocol

from tree_sitter import Node

from sixgate.syntax.javascript.source import Source

HOLE = "\0"
"""Stands in a string for a part that is only known at run time."""
ANY = "\0any"
"""The key of an element whose position or name is not known."""
SPREAD = "\0spread"
"""The key under which spreads, and `export *`, are listed."""
MAX_ALTERNATIVES = 200
MAX_TEXT = 4000
_MAX_TEXT_IN_ALL = 16_000
GLOBAL = "globalThis"
GLOBAL_NAMES = (GLOBAL, "global", "window", "self")
# Globals that are modules too, and go by the module's name.
GLOBAL_MODULES = ("process", "module")


class Site(NamedTuple):
    """A node in a file. As a value, it is the object, array, function or class written there."""

    source: Source
    node: Node
    frame: "Frame | None" = None

    def at(self, node: Node) -> "Site":
        return Site(self.source, node, self.frame)


class Call(NamedTuple):
    site: Site
    arguments: list[Node]

    def argument(self, position: int) -> Site | None:
        return self.site.at(self.arguments[position]) if position < len(self.arguments) else None


@dataclass(eq=False, slots=True)
class Frame:
    """One call of a function, so that its parameters mean that call's arguments."""

    function: Node
    call: Call
    outer: "Frame | None"


@dataclass(frozen=True, slots=True)
class Outside:
    """Something that the code does not define, such as `path.join` or `globalThis.URL`.

    With a `parameter`, the path leads from whatever unseen callers pass for it.
    """

    path: str
    parameter: Site | None = None


@dataclass(frozen=True, slots=True)
class Instance:
    of: Site


@dataclass(frozen=True, slots=True)
class Exports:
    module: Site
    """The root of a file, or the function that wraps a module in a bundle."""


@dataclass(frozen=True, slots=True)
class Lazy:
    """A bundler's function that takes nothing and returns these."""

    results: "Values"


@dataclass(frozen=True, slots=True)
class Items:
    """An array that was computed. Unless it is `ordered`, any element may be anywhere."""

    elements: tuple["Values", ...]
    ordered: bool = True


@dataclass(frozen=True, slots=True)
class Added:
    """The part of an object that an assignment adds after it is made."""

    key: str
    assignment: Site


Value = str | int | Site | Outside | Instance | Exports | Items | Added | Lazy
Values = tuple[Value, ...]
UNKNOWN = Outside("?")
ANYTHING: Values = (UNKNOWN,)


def union(values: Iterable[Value]) -> Values:
    distinct = tuple(dict.fromkeys(values))
    return distinct if len(distinct) <= MAX_ALTERNATIVES else (*distinct[:MAX_ALTERNATIVES], UNKNOWN)


def texts(values: Values) -> list[str]:
    """Each value as a string, with holes."""
    return list(dict.fromkeys(str(v) if isinstance(v, str | int) else HOLE for v in values)) or [HOLE]


def combined(pieces: Iterable[Values], operation: Callable[..., Value]) -> Values:
    """The operation's result for each way to choose one string from every piece."""
    results: list[Value] = []
    length = 0
    for choice in product(*map(texts, pieces)):
        if len(results) >= MAX_ALTERNATIVES or length > _MAX_TEXT_IN_ALL:
            return union([*results, UNKNOWN])
        result = operation(*choice)
        results.append(clipped(result) if isinstance(result, str) else result)
        length += sum(map(len, choice))
    return union(results)


def joined(pieces: Iterable[Values], separator: str = "") -> Values:
    return combined(pieces, lambda *choice: separator.join(choice))


def clipped(text: str) -> str:
    return text if len(text) <= MAX_TEXT else text[:MAX_TEXT] + HOLE


def module_path(specifier: str) -> str:
    return specifier.removeprefix("node:").removeprefix("npm:")


def member_path(path: str, name: str) -> str:
    """One spelling for each outside thing: `window.self.process` is `process`, and `fs.default` is `fs`."""
    if name == "default" or (path == GLOBAL and name in GLOBAL_NAMES):
        return path
    return name if path == GLOBAL and name in GLOBAL_MODULES else f"{path}.{name}"


class Resolver(Protocol):
    """What the parts of the backward analysis ask of each other. `Evaluator` joins them."""

    def evaluate(self, site: Site) -> Values: ...

    def member(self, values: Values, key: str) -> Values: ...

    def keys(self, site: Site) -> list[str]: ...

    def operands(self, call: Call) -> list[Values]: ...

    def arguments(self, call: Call, positions: Iterable[int]) -> Values: ...

    def load(self, importer: Source, specifier: str) -> Values: ...

    def callers(self, function: Site) -> list[Call | None]: ...

    def entries(self, holder: Site) -> dict[str, list[Node]]: ...

    def remember(
        self, site: Site, question: str, work: Callable[..., Iterable[Value]], *more: object
    ) -> Values: ...
