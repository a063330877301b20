"""The rows in the output of `dsh --dump-config`."""

import re
from collections.abc import Callable, Iterator
from typing import Any, Literal

from msgspec import Struct

from sixgate.syntax import yaml

_HEADER = re.compile(r"^# == (.*?)(?:, patched by (.*))?$", re.MULTILINE)


class DumpedRow(Struct, frozen=True):
    id: str | None
    name: str
    state: Literal["enabled", "disabled", "decided at boot"]
    top: str | None
    """The id of the outermost group that holds it, or else its own."""
    bundle: str
    patched_by: tuple[str, ...]


def read_dump(text: str, wanted: Callable[[str], bool] = lambda _bundle: True) -> list[DumpedRow]:
    """Only the sections that a wanted bundle wrote or changed are parsed."""
    _, *parts = _HEADER.split(text)
    rows: list[DumpedRow] = []
    for bundle, patchers, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
        patched_by = tuple(patchers.split(", ")) if patchers else ()
        if any(map(wanted, [bundle, *patched_by])):
            for top in yaml.load(body) or []:
                for row, disabled in _flatten(top, None):
                    name, state = str(row.get("name")), _state(disabled)
                    rows.append(DumpedRow(_id(row), name, state, _id(top), bundle, patched_by))
    return rows


def _id(row: dict[str, Any]) -> str | None:
    return str(row["id"]) if row.get("id") else None


def _state(disabled: object) -> Literal["enabled", "disabled", "decided at boot"]:
    return "decided at boot" if isinstance(disabled, yaml.Js) else "disabled" if disabled else "enabled"


def _flatten(row: object, inherited: object) -> Iterator[tuple[dict[str, Any], object]]:
    if isinstance(row, dict):
        disabled = inherited or row.get("disabled")
        yield row, disabled
        if row.get("group") and isinstance(row.get("config"), list):
            for child in row["config"]:
                yield from _flatten(child, disabled)
