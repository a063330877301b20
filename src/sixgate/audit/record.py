"""The audit's report. `msgspec.json.encode` gives its JSON form."""

from typing import Literal, get_args

from msgspec import Struct

Severity = Literal["info", "notice", "review"]
SEVERITIES: tuple[Severity, ...] = get_args(Severity)
Capability = Literal[
    "credential-access",
    "dynamic-exec",
    "patch-override",
    "env-access",
    "subprocess",
    "network",
    "fs-write",
    "manifest",
    "unresolved",
    "fs-read",
]
CAPABILITIES: tuple[Capability, ...] = get_args(Capability)
# `env-access` rises to review for a secret or for the whole environment.
USUAL_SEVERITY: dict[Capability, Severity] = {
    **dict.fromkeys(CAPABILITIES, "notice"),
    "fs-read": "info",
    "env-access": "info",
    "credential-access": "review",
    "dynamic-exec": "review",
    "patch-override": "review",
}


class Record(Struct, frozen=True, rename="camel"):
    pass


class Finding(Record, frozen=True):
    capability: Capability
    severity: Severity
    file: str
    line: int
    evidence: str
    detail: str


class Gap(Record, frozen=True):
    """Something that was skipped, or was not understood. It is an `unresolved` finding too."""

    file: str
    reason: str


class Target(Record, frozen=True):
    dir: str
    name: str | None
    version: str | None
    files_scanned: int
    truncated: bool
    not_analysed: list[Gap]


class PatchCounts(Record, frozen=True):
    present: bool
    inserts: int
    overrides: int
    deletes: int
    """The overrides that disable their row."""


class Permissions(Record, frozen=True):
    fs_read: bool
    fs_write: bool
    subprocess: bool
    network: bool
    hosts: list[str]
    env_vars: list[str]
    sensitive_env_vars: list[str]
    whole_environment: bool
    credential_paths: list[str]
    dynamic_exec: bool
    inject: list[str]
    dependencies: list[str]
    patch: PatchCounts


class Change(Record, frozen=True):
    kind: Literal[
        "capability",
        "host",
        "variable",
        "credential-path",
        "service",
        "dependency",
        "patch-row",
        "install-script",
    ]
    name: str
    severity: Severity


class Comparison(Record, frozen=True):
    older: Target
    older_risk: Severity
    gained: list[Change]
    lost: list[Change]


class Report(Record, frozen=True):
    target: Target
    permissions: Permissions
    findings: list[Finding]
    risk: Severity
    summary: str
    writes_performed: bool = False
    against: Comparison | None = None
    schema_version: int = 1


def reaches(severity: Severity, threshold: Severity) -> bool:
    return SEVERITIES.index(severity) >= SEVERITIES.index(threshold)
