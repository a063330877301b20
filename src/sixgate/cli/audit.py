"""`sixgate audit`."""

import os
import shutil
import sys
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from cyclopts import Parameter
from msgspec.structs import replace

from sixgate.audit.compare import compared
from sixgate.audit.record import Report, reaches
from sixgate.audit.scan import audit_folder
from sixgate.plugin.source import unpacked
from sixgate.plugin.spec import canonical

Format = Literal["text", "markdown", "json", "sarif"]


def audit(
    plugin: str,
    /,
    *,
    format: Format = "text",
    against: str | None = None,
    fail_on: Literal["notice", "review"] | None = None,
    everything: Annotated[bool, Parameter(name="--all")] = False,
) -> int:
    """Show what a plugin's code can touch, with file and line. The plugin is never run.

    Parameters
    ----------
    plugin
        A folder, a tarball, an npm name, a git URL or github:owner/repo.
    format
        How to print the report.
    against
        An older version, in any of those forms. Shows what is gained and lost since.
    fail_on
        Exit with 1 if a finding is this severe. With --against, if something this severe is gained.
    everything
        List every finding on the text card.
    """
    report = _audited(plugin)
    if against is not None:
        report = compared(report, _audited(against))
    sys.stdout.write(_rendered(report, format, everything))
    severities = [change.severity for change in report.against.gained] if report.against else [report.risk]
    return int(fail_on is not None and any(reaches(severity, fail_on) for severity in severities))


def _audited(spec: str) -> Report:
    with unpacked(spec) as folder:
        report = audit_folder(folder, workers=os.cpu_count() or 1)
    if folder.exists():
        return report
    # The temporary folder is gone, and would mean nothing to a reader.
    return replace(report, target=replace(report.target, dir=canonical(spec)))


def _rendered(report: Report, format: Format, everything: bool) -> str:
    if format == "json":
        return msgspec.json.format(msgspec.json.encode(report)).decode() + "\n"
    if format == "markdown":
        from sixgate.report.audit import markdown

        return markdown.render(report)
    if format == "sarif":
        from sixgate.report.audit import sarif

        return sarif.render(report, _from_here(Path(report.target.dir)))
    from sixgate.report.audit import terminal

    colour = sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    width = shutil.get_terminal_size((110, 24)).columns
    return terminal.render(report, width=width, colour=colour, everything=everything)


def _from_here(folder: Path) -> str:
    """Code scanning wants paths from the repository's root, which is where CI runs."""
    here = Path.cwd().resolve()
    return f"{folder.relative_to(here).as_posix()}/" if here in folder.parents and folder.is_dir() else ""
