"""T2: the profile lists the plugin."""

from collections.abc import Sequence

import msgspec

from sixgate.gates.causes import problem
from sixgate.gates.record import Problem
from sixgate.gates.t1_install import key_line
from sixgate.plugin.package import Package
from sixgate.sandbox.runner import Outcome


class _Dependency(msgspec.Struct):
    version: str = ""


class _Project(msgspec.Struct):
    dependencies: dict[str, _Dependency] = {}


def judge(outcome: Outcome, packages: Sequence[Package]) -> tuple[Problem | None, str]:
    try:
        projects = msgspec.json.decode(outcome.stdout, type=list[_Project])
    except msgspec.DecodeError:
        return problem(
            "not-listed", f"`dsh plugin list` failed: {key_line(outcome.log + outcome.stdout)}"
        ), outcome.log
    listed = {name: entry.version for project in projects for name, entry in project.dependencies.items()}
    log = "".join(f"{name} {version}\n" for name, version in listed.items()) + outcome.log
    missing = [package.name for package in packages if package.name not in listed]
    return problem("not-listed", f"`dsh plugin list` does not show {missing[0]}.") if missing else None, log
