"""What a report means to its reader. Every format says it in these words."""

import msgspec
from msgspec import Struct

from sixgate.gates.record import GATE_NAMES, GATES, Call, Check, Location, Report, Stage, Verdict, Whose
from sixgate.text import inert, one_line

STATES: dict[bool | None, Verdict] = {True: "pass", False: "fail", None: "untested"}
MARKS: dict[Verdict, str] = {"pass": "✓", "fail": "✗", "untested": "–"}
WORST_FIRST: tuple[Verdict, ...] = ("fail", "untested", "pass")
WHOSE: dict[Whose, str] = {
    "author": "the plugin's author",
    "author or DSH": "the plugin's author, or DSH",
    "nobody": "nobody",
}
_UNREACHED = Stage()
_STEP_NAMES: dict[str, str] = {gate: f"{gate} {name}" for gate, name in GATE_NAMES.items()}


class Finding(Struct, frozen=True, kw_only=True):
    """A gate or a check that failed, or that could not run for a reason of its own."""

    step: str | None
    """None where the trouble was outside any gate."""
    failed: bool
    reason: str
    code: str | None = None
    cause: str | None = None
    fix: str | None = None
    whose: Whose | None = None
    location: Location | None = None
    log: str = ""

    @property
    def title(self) -> str:
        subject = step_name(self.step) if self.step else "The test"
        return f"{subject} {'failed' if self.failed else 'has no verdict'}"


def outcome(report: Report) -> Verdict:
    """The verdict, lowered by a failed check, as the exit status is."""
    return "fail" if report.failed_checks else report.verdict


def steps(report: Report) -> dict[str, Stage | Check]:
    gates: dict[str, Stage | Check] = {gate: report.stages.get(gate, _UNREACHED) for gate in GATES}
    return gates | {name: check for name, check in report.checks.items() if name not in gates}


def step_name(step: str) -> str:
    return _STEP_NAMES.get(step) or f"{one_line(step, 40)} check"


def findings(report: Report) -> list[Finding]:
    """Failed checks first, then the verdict's own reason, other failures, and what is untested."""
    found = [
        Finding(step=gate, failed=stage.passed is False, log=stage.log, **msgspec.structs.asdict(problem))
        for gate, stage in report.stages.items()
        if (problem := stage.problem) and not stage.passed
    ]
    if report.verdict != "pass" and not any(f.failed == (report.verdict == "fail") for f in found):
        found.append(_verdict_finding(report))
    found.sort(key=lambda finding: (not finding.failed, finding.reason != report.reason))
    checks = [_check_finding(name, check) for name, check in report.checks.items() if not check.passed]
    return [*(f for f in checks if f.failed), *found, *(f for f in checks if not f.failed)]


def notable(report: Report) -> list[Finding]:
    """The findings that merit a diagnostic. Having no tools does not, nor an untested check with no fix."""
    return [
        finding
        for finding in findings(report)
        if finding.failed
        or (finding.code != "NO_TOOL" and (finding.step not in report.checks or finding.fix))
    ]


def labels(report: Report) -> list[str]:
    """What the result is counted under: each failed check, then the code."""
    found = [step_name(name) for name in report.failed_checks]
    if report.verdict == "untested":
        return [*found, "untested"]
    if report.verdict == "fail":
        return [*found, report.failure_code or "fail"]
    return found or ["NO_TOOL" if report.failure_code == "NO_TOOL" else "pass"]


def status(report: Report) -> str:
    """The result in a word or two, for a table's cell."""
    return "pass" if outcome(report) == "pass" else ", ".join(labels(report))


def headline(report: Report) -> str:
    gate = next((f for f in findings(report) if f.step not in report.checks), None)
    where = f" at {step_name(gate.step)}" if gate and gate.step else ""
    if report.verdict == "fail":
        gates = f"{report.failure_code or 'failed'}{where}"
    elif report.verdict == "untested":
        gates = f"no verdict{where}"
    elif report.failed_checks:
        gates = "the gates' own verdict is pass"
    elif set(marks(report)) == {"pass"}:
        gates = "all six gates passed"
    elif report.failure_code == "NO_TOOL":
        gates = "T0 to T4 passed; it has no tools to call"
    else:
        gates = "T0 to T4 passed; T5 is untested"
    return "; ".join([*(f"the {step_name(name)} failed" for name in report.failed_checks), gates])


def main_reason(report: Report) -> str:
    return next((check.reason for check in report.failed_checks.values()), report.reason)


def subject(report: Report) -> str:
    return one_line(f"{report.plugin} {report.version or ''}", 260)


def place(location: Location) -> str:
    numbers = [location.line, location.column] if location.line else []
    return one_line(":".join([location.file, *(str(number) for number in numbers if number)]))


def diagnosis(finding: Finding) -> str:
    """The reason, with its file, line and source, as plain text."""
    lines = [clipped(finding.reason)]
    if location := finding.location:
        lines.append(f"  --> {place(location)}")
        if location.line and location.source:
            lines.append(f"  {location.line} | {one_line(location.source, 200)}")
    return "\n".join(lines)


def marks(report: Report) -> list[Verdict]:
    """T0 to T5."""
    return [STATES[report.stages.get(gate, _UNREACHED).passed] for gate in GATES]


def troubled_calls(report: Report) -> list[Call]:
    """The calls that were not ok, but for the one that T5's own reason quotes."""
    problem = report.stages.get("T5", _UNREACHED).problem
    quoted = problem.reason if problem else ""
    return [call for call in report.calls if call.outcome != "ok" and call.detail != quoted]


def untested_checks(report: Report) -> list[tuple[str, str]]:
    """Each one's name, and why."""
    checks = report.checks.items()
    return [(step_name(name), one_line(check.reason)) for name, check in checks if check.passed is None]


def call_text(call: Call) -> str:
    return f"{one_line(call.tool, 80)}({one_line(msgspec.json.encode(call.arguments).decode(), 200)})"


def clipped(text: str, limit: int = 2000) -> str:
    """Inert text that keeps its lines."""
    return inert(text[:limit]).strip() + ("…" if len(text) > limit else "")


def log_tail(log: str, limit: int) -> str:
    """The end of a log, where the failure is."""
    if len(log) <= limit:
        return inert(log).strip("\n")
    tail = log[-limit:]
    return "…\n" + inert(tail.partition("\n")[2].strip("\n") or tail).strip("\n")


def duration(ms: int) -> str:
    return f"{ms} ms" if ms < 1000 else f"{ms / 1000:.1f} s"


def _check_finding(name: str, check: Check) -> Finding:
    return Finding(
        step=name,
        failed=check.passed is False,
        reason=check.reason,
        fix=check.fix,
        location=check.location,
        log=check.log,
    )


def _verdict_finding(report: Report) -> Finding:
    return Finding(
        step=next((gate for gate, stage in report.stages.items() if stage.passed is False), None),
        failed=report.verdict == "fail",
        reason=report.reason,
        code=report.failure_code,
        cause=report.cause,
        fix=report.fix,
        whose=report.whose,
        location=report.location,
    )
