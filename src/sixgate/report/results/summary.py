"""Many reports on a terminal: plugin by DSH version, counts by code, and the totals."""

from collections.abc import Iterator
from typing import TextIO

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.text import Text

from sixgate.gates.record import Report
from sixgate.report.results.reading import MARKS, WORST_FIRST
from sixgate.report.results.rendering import Rendering
from sixgate.report.results.screen import COLOURS, hanging, open_console, show
from sixgate.report.results.tally import MEANINGS, Matrix, Tally


class Summary(Rendering):
    """What follows the reports' own lines."""

    def __init__(self) -> None:
        self._tally = Tally()
        self._matrix = Matrix()

    def add(self, report: Report) -> None:
        self._tally.add(report)
        self._matrix.add(report)

    def write(self, out: TextIO) -> None:
        console = open_console(out)
        if len(self._matrix.versions) > 1:
            show(console, [Text(), *self._by_version(console)])
        worst = max(WORST_FIRST, key=lambda state: self._tally.outcomes[state] > 0)
        total = Text(self._tally.sentence, f"bold {COLOURS[worst]}")
        notes = [hanging(console, Text(), Text(note, "dim")) for note in self._tally.unchecked]
        show(console, [Text(), *self._by_code(console), Text(), *notes, total])

    def _by_code(self, console: Console) -> Iterator[Text]:
        digits = len(f"{self._tally.total:,}")
        for label, state, count in self._tally.by_label():
            lead = Text.assemble(f"  {count:>{digits},}  ", (f"{label:<15}", COLOURS[state]))
            yield hanging(console, lead, Text(MEANINGS.get(label, ""), "dim"))

    def _by_version(self, console: Console) -> Iterator[Text]:
        table = [[("Plugin", "bold"), *((version, "bold") for version in self._matrix.versions)]]
        for name, cells in self._matrix.rows():
            shown = [(f"{MARKS[c[0]]} {c[1]}", COLOURS[c[0]]) if c else ("not run", "dim") for c in cells]
            table.append([(name, ""), *shown])
        widths = [max(cell_len(text) for text, _ in column) + 2 for column in zip(*table, strict=True)]
        spare = console.width - sum(widths[1:]) if console.is_terminal else 50
        widths[0] = min(widths[0], max(spare, 2))
        for (name, style), *rest in table:
            line = Text()
            # A name is never cut: one that does not fit has a line to itself.
            if cell_len(name) + 2 > widths[0]:
                line.append(name, style).append("\n" + " " * widths[0])
            else:
                line.append(set_cell_size(name, widths[0]), style)
            for (text, colour), width in zip(rest, widths[1:], strict=True):
                line.append(set_cell_size(text, width), colour)
            line.rstrip()
            yield line
