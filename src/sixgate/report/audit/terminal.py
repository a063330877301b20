"""The card for a terminal. The report's text is inert already, so only colour is added."""

import textwrap
from collections.abc import Callable, Iterator

from sixgate.audit.record import Comparison, Report
from sixgate.report.audit import outline

_MOST_NAMES = 24
_MOST_FINDINGS = 6
_TITLE_WIDTH = 21
# Plain escape codes: importing rich would take as long as auditing a small plugin.
_STYLES = {"review": "1;31", "notice": "33", "info": "36", "strong": "1", "faint": "2"}

Paint = Callable[[str, str | None], str]


def render(report: Report, *, width: int = 100, colour: bool = False, everything: bool = False) -> str:
    def paint(text: str, style: str | None) -> str:
        return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if colour and style else text

    lines = [f"{paint(outline.title(report.target), 'strong')}  risk: {paint(report.risk, report.risk)}", ""]
    if report.against:
        lines += _changes(report.against, paint)
    for line in outline.profile(report):
        lines += _profile_line(line, None if everything else _MOST_NAMES, width, paint)
    for group in outline.groups(report):
        lines += _group(group, None if everything else _MOST_FINDINGS, width, paint)
    return "\n".join([*lines, "", report.summary, paint(outline.DISCLAIMER, "faint"), ""])


def _profile_line(line: outline.Line, most: int | None, width: int, paint: Paint) -> Iterator[str]:
    names = ", ".join(line.names[:most])
    if most and (rest := len(line.names[most:])):
        names += f" and {rest:,} more"
    text = ": ".join(filter(None, [line.answer, names]))
    rows = textwrap.wrap(text, max(width - _TITLE_WIDTH, 30), break_long_words=False, break_on_hyphens=False)
    for number, row in enumerate(rows):
        yield f"  {'' if number else line.title}".ljust(_TITLE_WIDTH) + paint(row, line.severity)


def _group(group: outline.Group, most: int | None, width: int, paint: Paint) -> Iterator[str]:
    yield ""
    heading = f"{paint(group.severity, group.severity)} {paint(group.capability, 'strong')}"
    yield f"{heading} ({len(group.findings):,})"
    for detail, findings in outline.by_detail(group.findings[:most]).items():
        yield f"  {detail}"
        for finding in findings:
            place, evidence = f"    {finding.file}:{finding.line}", finding.evidence
            room = max(width - len(place) - 2, 30)
            evidence = evidence if len(evidence) <= room else evidence[: room - 1] + "…"
            yield f"{place}  {paint(evidence, 'faint')}" if evidence else place
    if most and (rest := len(group.findings[most:])):
        yield paint(f"  and {rest:,} more; --all shows them", "faint")


def _changes(against: Comparison, paint: Paint) -> Iterator[str]:
    yield f"Against {paint(outline.title(against.older), 'strong')} (risk: {against.older_risk})"
    yield from (paint(f"  + {c.kind:<17}{c.name}", c.severity) for c in against.gained)
    yield from (paint(f"  - {c.kind:<17}{c.name}", "faint") for c in against.lost)
    yield from ([""] if against.gained or against.lost else ["  The permissions are the same.", ""])
