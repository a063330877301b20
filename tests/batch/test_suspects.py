import pytest
from msgspec.structs import replace

from sixgate.batch.suspects import is_suspect
from sixgate.gates.causes import is_failure, problem
from sixgate.gates.record import Stage
from tests.report.results.samples import passing


@pytest.mark.parametrize(
    ("gate", "cause", "reason", "seconds", "suspect"),
    [
        ("T0", "trouble", "npm did not finish within 900 s.", 900, True),
        ("T1", "registry-unreachable", "The install did not finish within 180 s.", 180, True),
        ("T1", "install-script-failed", "An install script took more than 180 s.", 181, True),
        ("T1", "registry-unreachable", "ERR_PNPM_FETCH_429: Too Many Requests", 2, True),
        ("T4", "boot-hang", "DSH was not ready within 30 s.", 33, True),
        ("T1", "registry-unreachable", "ECONNREFUSED on port 44291", 2, False),
        ("T1", "dependency-not-published", "No version 1.0.429", 2, False),
        ("T5", "tool-error", "The last of many tools threw.", 60, False),
        ("T5", "needs-network", "The tool says 429.", 1, False),
    ],
)
def test_only_what_load_can_cause_is_tested_again(gate, cause, reason, seconds, suspect):
    found, report = problem(cause, reason), passing()
    stage = Stage(passed=False if is_failure(found) else None, ms=seconds * 1000, problem=found)
    assert is_suspect(replace(report, stages=report.stages | {gate: stage})) is suspect
