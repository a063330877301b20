"""What a version gains or loses against an older one."""

from msgspec.structs import replace

from sixgate.audit.record import SEVERITIES, USUAL_SEVERITY, Change, Comparison, Report
from sixgate.audit.scripts import HOOKS


def _holdings(report: Report) -> set[Change]:
    permissions, findings = report.permissions, report.findings
    secrets = set(permissions.sensitive_env_vars)
    return {
        *(Change("capability", f.capability, USUAL_SEVERITY[f.capability]) for f in findings),
        *([Change("capability", "whole environment", "review")] if permissions.whole_environment else []),
        *(Change("host", host, "notice") for host in permissions.hosts),
        *(Change("variable", name, "review" if name in secrets else "info") for name in permissions.env_vars),
        *(Change("credential-path", path, "review") for path in permissions.credential_paths),
        *(Change("service", name, "info") for name in permissions.inject),
        *(Change("dependency", name, "notice") for name in permissions.dependencies),
        *(Change("patch-row", f.detail, "review") for f in findings if f.capability == "patch-override"),
        *(Change("install-script", f.evidence, "notice") for f in findings if f.detail in HOOKS.values()),
    }


def _ordered(changes: set[Change]) -> list[Change]:
    return sorted(changes, key=lambda change: (-SEVERITIES.index(change.severity), change.kind, change.name))


def compared(report: Report, older: Report) -> Report:
    now, before = _holdings(report), _holdings(older)
    return replace(
        report, against=Comparison(older.target, older.risk, _ordered(now - before), _ordered(before - now))
    )
