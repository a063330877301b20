"""Reports as GitHub-flavoured Markdown, worst first."""

import re
from collections.abc import Iterable, Iterator
from typing import TextIO

from sixgate.gates.record import GATES, Report
from sixgate.report.markdown_text import block, code, plain
from sixgate.report.results import reading
from sixgate.report.results.reading import MARKS, STATES, WORST_FIRST, Finding
from sixgate.report.results.rendering import Rendering, Spool
from sixgate.report.results.tally import MEANINGS, Matrix, Tally
from sixgate.text import one_line

ICONS = {"pass": "✅", "fail": "❌", "untested": "⚠️"}
_LOG_CHARACTERS = 3000
_CODE_OR_WORD = re.compile(r"(?<!`)`([^`]+)`(?!`)|[^\s`]+|`")


class Markdown(Rendering):
    def __init__(self) -> None:
        self._tally = Tally()
        self._matrix = Matrix()
        self._rows = {state: Spool() for state in WORST_FIRST}
        self._details = {state: Spool() for state in WORST_FIRST}

    def add(self, report: Report) -> None:
        self._tally.add(report)
        self._matrix.add(report)
        state = reading.outcome(report)
        self._rows[state].add(_result_row(report))
        if paragraphs := list(_details(report)):
            title = f"{ICONS[state]} {code(reading.subject(report))} on DSH {plain(report.dsh_version, 40)}"
            self._details[state].add("\n" + "\n\n".join([f"### {title}", *paragraphs]) + "\n")

    def write(self, out: TextIO) -> None:
        out.write(f"## sixgate test\n\n**{self._tally.sentence}**\n")
        if len(versions := self._matrix.versions) > 1:
            out.write(table_head(["Plugin", *map(plain, versions)]))
            for name, cells in self._matrix.rows():
                shown = (
                    f"{ICONS[cell[0]]} {code(cell[1], in_table=True)}" if cell else "not run"
                    for cell in cells
                )
                out.write(table_row([code(name, in_table=True), *shown]))
        if self._tally.total > 1:
            out.write(table_head(["Code", "Results", "Meaning"]))
            for label, _, count in self._tally.by_label():
                out.write(table_row([code(label, in_table=True), f"{count:,}", MEANINGS.get(label, "")]))
        out.write(table_head(["Plugin", "DSH", "Result", *GATES, "Checks"]))
        out.writelines(line for spool in self._rows.values() for line in spool.lines())
        out.writelines(f"\n{plain(note, 600)}\n" for note in self._tally.unchecked)
        out.writelines(line for spool in self._details.values() for line in spool.lines())


def table_head(titles: list[str]) -> str:
    return "\n" + table_row(titles) + table_row(["---"] * len(titles))


def table_row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |\n"


def _result_row(report: Report) -> str:
    marks = {step: MARKS[STATES[result.passed]] for step, result in reading.steps(report).items()}
    return table_row(
        [
            code(reading.subject(report), in_table=True),
            plain(report.dsh_version, 40),
            f"{ICONS[reading.outcome(report)]} {code(reading.status(report), in_table=True)}",
            *(marks[gate] for gate in GATES),
            ", ".join(f"{plain(name, 40)} {marks[name]}" for name in report.checks),
        ]
    )


def _details(report: Report) -> Iterator[str]:
    for finding in reading.notable(report):
        yield from _finding(finding)
    calls = [
        f"- **Tool call, {call.outcome}:** {code(reading.call_text(call))} {plain(call.detail or '')}"
        for call in reading.troubled_calls(report)
    ]
    remarks = [
        *calls,
        *(f"- **Warning:** {plain(warning, 2000)}" for warning in report.warnings),
        *(f"- **Deviation:** {plain(deviation, 2000)}" for deviation in report.deviations),
    ]
    if remarks:
        yield "\n".join(remarks)


def _finding(finding: Finding) -> Iterator[str]:
    yield f"**{plain(finding.title)}**" + (f": {code(finding.code)}" if finding.code else "")
    yield block(reading.diagnosis(finding))
    if finding.fix:
        yield f"**Fix:** {_with_code(finding.fix)}"
    if finding.whose:
        yield f"**Whose problem:** {reading.WHOSE[finding.whose]}"
    if log := reading.log_tail(finding.log, _LOG_CHARACTERS):
        yield f"<details><summary>Log</summary>\n\n{block(log)}\n\n</details>"


def _with_code(text: str) -> str:
    """Prose in which backticks still mark code, and nothing else is markup."""
    return _CODE_OR_WORD.sub(lambda part: code(part[1]) if part[1] else plain(part[0]), one_line(text, 2000))
