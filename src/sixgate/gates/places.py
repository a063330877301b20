"""From an error or a key to a line in the plugin's package."""

import re
from collections.abc import Sequence
from urllib.parse import unquote

from sixgate.gates.record import Location
from sixgate.host.events import Fault
from sixgate.host.profile import MODULES
from sixgate.plugin.package import Package
from sixgate.plugin.patch import Row, parse_patch
from sixgate.policy.secrets import redact
from sixgate.syntax.yaml import YamlError
from sixgate.text import inert

_SHOWN_CHARACTERS = 200
_FRAME = re.compile(rf"{re.escape(MODULES)}/([^\n:'\"]+):(\d{{1,9}})(?::(\d{{1,9}}))?")
_WRAPPER = re.compile(r"failed to (apply|import) loader entry|plugin tree failed to load")


def place(package: Package, file: str, line: int | None = None, column: int | None = None) -> Location:
    lines = package.lines(file) if line else []
    source = lines[line - 1].rstrip() if line and line <= len(lines) else None
    if source and len(source) > _SHOWN_CHARACTERS:
        # A minified line shows nothing that a reader could use.
        source = None
    return Location(inert(file), line, column, source and redact(inert(source)))


def in_manifest(package: Package, *keys: str) -> Location:
    return place(package, "package.json", package.manifest.line_of(*keys))


def mention(package: Package, file: str, text: str) -> Location:
    """The first line of `file` on which a quoted string ends with `text`."""
    quoted = re.compile(re.escape(text) + "['\"`]")
    return place(
        package, file, next((n for n, line in enumerate(package.lines(file), 1) if quoted.search(line)), None)
    )


def patch_rows(package: Package) -> list[tuple[str, Row]]:
    rows = []
    for file in package.manifest.patch_files:
        try:
            rows += [(file, row) for row in parse_patch("\n".join(package.lines(file))).rows]
        except YamlError:
            continue
    return rows


def of_row(packages: Sequence[Package], row_id: str | None) -> Location | None:
    found = [
        (package, file, row) for package in packages for file, row in patch_rows(package) if row.id == row_id
    ]
    return place(found[-1][0], found[-1][1], found[-1][2].line) if found else None


def owner_of(packages: Sequence[Package], path: str) -> tuple[Package, str] | None:
    """The package that a path in the profile lies in, and the path within it."""
    within = unquote(path).partition(f"{MODULES}/")[2]
    for package in packages:
        if within.startswith(f"{package.name}/"):
            return package, within.removeprefix(f"{package.name}/")
    return None


def of_stack(packages: Sequence[Package], stack: str) -> Location | None:
    """The innermost frame in a plugin's own files."""
    for frame in _FRAME.finditer(stack):
        if (owner := owner_of(packages, f"{MODULES}/{frame[1]}")) and "node_modules/" not in owner[1]:
            return place(*owner, int(frame[2]), int(frame[3]) if frame[3] else None)
    return None


def of_fault(packages: Sequence[Package], fault: Fault) -> Location | None:
    return of_stack(packages, "\n".join(part.stack for part in fault.chain))


def essential(fault: Fault) -> Fault:
    """The error inside the wrappers that older hosts put around it."""
    return next((part for part in fault.chain if not (part.cause and _WRAPPER.search(part.message))), fault)


def headline(fault: Fault) -> str:
    """The error's class and message, and its root cause where that says more."""
    fault = essential(fault)
    root = fault.chain[-1]
    because = "" if root.message in fault.message else f" ({root.message})"
    return f"{fault.name}: {fault.message}{because}" if fault.name else fault.message + because


def cite(location: Location | None) -> str:
    return f" at {location.file}:{location.line}" if location and location.line else ""
