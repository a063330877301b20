from itertools import product
from pathlib import Path

from sixgate.gates.causes import CAUSES, is_failure, problem
from sixgate.gates.record import GATES, Stage
from sixgate.gates.verdict import decide

CAUSE_OF = {False: "private", None: "trouble"}


def test_every_combination_of_gates_follows_the_rule():
    for results in product([True, False, None], repeat=6):
        stages = {
            gate: Stage(passed=passed, problem=None if passed else problem(CAUSE_OF[passed], gate))
            for gate, passed in zip(GATES, results, strict=True)
        }
        verdict, found = decide(stages)
        if False in results:
            assert (verdict, found.reason) == ("fail", GATES[5 - results[::-1].index(False)])
        elif None in results[:5]:
            assert (verdict, found.reason) == ("untested", GATES[results.index(None)])
        else:
            assert (verdict, found) == ("pass", stages["T5"].problem)


def test_every_failure_has_a_code_and_a_fix_and_every_cause_is_in_the_manual():
    manual = (Path(__file__).parents[2] / "docs/gates.md").read_text()
    for cause in CAUSES:
        found = problem(cause, "")
        assert (found.code and found.fix) or not is_failure(found)
        assert f"`{cause}`" in manual
        assert (found.fix or "") in manual
