"""A batch as people read it: a line for each report, progress under them, and a summary."""

import sys
import time

from rich.text import Text

from sixgate.batch.progress import Progress
from sixgate.gates.record import Report
from sixgate.report.results.reading import outcome
from sixgate.report.results.screen import open_console
from sixgate.report.results.summary import Summary
from sixgate.report.results.terminal import print_report, report_line

_MOST_EXPLAINED = 10
_REDRAW_S = 0.05


class View:
    """Writes to stdout, or to stderr where stdout is kept for another format."""

    def __init__(self, *, on_stdout: bool, with_dsh: bool) -> None:
        self._on_stdout = on_stdout
        self._out = sys.stdout if on_stdout else sys.stderr
        self._console = open_console(self._out)
        self._with_dsh = with_dsh
        self._summary = Summary()
        self._troubled: list[Report] = []
        self._unchanged = 0
        self._drawn_at = 0.0
        self.progress = Progress()

    def add(self, report: Report, *, unchanged: bool) -> None:
        self.progress.count(outcome(report), took_time=not unchanged)
        self._summary.add(report)
        self._unchanged += unchanged
        if report.exit_status and len(self._troubled) <= _MOST_EXPLAINED:
            self._troubled.append(report)
        self._print(report_line(report, with_dsh=self._with_dsh))
        # A resumed folder goes by faster than anyone reads.
        if (now := time.monotonic()) - self._drawn_at > _REDRAW_S:
            self._drawn_at = now
            self.progress.draw()

    def note(self, message: str) -> None:
        self._print(Text(message, "dim"))

    def finish(self) -> None:
        self.progress.erase()
        explained = self._on_stdout and len(self._troubled) <= _MOST_EXPLAINED
        for report in self._troubled if explained else ():
            self._console.line()
            print_report(report, self._console)
        if self.progress.done:
            self._summary.write(self._out)
        if self._unchanged:
            self.note(f"{self._unchanged:,} of them unchanged, and not tested again.")
        if self._troubled and not explained:
            self.note("`sixgate report` on the results folder gives each reason and fix.")

    def _print(self, line: Text) -> None:
        self.progress.erase()
        if self._console.is_terminal:
            line.truncate(self._console.width, overflow="ellipsis")
            self._console.print(line, soft_wrap=True)
        else:
            print(line.plain, file=self._out, flush=True)
