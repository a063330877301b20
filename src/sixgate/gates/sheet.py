"""What a test has found so far."""

import time
from dataclasses import dataclass, field

from sixgate.gates.causes import is_failure
from sixgate.gates.record import GATES, Call, Check, Gate, Problem, Stage
from sixgate.gates.tidy import tidy_log, tidy_reason
from sixgate.gates.watcher import Watcher
from sixgate.plugin.package import Package

_KEPT_WARNINGS = 50


@dataclass
class Sheet:
    watcher: Watcher
    packages: list[Package] = field(default_factory=list)
    fingerprint: str | None = None
    stages: dict[Gate, Stage] = field(default_factory=dict)
    checks: dict[str, Check] = field(default_factory=dict)
    calls: list[Call] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    _began: dict[str, float] = field(default_factory=dict)

    @property
    def open_gate(self) -> Gate | None:
        return next((gate for gate in GATES if gate not in self.stages), None)

    def begin(self, step: str) -> None:
        if step not in self._began:
            self._began[step] = time.monotonic()
            self.watcher.began(step)

    def end(self, gate: Gate, found: Problem | None, log: str = "", tool: str | None = None) -> bool:
        """Record a gate's result, and return whether it passed."""
        passed = True if found is None else False if is_failure(found) else None
        stage = Stage(passed=passed, ms=self._ms(gate), tool=tool, problem=found, log=tidy_log(log))
        self.stages[gate] = stage
        self.watcher.ended(gate, stage)
        return found is None

    def end_check(self, name: str, check: Check, log: str = "") -> None:
        reason, log = tidy_reason(check.reason), tidy_log(log) if check.passed is not True else ""
        self.checks[name] = Check(
            passed=check.passed,
            reason=reason,
            fix=check.fix,
            location=check.location,
            ms=self._ms(name),
            log=log,
        )
        self.watcher.ended(name, self.checks[name])

    def warn(self, *warnings: str) -> None:
        self.warnings = list(dict.fromkeys([*self.warnings, *map(tidy_reason, warnings)]))[:_KEPT_WARNINGS]

    def _ms(self, step: str) -> int:
        now = time.monotonic()
        return round((now - self._began.get(step, now)) * 1000)
