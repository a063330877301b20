"""SARIF 2.1.0, within what GitHub code scanning accepts."""

import hashlib
from collections import Counter
from urllib.parse import quote

import msgspec

from sixgate import __version__
from sixgate.audit.record import CAPABILITIES, USUAL_SEVERITY, Capability, Finding, Report

# GitHub refuses a run with more.
MAX_RESULTS = 25_000

_LEVELS = {"info": "note", "notice": "warning", "review": "error"}
# What each rule means, and what to check.
_RULES: dict[Capability, tuple[str, str]] = {
    "credential-access": ("Touches credentials", "Check that it needs them, and where they go next."),
    "dynamic-exec": ("Runs code made at run time", "Check where the code comes from."),
    "patch-override": ("Changes an existing row of the host", "Check that it weakens no guard or setting."),
    "env-access": ("Uses environment variables", "Check that it takes only the variables that it needs."),
    "subprocess": ("Starts a process", "Check the program, and whether a model can shape its arguments."),
    "network": ("Uses the network", "Check the destination and what is sent."),
    "fs-write": ("Changes files", "Check which paths it can reach."),
    "manifest": ("Is packaged in a way that hinders review", "Check that what you read is what will run."),
    "unresolved": ("Could not be fully analysed", "Read this code yourself."),
    "fs-read": ("Reads files", "Check which paths it can reach."),
}


def render(report: Report, prefix: str = "") -> str:
    """`prefix` leads from the repository's root to the plugin, and ends with a slash if it is not empty."""
    seen: Counter[str] = Counter()
    notes = [f"{gap.file} was not fully analysed: {gap.reason}." for gap in report.target.not_analysed[:100]]
    if left_out := len(report.findings[MAX_RESULTS:]):
        notes.append(f"The {left_out:,} least severe findings are left out.")
    run = {
        "tool": {
            "driver": {
                "name": "sixgate",
                "semanticVersion": __version__,
                "version": __version__,
                "rules": list(map(_rule, CAPABILITIES)),
            }
        },
        "invocations": [
            {
                "executionSuccessful": True,
                "toolExecutionNotifications": [
                    {"level": "warning", "message": _message(note)} for note in notes
                ],
            }
        ],
        "results": [_result(finding, prefix, seen) for finding in report.findings[:MAX_RESULTS]],
        "properties": {"risk": report.risk, "permissions": report.permissions, "against": report.against},
    }
    log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    return msgspec.json.format(msgspec.json.encode(log)).decode() + "\n"


def _rule(capability: Capability) -> dict[str, object]:
    meaning, advice = _RULES[capability]
    return {
        "id": capability,
        "name": capability.title().replace("-", ""),
        "shortDescription": {"text": meaning},
        "fullDescription": {"text": f"The plugin {meaning[0].lower()}{meaning[1:]}."},
        "help": {"text": advice},
        "defaultConfiguration": {"level": _LEVELS[USUAL_SEVERITY[capability]]},
        "properties": {"tags": ["security"], "precision": "high"},
    }


def _message(text: str) -> dict[str, str]:
    """In a message, brackets make a link and braces a placeholder."""
    escapes = {"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"}
    return {"text": text.translate(str.maketrans(escapes))}


def _result(finding: Finding, prefix: str, seen: Counter[str]) -> dict[str, object]:
    # Without the line, so that an alert survives edits above it.
    identity = "\n".join([finding.capability, finding.file, finding.detail, finding.evidence])
    seen[identity] += 1
    fingerprint = f"{hashlib.sha256(identity.encode()).hexdigest()[:16]}:{seen[identity]}"
    region = {
        "startLine": finding.line,
        **({"snippet": {"text": finding.evidence}} if finding.evidence else {}),
    }
    location = {"artifactLocation": {"uri": quote(prefix + finding.file.lstrip("/"))}, "region": region}
    return {
        "ruleId": finding.capability,
        "ruleIndex": CAPABILITIES.index(finding.capability),
        "level": _LEVELS[finding.severity],
        "message": _message(finding.detail),
        "locations": [{"physicalLocation": location}],
        "partialFingerprints": {"sixgate/v1": fingerprint},
    }
