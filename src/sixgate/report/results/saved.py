"""Reading results back: a folder of reports, one report, or the JSON Lines of `test --format json`."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from sixgate.errors import UsageError
from sixgate.gates.record import Report
from sixgate.gates.store import ForeignError, UnreadableError, decode_report
from sixgate.text import one_line

LARGEST_REPORT = 32 * 2**20
_SUFFIXES = (".json", ".jsonl", ".ndjson")
_BOM = b"\xef\xbb\xbf"


@dataclass(frozen=True)
class Unread:
    """What could not be read, and why."""

    where: str
    why: str
    lost: bool = True
    """False for sound JSON that was never a report."""

    def __str__(self) -> str:
        return f"{one_line(self.where, 4096)}: {one_line(self.why)}"


def read_results(path: Path, skipped: Callable[[Unread], object]) -> Iterator[Report]:
    """Each report in turn. Whatever else is there goes to `skipped`."""
    if not path.exists():
        raise UsageError(f"There are no results at {path}: it does not exist.")
    found = False
    for file in _files_in(path) if path.is_dir() else [path]:
        for item in _read_file(file):
            if isinstance(item, Unread):
                skipped(item)
            else:
                found = True
                yield item
    if not found:
        raise UsageError(f"There is no sixgate report in {path}.")


def _files_in(folder: Path) -> list[Path]:
    with os.scandir(folder) as entries:
        names = [entry.name for entry in entries if entry.is_file() or not os.path.exists(entry)]  # noqa: PTH110
    return [folder / name for name in sorted(names) if name.lower().endswith(_SUFFIXES) and name[0] != "."]


def _read_file(path: Path) -> Iterator[Report | Unread]:
    try:
        with path.open("rb") as file:
            yield from _read_stream(file, str(path))
    except OSError as error:
        yield Unread(str(path), error.strerror or str(error))


def _read_stream(file: BinaryIO, name: str) -> Iterator[Report | Unread]:
    numbered = enumerate(iter(partial(file.readline, LARGEST_REPORT + 1), b""), 1)
    lines = ((number, line) for number, line in numbered if line.removeprefix(_BOM).strip())
    first = next(lines, None)
    if not first:
        yield Unread(name, "it is empty")
        return
    # A saved report is indented, so its first line is a lone bracket.
    if first[1].removeprefix(_BOM).strip() in (b"{", b"["):
        yield _decode(first[1] + file.read(LARGEST_REPORT), name)
        return
    # One message for the file, however many of its lines are bad.
    worst, count = None, 0
    for number, line in chain([first], lines):
        item = _decode(line, f"{name}:{number}")
        if isinstance(item, Report):
            yield item
            continue
        worst, count = worst if worst and worst.lost >= item.lost else item, count + 1
        if len(line) > LARGEST_REPORT:
            worst = Unread(item.where, f"{item.why}, and the rest of the file was not read")
            break
    if worst:
        more = f"; {count:,} unreadable lines in all" if count > 1 else ""
        yield Unread(worst.where, worst.why + more, worst.lost)


def _decode(data: bytes, where: str) -> Report | Unread:
    if len(data) > LARGEST_REPORT:
        return Unread(where, f"it is over {LARGEST_REPORT >> 20} MiB, the limit for one report")
    try:
        return decode_report(data)
    except UnreadableError as error:
        return Unread(where, str(error), lost=not isinstance(error, ForeignError))
