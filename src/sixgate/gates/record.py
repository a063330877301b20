"""The report of one test: what is printed as JSON, and what is saved."""

from typing import Any, Literal, get_args

from msgspec import Struct, field

FORMAT_VERSION = 1

Gate = Literal["T0", "T1", "T2", "T3", "T4", "T5"]
Verdict = Literal["pass", "fail", "untested"]
Whose = Literal["author", "author or DSH", "nobody"]
Code = Literal[
    "VERSION_GATE",
    "NPM_404",
    "ENV_MISMATCH",
    "SILENT_FAIL",
    "SLOT_CONFLICT",
    "ESM_DEFECT",
    "NO_TOOL",
    "T5_ERROR",
    "T5_TIMEOUT",
]

GATES: tuple[Gate, ...] = get_args(Gate)
GATE_NAMES: dict[Gate, str] = dict(
    zip(GATES, ["Static", "Install", "Listed", "Mounted", "Boot", "Tool call"], strict=True)
)


class Location(Struct, frozen=True):
    """A place in the plugin's package."""

    file: str
    line: int | None = None
    column: int | None = None
    source: str | None = None
    """The text of that line."""


class Problem(Struct, frozen=True, kw_only=True):
    """Why a gate or a check failed, or could not run."""

    code: Code | None
    cause: str
    reason: str
    fix: str | None
    whose: Whose
    location: Location | None = None


class Stage(Struct, frozen=True, kw_only=True):
    """A gate's result. `pass` is null for untested; without a problem, an earlier gate stopped the run."""

    passed: bool | None = field(name="pass", default=None)
    ms: int = 0
    tool: str | None = None
    """T5 only: the first tool that failed, or else the first that was called."""
    problem: Problem | None = None
    log: str = ""


class Check(Struct, frozen=True, kw_only=True):
    """A result beyond the six gates."""

    passed: bool | None = field(name="pass")
    reason: str
    fix: str | None = None
    location: Location | None = None
    ms: int = 0
    log: str = ""


class Call(Struct, frozen=True, kw_only=True):
    tool: str
    arguments: Any
    outcome: Literal["ok", "error", "timeout", "untested"]
    ms: int = 0
    detail: str | None = None


class Environment(Struct, frozen=True, kw_only=True):
    sixgate: str
    dsh_build: str
    node: str | None
    pnpm: str | None
    platform: str
    package_digest: str | None
    fingerprint: str | None
    """Equal for two runs of the same packages, host, options and sixgate."""
    sandbox: dict[str, str]
    """Each bound that was enforced, and how. Empty where no sandbox ran."""


class Report(Struct, frozen=True, kw_only=True):
    format_version: int = FORMAT_VERSION
    plugin: str
    version: str | None
    dsh_version: str
    tested_at: str
    stages: dict[Gate, Stage]
    verdict: Verdict
    failure_code: Code | None
    evidence: str | None = None
    """The path of the saved report."""
    cause: str | None
    reason: str
    fix: str | None
    whose: Whose | None
    location: Location | None
    input: str
    """What was asked for, with paths made absolute and `--with` plugins appended."""
    warnings: list[str]
    deviations: list[str]
    calls: list[Call]
    checks: dict[str, Check]
    environment: Environment

    @property
    def failed_checks(self) -> dict[str, Check]:
        return {name: check for name, check in self.checks.items() if check.passed is False}

    @property
    def exit_status(self) -> int:
        return 1 if self.failed_checks else {"pass": 0, "fail": 1, "untested": 3}[self.verdict]
