"""Counts over many reports, and the table of plugin by DSH version."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache

from sixgate.gates.record import GATES, Report, Verdict
from sixgate.report.results.reading import (
    STATES,
    WORST_FIRST,
    labels,
    outcome,
    status,
    steps,
    untested_checks,
)
from sixgate.text import one_line

Cell = tuple[Verdict, str]

_MOST_REASONS = 8
MEANINGS = {
    "VERSION_GATE": "its DSH range is wrong or capped",
    "NPM_404": "it or a dependency is not in the registry",
    "ENV_MISMATCH": "it does not install or load here",
    "SILENT_FAIL": "its manifest or patch does not mount",
    "SLOT_CONFLICT": "a row id or tool name is taken",
    "ESM_DEFECT": "it does not load, or harms the host",
    "T5_ERROR": "a tool failed",
    "T5_TIMEOUT": "a tool took over 10 s",
    "turn check": "it breaks an agent's turn",
    "browser check": "it breaks the web UI",
    "untested": "the test could not run",
    "NO_TOOL": "passed, with no tools to call",
    "pass": "every gate that ran passed",
}


class Tally:
    def __init__(self) -> None:
        self.outcomes: Counter[Verdict] = Counter()
        self.steps: dict[str, Counter[Verdict]] = {gate: Counter() for gate in GATES}
        self._labels: Counter[str] = Counter()
        self._unchecked: Counter[tuple[str, str]] = Counter()

    def add(self, report: Report) -> None:
        self.outcomes[outcome(report)] += 1
        self._labels.update(labels(report))
        for gap in untested_checks(report):
            room = gap in self._unchecked or len(self._unchecked) < _MOST_REASONS
            self._unchecked[gap if room else (gap[0], "for other reasons.")] += 1
        for step, result in steps(report).items():
            if step not in self.steps:
                self.steps[step] = Counter()
            self.steps[step][STATES[result.passed]] += 1

    @property
    def total(self) -> int:
        return self.outcomes.total()

    @property
    def sentence(self) -> str:
        counts = self.outcomes
        return (
            f"{self.total:,} result{'' if self.total == 1 else 's'}: "
            f"{counts['pass']:,} passed, {counts['fail']:,} failed, {counts['untested']:,} untested"
        )

    @property
    def unchecked(self) -> list[str]:
        """Why checks did not run, so that a page of passes does not seem to promise more than it does."""
        gaps = self._unchecked.most_common()
        return [f"The {name} is untested for {count:,}: {why}" for (name, why), count in gaps]

    def by_label(self) -> list[tuple[str, Verdict, int]]:
        """Failures first, and the commonest first among them."""
        kinds: dict[str, Verdict] = {"pass": "pass", "NO_TOOL": "pass", "untested": "untested"}
        rows = [(label, kinds.get(label, "fail"), count) for label, count in self._labels.items()]
        return sorted(rows, key=lambda row: (row[1] != "fail", row[1] == "pass", -row[2], row[0]))


class Matrix:
    """Plugin by DSH version. A row is one input, because two inputs can hold plugins of one name."""

    def __init__(self) -> None:
        self._names: dict[str, str] = {}
        self._columns: dict[str, dict[str, Cell]] = {}

    def add(self, report: Report) -> None:
        spec, cell = report.input, _cell(outcome(report), status(report))
        if report.version or spec not in self._names:
            self._names[spec] = report.plugin
        column = self._columns.setdefault(one_line(report.dsh_version, 40), {})
        # Two builds of one version share a column, and the worse result must show.
        column[spec] = min(cell, column.get(spec, cell), key=lambda each: WORST_FIRST.index(each[0]))

    @property
    def versions(self) -> list[str]:
        return sorted(self._columns, key=version_order)

    def rows(self) -> Iterator[tuple[str, list[Cell | None]]]:
        columns = [self._columns[version] for version in self.versions]
        uses = Counter(self._names.values())
        for name, spec in sorted((name, spec) for spec, name in self._names.items()):
            yield one_line(name if uses[name] == 1 else spec, 260), [column.get(spec) for column in columns]


def version_order(version: str) -> list[tuple[int, int, str]]:
    """Oldest first: `0.2.1-rc.2`, `0.2.1-rc.10`, `0.2.1`."""
    parts = re.findall(r"[0-9]{1,18}|[a-z]+", version.lower())
    return [*((2, int(part), "") if part.isdigit() else (0, 0, part) for part in parts), (1, 0, "")]


@cache
def _cell(state: Verdict, text: str) -> Cell:
    """Equal cells are one object, so that a large batch keeps little."""
    return state, text
