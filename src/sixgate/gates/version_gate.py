"""The host's refusal of a plugin's DSH range, wherever it is printed."""

import re
from collections.abc import Sequence

from sixgate.gates.causes import problem
from sixgate.gates.places import in_manifest
from sixgate.gates.record import Problem
from sixgate.plugin.package import Package

_REFUSAL = re.compile(r"(Plugin (\S+)@\S+ is incompatible with dsh \S+): requirements (\{.*?\})")
_REQUIREMENT = re.compile(r'"([^"]+)":"([^"]*)"')


def refusal_in(log: str, packages: Sequence[Package]) -> Problem | None:
    refusal = _REFUSAL.search(log)
    requirements = _REQUIREMENT.findall(refusal[3]) if refusal else []
    if not refusal or not requirements:
        return None
    # Plugins tend to give a dozen peers one range.
    by_range: dict[str, list[str]] = {}
    for name, wanted in requirements:
        by_range.setdefault(wanted, []).append(name)
    said = "; ".join(f'"{wanted}" in {", ".join(names)}' for wanted, names in by_range.items())
    first = requirements[0][0]
    keys = ("engines", "dsh") if first == "engines.dsh" else ("peerDependencies", first)
    where = next((in_manifest(package, *keys) for package in packages if package.name == refusal[2]), None)
    return problem("host-rejects-version", f"{refusal[1]}: it requires {said}.", where)
