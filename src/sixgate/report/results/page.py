"""Reports as one self-contained HTML page."""

import base64
import hashlib
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from importlib.resources import files
from typing import TextIO

import jinja2
import msgspec

from sixgate import __version__
from sixgate.gates.record import GATE_NAMES, Report, Verdict
from sixgate.report.results import reading
from sixgate.report.results.reading import STATES, Finding
from sixgate.report.results.rendering import Rendering, Spool
from sixgate.report.results.tally import MEANINGS, Tally, version_order
from sixgate.text import one_line

# Details are compressed in chunks, and the page unpacks one only when a row in it is opened.
_CHUNK = 100
_LOG_CHARACTERS = 6000
_ASSETS = files(__package__) / "assets"


class Page(Rendering):
    def __init__(self) -> None:
        self._tally = Tally()
        self._hosts: defaultdict[str, Counter[Verdict]] = defaultdict(Counter)
        self._last_test = ""
        self._rows: list[object] = []
        self._details: list[object] = []
        self._chunks = Spool()

    def add(self, report: Report) -> None:
        self._tally.add(report)
        self._hosts[one_line(report.dsh_version, 40)][reading.outcome(report)] += 1
        self._last_test = max(self._last_test, report.tested_at)
        self._rows.append(_row(report))
        self._details.append(_details(report))
        if len(self._rows) == _CHUNK:
            self._seal_chunk()

    def write(self, out: TextIO) -> None:
        self._seal_chunk()
        style, script = _asset("page.css"), _asset("page.js")
        environment = jinja2.Environment(
            autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
        )
        environment.filters |= {"thousands": "{:,}".format, "step_name": reading.step_name, "share": _share}
        out.writelines(
            environment.from_string(_asset("page.html")).generate(
                tally=self._tally,
                hosts=sorted(self._hosts.items(), key=lambda host: version_order(host[0])),
                last_test=one_line(self._last_test[:10]),
                gates=GATE_NAMES,
                meanings=MEANINGS,
                sixgate=__version__,
                chunks=self._chunks.lines(),
                style=style,
                script=script,
                style_hash=_hash(style),
                script_hash=_hash(script),
            )
        )

    def _seal_chunk(self) -> None:
        if self._rows:
            self._chunks.add(f"{_packed(self._rows)} {_packed(self._details)}\n")
            self._rows, self._details = [], []


def _row(report: Report) -> dict[str, object]:
    """What the table shows and searches."""
    outcome = reading.outcome(report)
    return {
        "plugin": one_line(report.plugin, 260),
        "version": one_line(report.version or "", 60),
        "input": one_line(report.input),
        "dsh": one_line(report.dsh_version, 40),
        "outcome": outcome,
        "labels": reading.labels(report),
        "cause": one_line(report.cause or ""),
        "reason": "" if outcome == "pass" else one_line(reading.main_reason(report)),
        "steps": {reading.step_name(step): STATES[got.passed] for step, got in reading.steps(report).items()},
    }


def _details(report: Report) -> dict[str, object]:
    return {
        "headline": reading.headline(report),
        "findings": [_finding(finding) for finding in reading.notable(report)],
        "facts": [(name, one_line(value, 2000)) for name, value in _facts(report) if value],
    }


def _finding(finding: Finding) -> dict[str, object]:
    return {
        "outcome": "fail" if finding.failed else "untested",
        "title": finding.title,
        "code": finding.code,
        "diagnosis": reading.diagnosis(finding),
        "fix": reading.clipped(finding.fix or ""),
        "whose": finding.whose and reading.WHOSE[finding.whose],
        "log": reading.log_tail(finding.log, _LOG_CHARACTERS),
    }


def _facts(report: Report) -> Iterator[tuple[str, str]]:
    for call in reading.troubled_calls(report):
        yield f"Tool call, {call.outcome}", f"{reading.call_text(call)} {call.detail or ''}"
    yield "Tools that answered", ", ".join(call.tool for call in report.calls if call.outcome == "ok")
    yield from ((f"{name}, untested", why) for name, why in reading.untested_checks(report))
    yield from (("Warning", warning) for warning in report.warnings)
    yield from (("Deviation", deviation) for deviation in report.deviations)
    yield "Input", report.input
    environment = report.environment
    yield "Tested", f"{report.tested_at} on {environment.dsh_build}, {environment.platform}"


def _packed(value: object) -> str:
    """Base64 holds no character that means anything in HTML."""
    return base64.b64encode(zlib.compress(msgspec.json.encode(value), 4)).decode()


def _share(part: int, whole: int) -> str:
    """Rounded down, so that only all of them is 100%."""
    return f"{part * 1000 // whole / 10:g}%" if whole else "–"


def _asset(name: str) -> str:
    return (_ASSETS / name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
