"""T3: the plugin's patch changes the profile's tree, and takes no id twice."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from sixgate.gates.causes import problem
from sixgate.gates.places import of_row, place
from sixgate.gates.record import Problem
from sixgate.gates.t0_static import patch_problem
from sixgate.gates.t1_install import invalid_bundle, key_line
from sixgate.gates.version_gate import refusal_in
from sixgate.host.dump import DumpedRow, read_dump
from sixgate.plugin.package import Package
from sixgate.sandbox.runner import Outcome
from sixgate.syntax.yaml import YamlError


@dataclass(frozen=True)
class Mount:
    problem: Problem | None
    log: str
    added: list[DumpedRow] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def judge(outcome: Outcome, packages: Sequence[Package], before: Sequence[DumpedRow]) -> Mount:
    if not outcome.ok:
        return Mount(invalid_bundle(packages[0], key_line(outcome.log)), outcome.log)
    names = {package.name for package in packages}
    try:
        rows = read_dump(outcome.stdout, names.__contains__)
    except YamlError as error:
        return Mount(problem("patch-invalid", f"The patched tree cannot be read: {error}."), outcome.log)
    added = _added(rows, names, before)
    changed = [row for row in rows if row.id == row.top and row not in added]
    log = "".join(f"adds {row.id}: {row.name} ({row.state})\n" for row in added)
    log += "".join(f"changes {row.id} of {row.bundle}\n" for row in changed)
    found = _taken_twice(added, before, packages)
    for package in packages:
        found = found or _without_effect(package, rows, outcome.log)
    warnings = [
        f"DSH ignores a part of the patch: {said}."
        for name in names
        for said in _complaints(name, outcome.log)
    ]
    return Mount(found, log + outcome.log, added, [] if found else warnings)


def _added(rows: Sequence[DumpedRow], names: set[str], before: Sequence[DumpedRow]) -> list[DumpedRow]:
    """The plugin's own rows, and those that it put into somebody else's group."""
    earlier = Counter((row.top, row.id) for row in before)
    added = []
    for row in rows:
        if row.bundle not in names and earlier[row.top, row.id]:
            earlier[row.top, row.id] -= 1
        else:
            added.append(row)
    return added


def _taken_twice(
    added: Sequence[DumpedRow], before: Sequence[DumpedRow], packages: Sequence[Package]
) -> Problem | None:
    owners = {row.id: row.bundle for row in before}
    for row in added:
        if row.id and row.id in owners:
            by = "an earlier row of the same patch" if owners[row.id] == row.bundle else owners[row.id]
            reason = f'{row.bundle} inserts a row with the id "{row.id}", which {by} has already.'
            return problem("duplicate-id", reason, of_row(packages, row.id))
        owners[row.id] = row.bundle
    return None


def _complaints(name: str, log: str) -> list[str]:
    return re.findall(rf"^dsh: \[{re.escape(name)}\] (.*)", log, re.MULTILINE)


def _without_effect(package: Package, rows: Sequence[DumpedRow], log: str) -> Problem | None:
    own = [row for row in rows if row.bundle == package.name]
    if any(row.state != "disabled" for row in own) or any(package.name in row.patched_by for row in rows):
        return None
    if found := patch_problem(package) or refusal_in(log, [package]):
        return found
    if own:
        reason = f"Every row of {package.name} is disabled: {', '.join(str(row.id) for row in own)}."
        return problem("rows-disabled", reason, of_row([package], own[0].id))
    file = package.manifest.patch_files[0]
    if complaints := _complaints(package.name, log):
        target = re.search(r'"(.*?)"', complaints[0])
        where = of_row([package], target[1] if target else None) or place(package, file)
        return problem("patch-misses", f"{file} has no effect. DSH says: {complaints[0]}.", where)
    return problem("nothing-mounted", f"{file} adds no row and changes none.", place(package, file))
