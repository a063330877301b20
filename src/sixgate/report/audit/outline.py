"""What a card says, whatever it is drawn in: the profile first, then the findings in groups."""

from typing import NamedTuple

from sixgate.audit.record import Capability, Finding, Report, Severity, Target
from sixgate.syntax.javascript.project import is_test

DISCLAIMER = "This is evidence to judge, not a verdict. Dependencies that are not bundled were not read."
_TITLES: dict[Capability, str] = {
    "fs-read": "Reads files",
    "fs-write": "Writes files",
    "subprocess": "Runs programs",
    "network": "Network",
    "env-access": "Environment",
    "credential-access": "Credentials",
    "dynamic-exec": "Runs dynamic code",
}


class Line(NamedTuple):
    """One line of the profile. `answer` is our text; `names` are the plugin's."""

    title: str
    answer: str
    names: list[str]
    severity: Severity | None


class Group(NamedTuple):
    capability: Capability
    severity: Severity
    findings: list[Finding]
    """Shipped code first, and one of each kind before any repeat."""


def title(target: Target) -> str:
    return "@".join(filter(None, [target.name or target.dir, target.name and target.version]))


def profile(report: Report) -> list[Line]:
    permissions, patch = report.permissions, report.permissions.patch
    secrets = permissions.sensitive_env_vars
    names: dict[Capability, list[str]] = {
        "network": permissions.hosts,
        "env-access": list(dict.fromkeys(secrets + permissions.env_vars)),
        "credential-access": permissions.credential_paths,
    }
    lines = []
    for capability, heading in _TITLES.items():
        found = [finding for finding in report.findings if finding.capability == capability]
        answer = "yes" if found else "no"
        if capability == "env-access" and permissions.whole_environment:
            answer = "all of it"
        if found and all(is_test(finding.file) for finding in found):
            answer += ", in test files"
        lines.append(Line(heading, answer, names.get(capability, []), found[0].severity if found else None))
    rows = f"inserts {patch.inserts}, overrides {patch.overrides}, disables {patch.deletes}"
    return [
        *lines,
        Line("Patch rows", rows if patch.present else "no patch", [], "review" if patch.overrides else None),
        Line("Services", "" if permissions.inject else "none", permissions.inject, None),
        Line("Dependencies", "" if permissions.dependencies else "none", permissions.dependencies, None),
    ]


def groups(report: Report) -> list[Group]:
    grouped: dict[tuple[Capability, Severity], list[Finding]] = {}
    for finding in report.findings:
        grouped.setdefault((finding.capability, finding.severity), []).append(finding)
    return [Group(*key, _varied(findings)) for key, findings in grouped.items()]


def _varied(findings: list[Finding]) -> list[Finding]:
    repeats: dict[tuple[bool, str], int] = {}
    ranked: list[tuple[bool, int, int, Finding]] = []
    for finding in findings:
        kind = (is_test(finding.file), finding.detail)
        repeats[kind] = repeats.get(kind, 0) + 1
        ranked.append((kind[0], repeats[kind], len(ranked), finding))
    return [finding for *_, finding in sorted(ranked)]


def by_detail(findings: list[Finding]) -> dict[str, list[Finding]]:
    kinds: dict[str, list[Finding]] = {}
    for finding in findings:
        kinds.setdefault(finding.detail, []).append(finding)
    return kinds
