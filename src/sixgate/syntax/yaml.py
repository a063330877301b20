"""YAML as DSH reads it: 1.2 scalars, with `!!js` kept as opaque text."""

import re
from dataclasses import dataclass
from typing import Any, ClassVar

import yaml

JS_TAG = "tag:yaml.org,2002:js"
# libyaml builds nested nodes by recursion in C, where an overflow is a crash.
MAX_DEPTH = 100
# Counted with aliases expanded, since every reader walks them expanded.
MAX_NODES = 500_000


class YamlError(ValueError):
    """The text is not YAML that we read. The message names the cause."""

    def __init__(self, problem: str, line: int | None = None) -> None:
        super().__init__(f"line {line}: {problem}" if line else problem)
        self.problem = problem
        self.line = line


@dataclass(frozen=True)
class Js:
    """A `!!js` expression, never evaluated."""

    code: str


class _Loader(yaml.CSafeLoader):
    # Starting empty drops YAML 1.1's rules, under which `off` is a boolean and `12:30` a number.
    yaml_implicit_resolvers: ClassVar[dict[Any, Any]] = {}  # type: ignore[misc]


for _kind, _pattern in {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?(?:0|[1-9][0-9]{0,99}|0x[0-9a-fA-F]{1,99})",
    "float": r"[-+]?(?:[0-9]+\.[0-9]*|\.[0-9]+|[0-9]+(?=[eE]))(?:[eE][-+]?[0-9]+)?",
}.items():
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_kind}", re.compile(rf"(?:{_pattern})\Z"), None)
_Loader.add_constructor(JS_TAG, lambda loader, node: Js(str(loader.construct_scalar(node))))  # type: ignore[arg-type]


def _line(event: yaml.Event) -> int | None:
    return event.start_mark.line + 1 if event.start_mark else None


def _check_size(source: str | bytes) -> None:
    nodes = 0
    anchored: dict[str | None, int] = {}
    open_collections: list[tuple[str | None, int]] = []
    for event in yaml.parse(source, _Loader):
        if isinstance(event, yaml.CollectionStartEvent):
            open_collections.append((event.anchor, nodes))
            # An alias inside its own anchor expands without end.
            anchored[event.anchor] = MAX_NODES
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = open_collections.pop()
            anchored[anchor] = nodes - before
        nodes += anchored.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if len(open_collections) > MAX_DEPTH:
            raise YamlError(f"nested more than {MAX_DEPTH} deep", _line(event))
        if nodes > MAX_NODES:
            raise YamlError(f"more than {MAX_NODES:,} values, counting aliases", _line(event))


def _named(error: yaml.YAMLError) -> YamlError:
    if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
        problem = " ".join(filter(None, [error.context, error.problem]))
        return YamlError(problem, error.problem_mark.line + 1)
    return YamlError(str(error).splitlines()[0])


def compose(source: str | bytes) -> yaml.Node | None:
    """The document as nodes, which know their lines."""
    try:
        _check_size(source)
        node: yaml.Node | None = yaml.compose(source, _Loader)
    except yaml.YAMLError as error:
        raise _named(error) from error
    return node


def value_of(node: yaml.Node | None) -> Any:
    try:
        return node and _Loader("").construct_document(node)
    except yaml.YAMLError as error:
        raise _named(error) from error
    except (ValueError, KeyError, AttributeError) as error:
        raise YamlError(f"a value does not fit its tag: {error}") from error


def load(source: str | bytes) -> Any:
    """The document as plain values. Bytes may carry a BOM."""
    return value_of(compose(source))
