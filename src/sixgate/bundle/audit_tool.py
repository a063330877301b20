"""The tool `plugin_audit`."""

import os
from pathlib import Path
from typing import Any, Literal

import msgspec

from sixgate.audit.record import Report, Severity
from sixgate.audit.scan import audit_folder
from sixgate.errors import UsageError
from sixgate.report.audit.markdown import render

# A model reads the result. Findings come most severe first.
_MOST_FINDINGS_IN_JSON = 500


class _Arguments(msgspec.Struct):
    path: str
    format: Literal["markdown", "json"] | None = None


class _Request(msgspec.Struct):
    cwd: str
    args: Any = None


class Result(msgspec.Struct, rename="camel"):
    markdown: str
    risk: Severity
    files_scanned: int
    findings_count: int
    writes_performed: bool


def audit(params: msgspec.Raw) -> Result:
    request = msgspec.json.decode(params, type=_Request)
    try:
        # DSH does not check arguments against a tool's schema.
        arguments = msgspec.convert(request.args, _Arguments)
    except msgspec.ValidationError as error:
        raise UsageError(f'plugin_audit takes {{path, format: "markdown" | "json"}}: {error}') from error
    if not arguments.path.strip():
        raise UsageError("plugin_audit needs the path of a plugin's folder.")
    # Path.expanduser raises for an unknown `~name`, which is just a folder that is not there.
    report = audit_folder(Path(request.cwd, os.path.expanduser(arguments.path)))  # noqa: PTH111
    return Result(
        markdown=_as_json(report) if arguments.format == "json" else render(report),
        risk=report.risk,
        files_scanned=report.target.files_scanned,
        findings_count=len(report.findings),
        writes_performed=report.writes_performed,
    )


def _as_json(report: Report) -> str:
    if len(report.findings) > _MOST_FINDINGS_IN_JSON:
        note = f"Only the first {_MOST_FINDINGS_IN_JSON} are listed; `sixgate audit --format json` lists all."
        findings = report.findings[:_MOST_FINDINGS_IN_JSON]
        report = msgspec.structs.replace(report, findings=findings, summary=f"{report.summary} {note}")
    return msgspec.json.format(msgspec.json.encode(report)).decode()
