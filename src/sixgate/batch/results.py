"""Where finished reports go: into the results folder, onto stdout, and into the exit status."""

import sys
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import msgspec

from sixgate.errors import TroubleError, UsageError
from sixgate.gates.record import Report
from sixgate.gates.store import save_report
from sixgate.text import inert

if TYPE_CHECKING:
    from sixgate.report.results.rendering import Rendering

Format = Literal["text", "json", "markdown", "junit"]


def say(message: str) -> None:
    print(f"sixgate: {inert(message)}", file=sys.stderr)


def writable(folder: Path) -> Path:
    """The absolute path. It is tried, but not made, so that a run that ends in an error leaves nothing."""
    try:
        folder = folder.expanduser().resolve()
        nearest = next(path for path in (folder, *folder.parents) if path.exists())
        tempfile.TemporaryFile(dir=nearest).close()
    except (OSError, RuntimeError) as error:
        why = error.strerror if isinstance(error, OSError) else error
        raise UsageError(
            f"Cannot save reports in {folder}: {why}. Name another folder with --out."
        ) from error
    return folder


class Results:
    def __init__(self, folder: Path, format: Format) -> None:
        self._folder = folder
        self._format = format
        self._document = _document(format)
        self._statuses = {0}

    @property
    def exit_status(self) -> int:
        return 1 if 1 in self._statuses else max(self._statuses)

    def save(self, report: Report) -> Report:
        """A report that cannot be saved is still worth printing."""
        try:
            return save_report(report, self._folder)
        except TroubleError as error:
            say(str(error))
            self._statuses.add(3)
            return report

    def add(self, report: Report) -> None:
        """Text is left to the caller, because one test and a batch look different."""
        self._statuses.add(report.exit_status)
        if self._document:
            self._document.add(report)
        elif self._format == "json":
            print(msgspec.json.encode(report).decode(), flush=True)

    def finish(self) -> None:
        if self._document:
            self._document.write(sys.stdout)


def _document(format: Format) -> "Rendering | None":
    if format == "markdown":
        from sixgate.report.results.markdown import Markdown

        return Markdown()
    if format == "junit":
        from sixgate.report.results.junit import JUnit

        return JUnit()
    return None
