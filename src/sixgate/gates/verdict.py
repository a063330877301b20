"""From the gates' results to one verdict."""

from collections.abc import Mapping

from sixgate.gates.record import GATES, Gate, Problem, Stage, Verdict


def decide(stages: Mapping[Gate, Stage]) -> tuple[Verdict, Problem | None]:
    """The verdict, and the problem that explains it."""
    if failed := [stages[gate] for gate in GATES if stages[gate].passed is False]:
        # The last one stopped the run; a T0 failure alone stops nothing.
        return "fail", failed[-1].problem
    if untested := [stages[gate] for gate in GATES[:-1] if stages[gate].passed is None]:
        return "untested", next((stage.problem for stage in untested if stage.problem), None)
    return "pass", stages["T5"].problem
