"""A bundle's patch file: the rows that it inserts or changes, and its `!!js` expressions."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from yaml import MappingNode, Node, ScalarNode, SequenceNode

from sixgate.syntax import yaml


@dataclass(frozen=True)
class Row:
    line: int
    inserted: bool
    """True for a new row; false for a change to the row that already has this id."""
    fields: dict[Any, Any]

    @property
    def id(self) -> str | None:
        return None if self.fields.get("id") is None else str(self.fields["id"])


@dataclass(frozen=True)
class Script:
    line: int
    code: str


@dataclass(frozen=True)
class Patch:
    rows: tuple[Row, ...]
    scripts: tuple[Script, ...]


def parse_patch(source: str | bytes) -> Patch:
    """Raises `YamlError` for a file that is not a YAML list of mappings, which the host refuses too."""
    root = yaml.compose(source)
    if not isinstance(root, SequenceNode):
        raise yaml.YamlError("it must be a YAML list of patch entries" if root else "it is empty")
    rows: list[Row] = []
    for entry in root.value:
        if not isinstance(entry, MappingNode):
            raise yaml.YamlError("each patch entry must be a mapping", _line(entry))
        if insert := _child(entry, "insert"):
            rows += _inserted(insert)
        else:
            rows.append(Row(_line(entry), False, yaml.value_of(entry)))
    return Patch(tuple(rows), (*_scripts(root), *_spelled_out(rows)))


def _line(node: Node) -> int:
    return int(node.start_mark.line) + 1


def _child(mapping: MappingNode, key: str) -> Node | None:
    return next((value for name, value in mapping.value if name.value == key), None)


def _inserted(rows: Node | None) -> Iterator[Row]:
    for node in rows.value if isinstance(rows, SequenceNode) else ():
        if isinstance(node, MappingNode):
            row = Row(_line(node), True, yaml.value_of(node))
            yield row
            if row.fields.get("group"):
                yield from _inserted(_child(node, "config"))


def _scripts(root: Node) -> Iterator[Script]:
    waiting = [root]
    while waiting:
        node = waiting.pop()
        if isinstance(node, MappingNode):
            waiting += [part for pair in reversed(node.value) for part in reversed(pair)]
        elif isinstance(node, SequenceNode):
            waiting += reversed(node.value)
        elif isinstance(node, ScalarNode) and node.tag == yaml.JS_TAG:
            # A block scalar's text starts on the line after its tag.
            yield Script(_line(node) + (node.style in ("|", ">")), node.value)


def _spelled_out(rows: Iterable[Row]) -> Iterator[Script]:
    """The host turns `!!js` into `{__jsExpr: code}`, and evaluates that form wherever it came from."""
    for row in rows:
        waiting: list[object] = [row.fields]
        for value in waiting:
            if isinstance(value, dict) and "__jsExpr" in value:
                yield Script(row.line, str(value["__jsExpr"]))
            elif isinstance(value, dict | list):
                waiting += value.values() if isinstance(value, dict) else value
