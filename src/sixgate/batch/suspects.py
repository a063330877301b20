"""Results that the other tests of a batch may have caused."""

import re

from sixgate.gates.record import Gate, Report, Stage
from sixgate.host.machine import DOWNLOAD_MS

SLOW_CHECK_MS = 10_000
"""A check that took this long and did not pass may have run out of time."""
_BEFORE_BOOT = ("T0", "T1", "T2", "T3")
_OUT_OF_TIME = frozenset({"boot-hang", "host-blocked", "tool-timeout", "starved"})
_TOO_MANY_REQUESTS = re.compile(r"(?<!\d)429(?!\d)")


def is_suspect(report: Report) -> bool:
    slow = any(not check.passed and check.ms >= SLOW_CHECK_MS for check in report.checks.values())
    return slow or any(_sensitive_to_load(gate, stage) for gate, stage in report.stages.items())


def _sensitive_to_load(gate: Gate, stage: Stage) -> bool:
    if not stage.problem:
        return False
    if stage.problem.cause in _OUT_OF_TIME:
        return True
    # Tests also share the network, and the registry's patience.
    throttled = stage.passed is None and _TOO_MANY_REQUESTS.search(stage.problem.reason)
    return gate in _BEFORE_BOOT and (stage.ms >= DOWNLOAD_MS or bool(throttled))
