"""`sixgate report`: render saved results, or compare two sets of them."""

import io
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TextIO

from sixgate.errors import TroubleError, UsageError
from sixgate.files import write_atomically
from sixgate.gates.record import Report
from sixgate.report.results.saved import Unread, read_results

if TYPE_CHECKING:
    from sixgate.report.results.compare import Change

Format = Literal["text", "markdown", "junit", "html", "json"]
_SUFFIXES: dict[str, Format] = {
    ".md": "markdown",
    ".xml": "junit",
    ".html": "html",
    ".htm": "html",
    ".json": "json",
    ".jsonl": "json",
}


def report(
    *results: Path,
    against: str | None = None,
    format: Format | None = None,
    out: Path | None = None,
    full: bool = False,
) -> int:
    """Render saved results, or compare two sets of them.

    Exit status: 0 rendered, 1 a plugin regressed, 2 wrong usage, 3 a damaged report was left out.

    Parameters
    ----------
    results
        Folders of reports, reports, or the output of `test --format json`. The default is `results`.
    against
        Older results to compare with, or a DSH version that is among RESULTS.
    format
        The default is text, or what the name of `--out` implies.
    out
        Write to this file in place of standard output.
    full
        In text, show every report in full and not as one line.
    """
    sources = results or (Path("results"),)
    format = format or (out and _SUFFIXES.get(out.suffix.lower())) or "text"
    if against is not None and format in ("junit", "html"):
        raise UsageError(f"A comparison has no {format} form. Use text, markdown or json.")
    if out:
        _check_destination(out, [*sources, Path(against)] if against else sources)
    unread: list[Unread] = []

    def skipped(item: Unread) -> None:
        unread.append(item)
        print(f"sixgate: skipped {item}", file=sys.stderr)

    reports = (report for source in sources for report in read_results(source, skipped))
    with _destination(out) as stream:
        if against is None:
            _render(reports, format, stream, full)
        else:
            changes = _compare(reports, against, read_results(Path(against), skipped))
            _render_changes(changes, format, stream)
            if any(change.change == "regressed" for change in changes):
                return 1
    return 3 if any(item.lost for item in unread) else 0


def _render(reports: Iterable[Report], format: Format, out: TextIO, full: bool) -> None:
    from sixgate.report.results.junit import JUnit
    from sixgate.report.results.listing import write_json, write_text
    from sixgate.report.results.markdown import Markdown

    match format:
        case "text":
            write_text(reports, out, full=full)
        case "json":
            write_json(reports, out)
        case "markdown":
            Markdown().extend(reports).write(out)
        case "junit":
            JUnit().extend(reports).write(out)
        case "html":
            from sixgate.report.results.page import Page

            Page().extend(reports).write(out)


def _compare(reports: Iterable[Report], against: str, older: Iterable[Report]) -> list["Change"]:
    from sixgate.report.results.compare import compare, side_of

    sides = list(map(side_of, reports))
    if against and Path(against).exists():
        return compare(sides, map(side_of, older))
    old = [side for side in sides if side.dsh_version == against]
    new = [side for side in sides if side.dsh_version != against]
    if not old:
        versions = ", ".join(sorted({side.dsh_version for side in sides}))
        raise UsageError(
            f"--against {against} is neither a path nor a DSH version in the results: {versions}."
        )
    if not new:
        raise UsageError(f"Every result is for DSH {against}, so there is nothing to compare it with.")
    return compare(new, old)


def _render_changes(changes: list["Change"], format: Format, out: TextIO) -> None:
    from sixgate.report.results.changes import write_changes_markdown, write_changes_text
    from sixgate.report.results.listing import write_json

    if format == "json":
        write_json(changes, out)
    else:
        (write_changes_markdown if format == "markdown" else write_changes_text)(changes, out)


def _check_destination(out: Path, sources: Iterable[Path]) -> None:
    if out.exists() and not out.is_file():
        raise UsageError(f"--out {out} is not a file.")
    target = out.resolve()
    among = target.parent if out.suffix.lower() in (".json", ".jsonl", ".ndjson") else None
    if any(source.resolve() in (target, among) for source in sources):
        raise UsageError(f"--out {out} would be written over or among the results that are being read.")


@contextmanager
def _destination(out: Path | None) -> Iterator[TextIO]:
    if not out:
        yield sys.stdout
        return
    yield (buffer := io.StringIO())
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(out.resolve(), buffer.getvalue().encode())
    except OSError as error:
        raise TroubleError(f"Could not write {out}: {error.strerror}.") from error
