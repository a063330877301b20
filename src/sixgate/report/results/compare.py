"""What changed between two sets of results."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal, get_args

from msgspec import Struct

from sixgate.gates.record import GATES, Report, Verdict
from sixgate.report.results import reading
from sixgate.report.results.tally import version_order

Kind = Literal["regressed", "fixed", "untested", "new", "gone", "still failing", "still passing"]
KINDS: tuple[Kind, ...] = get_args(Kind)


class Side(Struct, frozen=True, kw_only=True):
    """As much of a report as a comparison needs."""

    plugin: str
    version: str | None
    input: str
    dsh_version: str
    dsh_build: str
    tested_at: str
    outcome: Verdict
    status: str
    reason: str
    fix: str | None
    passed: tuple[str, ...]
    failed: tuple[str, ...]


class Change(Struct, frozen=True):
    change: Kind
    plugin: str
    old: Side | None
    new: Side | None


def side_of(report: Report) -> Side:
    steps = {step: result.passed for step, result in reading.steps(report).items()}
    if (t5 := report.stages.get("T5")) and t5.problem and t5.problem.code == "NO_TOOL":
        steps["T5"] = True
    lead = None if reading.outcome(report) == "pass" else reading.findings(report)[0]
    return Side(
        plugin=report.plugin,
        version=report.version,
        input=report.input,
        dsh_version=report.dsh_version,
        dsh_build=report.environment.dsh_build,
        tested_at=report.tested_at,
        outcome=reading.outcome(report),
        status=reading.status(report),
        reason=lead.reason if lead else report.reason,
        fix=lead.fix if lead else None,
        passed=tuple(step for step, passed in steps.items() if passed),
        failed=tuple(step for step, passed in steps.items() if passed is False),
    )


def compare(new: Iterable[Side], old: Iterable[Side]) -> list[Change]:
    """One change for each new result, and for each old one whose plugin is gone; regressions first."""
    now, before = _by_input(new), _by_input(old)
    partners = {spec: spec for spec in now if spec in before} | _moved(now, before)
    changes = []
    for spec, sides in now.items():
        for side in sides:
            earlier = _closest(side, before[partners[spec]]) if spec in partners else None
            changes.append(Change(_kind(earlier, side) if earlier else "new", side.plugin, earlier, side))
    for spec in before.keys() - partners.values():
        changes += [Change("gone", side.plugin, side, None) for side in before[spec]]
    return sorted(changes, key=_order)


def _order(change: Change) -> tuple[int, str, list[tuple[str, str]]]:
    sides = [(side.input, side.dsh_build) for side in (change.new, change.old) if side]
    return KINDS.index(change.change), change.plugin, sides


def _by_input(sides: Iterable[Side]) -> dict[str, list[Side]]:
    """Of several runs of one input on one build, the last counts."""
    latest = {(side.input, side.dsh_build): side for side in sorted(sides, key=lambda side: side.tested_at)}
    grouped = defaultdict(list)
    for side in latest.values():
        grouped[side.input].append(side)
    return grouped


def _moved(now: dict[str, list[Side]], before: dict[str, list[Side]]) -> dict[str, str]:
    """Inputs that differ but hold the same plugin, such as two of its versions, where that is unambiguous."""
    new_names, old_names = _unmatched(now, before), _unmatched(before, now)
    return {
        specs[0]: old_names[name][0]
        for name, specs in new_names.items()
        if len(specs) == len(old_names.get(name, [])) == 1
    }


def _unmatched(
    ours: dict[str, list[Side]], theirs: dict[str, list[Side]]
) -> dict[tuple[str, str], list[str]]:
    names = defaultdict(list)
    for spec in ours.keys() - theirs.keys():
        names[ours[spec][0].plugin, spec.partition(" --with ")[2]].append(spec)
    return names


def _closest(side: Side, candidates: list[Side]) -> Side:
    """The result on the same DSH, or else on the newest."""
    return max(
        candidates,
        key=lambda old: (
            old.dsh_build == side.dsh_build,
            old.dsh_version == side.dsh_version,
            version_order(old.dsh_version),
        ),
    )


def _kind(old: Side, new: Side) -> Kind:
    if "untested" in (old.outcome, new.outcome):
        return "untested"
    if new.outcome == "pass":
        if old.outcome == "pass":
            return "still passing"
        return "fixed" if set(old.failed) <= set(new.passed) else "untested"
    # A plugin that fails T0 on both sides can still stop booting.
    if set(new.failed) & set(old.passed):
        return "regressed"
    if old.outcome == "fail":
        return "still failing"
    only_new_checks_fail = new.failed and set(new.failed).isdisjoint(GATES)
    return "untested" if only_new_checks_fail else "regressed"
