"""Reports as JUnit XML: a suite for each report, and a case for each gate and check."""

from collections import Counter
from typing import TextIO
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from sixgate.gates.record import Report
from sixgate.report.results import reading
from sixgate.report.results.reading import Finding
from sixgate.report.results.rendering import Rendering, Spool
from sixgate.text import one_line

_LOG_CHARACTERS = 8000


class JUnit(Rendering):
    def __init__(self) -> None:
        self._suites = Spool()
        self._totals: Counter[str] = Counter()
        self._uses: Counter[tuple[str, str]] = Counter()

    def add(self, report: Report) -> None:
        # CI systems know a case by its class and name, and GitLab drops all but one of those that share both.
        plugin, dsh = key = one_line(report.plugin, 260), one_line(report.dsh_version, 40)
        self._uses[key] += 1
        repeat = self._uses[key]
        suite = _suite(report, plugin if repeat == 1 else f"{plugin} ({repeat})", f" on DSH {dsh}")
        self._totals.update({name: int(suite.attrib[name]) for name in ("tests", "failures", "errors")})
        self._totals["ms"] += sum(result.ms for result in reading.steps(report).values())
        indent(suite, level=1)
        self._suites.add(f"  {tostring(suite, encoding='unicode')}\n")

    def write(self, out: TextIO) -> None:
        totals = self._totals
        out.write(
            '<?xml version="1.0" encoding="UTF-8"?>\n'
            f'<testsuites name="sixgate" tests="{totals["tests"]}" failures="{totals["failures"]}" '
            f'errors="{totals["errors"]}" time="{_seconds(totals["ms"])}">\n'
        )
        out.writelines(self._suites.lines())
        out.write("</testsuites>\n")


def _suite(report: Report, name: str, host: str) -> Element:
    suite = Element("testsuite", name=name + host, timestamp=one_line(report.tested_at))
    properties = SubElement(suite, "properties")
    facts = [
        ("input", report.input),
        ("version", report.version),
        ("verdict", report.verdict),
        ("failure_code", report.failure_code),
        ("evidence", report.evidence),
        *(("warning", warning) for warning in report.warnings),
        *(("deviation", deviation) for deviation in report.deviations),
    ]
    for key, value in facts:
        if value:
            SubElement(properties, "property", name=key, value=one_line(value, 4096))
    findings = {finding.step: finding for finding in reading.findings(report)}
    steps = reading.steps(report)
    # An untested verdict is an error, so that no CI system shows it as green.
    blocker = next(f for f in findings.values() if not f.failed) if report.verdict == "untested" else None
    if None in findings:
        case = SubElement(suite, "testcase", classname=name, name=f"Setup{host}", time=_seconds(0))
        _explain(case, "failure" if findings[None].failed else "error", findings[None], report)
    for step, result in steps.items():
        title = reading.step_name(step) + host
        case = SubElement(suite, "testcase", classname=name, name=title, time=_seconds(result.ms))
        finding = findings.get(step)
        if finding and (finding.failed or finding is blocker):
            _explain(case, "failure" if finding.failed else "error", finding, report)
        elif not result.passed:
            SubElement(case, "skipped", message=one_line(finding.reason) if finding else "not reached")
    tags = Counter(child.tag for case in suite.iter("testcase") for child in case)
    suite.attrib |= {
        "tests": str(len(suite) - 1),
        "failures": str(tags["failure"]),
        "errors": str(tags["error"]),
        "skipped": str(tags["skipped"]),
        "time": _seconds(sum(result.ms for result in steps.values())),
    }
    return suite


def _explain(case: Element, tag: str, finding: Finding, report: Report) -> None:
    """The body repeats the message, because some CI systems show only one of them."""
    calls = reading.troubled_calls(report) if finding.step == "T5" else []
    lines = [
        reading.diagnosis(finding),
        finding.whose and f"whose: {reading.WHOSE[finding.whose]}",
        finding.fix and f"fix: {reading.clipped(finding.fix)}",
        *(f"{call.outcome}: {reading.call_text(call)} {one_line(call.detail or '')}" for call in calls),
    ]
    kind = finding.code or (
        reading.step_name(finding.step) if finding.failed and finding.step else "untested"
    )
    element = SubElement(case, tag, type=kind, message=one_line(finding.reason))
    element.text = "\n".join(filter(None, lines))
    if log := reading.log_tail(finding.log, _LOG_CHARACTERS):
        SubElement(case, "system-out").text = log


def _seconds(ms: int) -> str:
    return f"{ms / 1000:.3f}"
