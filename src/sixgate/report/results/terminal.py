"""One report on a terminal, where a failure reads like a compiler's diagnostic."""

from collections.abc import Iterator
from pathlib import Path

from rich.console import Console
from rich.text import Text

from sixgate.gates.record import Check, Location, Report, Stage
from sixgate.report.results import reading
from sixgate.report.results.reading import MARKS, STATES, Finding
from sixgate.report.results.screen import COLOURS, hanging, open_console, room_beside, show
from sixgate.text import inert, one_line

STEP_WIDTH = 14
_GUTTER = "bold blue"
_MARK_STYLES = COLOURS | {"untested": "dim"}
_MOST_CALLS = 20


def print_report(report: Report, console: Console | None = None) -> None:
    console = console or open_console()
    state = reading.outcome(report)
    badge = Text.assemble((state.upper(), f"bold {COLOURS[state]}"), " ")
    title = Text.assemble((reading.subject(report), "bold"), f" on DSH {one_line(report.dsh_version, 40)}: ")
    title.append(reading.headline(report), COLOURS[state])
    findings = reading.notable(report)
    paragraphs = [
        [hanging(console, badge, title)],
        list(_steps(console, report, {finding.step for finding in findings})),
        *(list(_diagnostic(console, finding)) for finding in findings),
        list(_calls(console, report)),
        list(_remarks(console, report)),
    ]
    show(console, [line for lines in paragraphs if lines for line in (Text(), *lines)][1:])


def report_line(report: Report, *, with_dsh: bool = False, width: int | None = None) -> Text:
    """For a batch. Only the reason is cut to fit `width`, so print it with `soft_wrap=True`."""
    state = reading.outcome(report)
    line = Text.assemble((f"{state.upper():<8}", f"bold {COLOURS[state]}"), " ")
    for mark in reading.marks(report):
        line.append(MARKS[mark], _MARK_STYLES[mark])
    line.append(f" {reading.subject(report)}", "bold")
    if with_dsh:
        line.append(f" on {one_line(report.dsh_version, 40)}")
    if state == "fail":
        line.append(f"  {reading.status(report)}", "red")
    if state != "pass" and (room := width - line.cell_len if width else 800) > 12:
        reason = Text(f"  {one_line(reading.main_reason(report))}", "dim")
        reason.truncate(room, overflow="ellipsis")
        line.append(reason)
    return line


def step_line(step: str, result: Stage | Check) -> Text:
    ran = result.passed is not None or result.ms
    return Text.assemble(
        "  ",
        (MARKS[STATES[result.passed]], _MARK_STYLES[STATES[result.passed]]),
        (f" {reading.step_name(step):<{STEP_WIDTH}}", "" if ran else "dim"),
        (f"{reading.duration(result.ms) if ran else '':>7}", "dim"),
    )


def _steps(console: Console, report: Report, explained: set[str | None]) -> Iterator[Text]:
    for step, result in reading.steps(report).items():
        line = step_line(step, result)
        if note := _note(report, result, explained=step in explained):
            style = COLOURS[STATES[result.passed]] if step in explained else "dim"
            line = hanging(console, line + Text("  "), Text(note, style))
        line.rstrip()
        yield line


def _note(report: Report, result: Stage | Check, *, explained: bool) -> str:
    if isinstance(result, Check):
        if explained:
            return "untested" if result.passed is None else "failed"
        return "" if result.passed else one_line(result.reason)
    if result.passed:
        called = [call.tool for call in report.calls if call.outcome == "ok"] if result.tool else []
        more = f" and {len(called) - 4} more" if len(called) > 4 else ""
        return one_line(", ".join(called[:4])) + more
    if not result.problem:
        return "not reached" if result.passed is None else "failed"
    if result.passed is None:
        return "untested" if explained else "no tools (NO_TOOL)"
    return result.problem.code or "failed"


def _diagnostic(console: Console, finding: Finding) -> Iterator[Text]:
    level, colour = ("error", "red") if finding.failed else ("untested", "yellow")
    code = f"[{finding.code}]" if finding.code else ""
    yield Text.assemble((level + code, f"bold {colour}"), (f": {finding.title}", "bold"))
    location = finding.location
    margin = " " * (len(str(location.line)) + 1 if location and location.line else 2)
    yield hanging(console, Text(margin), Text(_prose(finding.reason)))
    if location:
        yield hanging(console, Text.assemble((f"{margin}--> ", _GUTTER)), Text(reading.place(location)))
        yield from _excerpt(console, location, margin, colour)
    notes = {
        "cause": finding.cause,
        "whose": finding.whose and reading.WHOSE[finding.whose],
        "fix": finding.fix,
    }
    for name, note in notes.items():
        if note:
            style = "bold green" if name == "fix" else "bold"
            lead = Text.assemble((f"{margin} = ", _GUTTER), (f"{name}: ", style))
            yield hanging(console, lead, Text(_prose(note)))


def _excerpt(console: Console, location: Location, margin: str, colour: str) -> Iterator[Text]:
    """The source line, cut around the column if it is long, with a caret under the column."""
    if not location.line or not (source := location.source) or not source.strip():
        return
    room = room_beside(console, len(margin) + 4)
    indent = len(source) - len(source.lstrip())
    column = location.column - 1 if location.column and indent < location.column <= len(source) + 1 else None
    start = column or indent
    before, after = (
        Text(inert(part).replace("\t", " ").replace("\n", " "))
        for part in (source[max(indent, start - room) : start], source[start : start + room + 1].rstrip())
    )
    if before.cell_len + after.cell_len > room:
        keep = max(room // 2, room - after.cell_len)
        if before.cell_len > keep:
            backwards = Text(before.plain[::-1])
            backwards.truncate(keep, overflow="ellipsis")
            before = Text(backwards.plain[::-1])
        after.truncate(room - before.cell_len, overflow="ellipsis")
    bar = Text.assemble((f"{margin} |", _GUTTER))
    yield bar
    yield Text.assemble((f" {location.line} | ", _GUTTER), before, after)
    caret = Text(" " * (before.cell_len + 1) + "^", f"bold {colour}")
    yield bar if column is None else Text.assemble(bar, caret)


def _calls(console: Console, report: Report) -> Iterator[Text]:
    calls = reading.troubled_calls(report)
    if calls:
        troubled = sum(call.outcome != "ok" for call in report.calls)
        others = ", the one above and:" if troubled > len(calls) else ""
        yield Text(f"tool calls: {troubled} of {len(report.calls)} not ok{others}", "bold")
    for call in calls[:_MOST_CALLS]:
        lead = Text.assemble((f"  {call.outcome:<9}", "yellow" if call.outcome == "untested" else "red"))
        yield hanging(console, lead, Text(reading.call_text(call)))
        if call.detail:
            yield hanging(console, Text(" " * lead.cell_len), Text(one_line(call.detail), "dim"))
    if len(calls) > _MOST_CALLS:
        yield Text(f"  and {len(calls) - _MOST_CALLS} more, in the saved report", "dim")


def _remarks(console: Console, report: Report) -> Iterator[Text]:
    for warning in report.warnings:
        yield hanging(console, Text.assemble(("warning", "bold yellow"), ": "), Text(_prose(warning)))
    for deviation in report.deviations:
        yield hanging(console, Text.assemble(("deviation", "bold cyan"), ": "), Text(_prose(deviation)))
    if report.evidence:
        path = Path(report.evidence)
        near = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
        # Never wrapped, so that it can be copied or clicked.
        yield Text.assemble(("evidence", "bold"), ": ", one_line(str(near), 4096))


def _prose(text: str) -> str:
    return reading.clipped(text).expandtabs(2)
