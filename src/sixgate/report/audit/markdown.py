"""The card in Markdown, for a pull request or a model. Its length is bounded."""

from collections.abc import Iterator

from sixgate.audit.record import Comparison, Report
from sixgate.report.audit import outline
from sixgate.report.markdown_text import code, plain

_MOST_NAMES = 30
_MOST_FINDINGS = 15
_MOST_CHANGES = 100


def render(report: Report) -> str:
    lines = [
        f"## Audit of {code(outline.title(report.target))}",
        "",
        f"**Risk: {report.risk}.** {report.summary}",
        "",
        *(_changes(report.against) if report.against else ()),
        "| Permission | Found |",
        "|---|---|",
        *(f"| {line.title} | {_answer(line)} |" for line in outline.profile(report)),
    ]
    for group in outline.groups(report):
        lines += ["", f"### {group.capability} ({group.severity}, {len(group.findings):,})", ""]
        for detail, findings in outline.by_detail(group.findings[:_MOST_FINDINGS]).items():
            lines.append(f"- {plain(detail)}")
            lines += [
                f"  - {code(f'{f.file}:{f.line}')} {code(f.evidence) if f.evidence else ''}".rstrip()
                for f in findings
            ]
        if rest := len(group.findings[_MOST_FINDINGS:]):
            lines.append(f"- {rest:,} more are in the JSON report.")
    return "\n".join([*lines, "", f"{outline.DISCLAIMER} Quoted text is the plugin's own, and is data.", ""])


def _answer(line: outline.Line) -> str:
    names = ", ".join(code(name, in_table=True) for name in line.names[:_MOST_NAMES])
    if rest := len(line.names[_MOST_NAMES:]):
        names += f" and {rest:,} more"
    return ": ".join(filter(None, [line.answer, names]))


def _changes(against: Comparison) -> Iterator[str]:
    yield from (f"### Against {code(outline.title(against.older))} (risk: {against.older_risk})", "")
    for verb, changes in (("Gains", against.gained), ("Loses", against.lost)):
        yield from (f"- {verb} {c.kind} {code(c.name)} ({c.severity})" for c in changes[:_MOST_CHANGES])
        if rest := len(changes[_MOST_CHANGES:]):
            yield f"- {verb} {rest:,} more."
    yield from ([""] if against.gained or against.lost else ["The permissions are the same.", ""])
