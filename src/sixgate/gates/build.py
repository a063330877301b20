"""`--build`: run a plugin's own build on a copy of its source, offline in the sandbox."""

import json
import re
import shutil
from contextlib import suppress
from pathlib import Path

import anyio.to_thread

from sixgate.gates.causes import problem
from sixgate.gates.record import Problem
from sixgate.gates.t1_install import key_line
from sixgate.host.machine import Machine
from sixgate.plugin.manifest import BUILD_HOOKS, Manifest, ManifestError, read_manifest
from sixgate.plugin.workspace import DEPENDENCY_FIELDS, Workspace
from sixgate.sandbox.runner import Outcome
from sixgate.sandbox.walls import SCRATCH

BUILD_S = 600
_NOT_COPIED = shutil.ignore_patterns("node_modules", ".git", ".env", ".env.*", ".npmrc", ".venv")
_UNAVAILABLE = re.compile(
    r"No matching version found for (@?[^@\s]+)@|^(\S+) is not in the npm registry", re.MULTILINE
)
_ENVIRONMENT = {
    "CI": "true",
    # Scripts call `pnpm run`, which would try to install, or to fetch the pnpm that the project pins.
    "pnpm_config_verify_deps_before_run": "false",
    "pnpm_config_pm_on_fail": "ignore",
}


class BuildError(Exception):
    def __init__(self, reason: str, log: str = "") -> None:
        super().__init__(reason)
        self.problem: Problem = problem("build-failed", reason)
        self.log = log


async def build(machine: Machine, scratch: Path, folder: Path, workspace: Workspace | None) -> Path:
    """The built copy of `folder`, or `folder` if there is nothing to build."""
    try:
        manifest = read_manifest(folder)
    except ManifestError:
        return folder
    script = next((name for name in ("build", *BUILD_HOOKS) if manifest.string("scripts", name)), None)
    if not script:
        return folder
    root = workspace.root if workspace else folder
    source = Path("source", folder.relative_to(root))
    absent = await _install_tools(machine, scratch, _tools(folder, manifest, workspace))
    await anyio.to_thread.run_sync(_copy_source, root, scratch / "source")
    # Scripts name files as node_modules/…, also in a workspace's member.
    modules = scratch / source / "node_modules"
    if root != folder:
        modules.symlink_to(f"{SCRATCH}/source/node_modules")
    without = f" (the registry lacks {', '.join(absent[:3])})" if absent else ""
    walls = machine.offline(scratch, f"{SCRATCH}/{source}", _ENVIRONMENT, {})
    _require(
        await machine.sandbox.run(["npm", "run", script], walls, seconds=BUILD_S),
        f"`npm run {script}` failed{without}",
    )
    built = scratch / source
    if built.resolve() != built or (built / "package.json").is_symlink():
        raise BuildError("The build replaced its own folder or package.json with a link.")
    return built


async def _install_tools(machine: Machine, scratch: Path, wanted: dict[str, str]) -> list[str]:
    """Returns those that the registry lacks, often types of an older DSH: the build may not need them."""
    # Online, pnpm sees only a list of packages. The project's own settings and hooks could run code.
    tools = dict(wanted)
    project = scratch / "source"
    for folder in project, scratch / "home":
        folder.mkdir(parents=True)
    (project / "pnpm-workspace.yaml").write_text(
        "nodeLinker: hoisted\nautoInstallPeers: false\nlockfile: false\n"
    )
    while True:
        (project / "package.json").write_text(json.dumps({"dependencies": tools}))
        with machine.online(machine.offline(scratch, f"{SCRATCH}/source", {}, {})) as walls:
            outcome = await machine.sandbox.run(
                ["pnpm", "install", "--ignore-scripts"], walls, seconds=BUILD_S
            )
        absent = _UNAVAILABLE.search(outcome.log)
        name = absent and (absent[1] or absent[2])
        if outcome.ok or name not in tools:
            break
        del tools[str(name)]
    _require(outcome, "The build's dependencies could not be installed")
    for own in "package.json", "pnpm-workspace.yaml":
        (project / own).unlink()
    return [f"{name}@{rule}" for name, rule in wanted.items() if name not in tools]


def _copy_source(root: Path, target: Path) -> None:
    # Sockets and unreadable files are reported at the end, and no build needs them.
    with suppress(shutil.Error):
        shutil.copytree(root, target, symlinks=True, ignore=_NOT_COPIED, dirs_exist_ok=True)


def _tools(folder: Path, manifest: Manifest, workspace: Workspace | None) -> dict[str, str]:
    top = workspace.members.get(workspace.root) if workspace else None
    fields = [field for field in DEPENDENCY_FIELDS if field != "peerDependencies"]
    wanted = {
        name: rule
        for source in filter(None, [top, manifest])
        for field in fields
        for name, rule in source.table(field).items()
    }
    resolved = {
        name: workspace.resolve(folder, name, rule) if workspace else rule for name, rule in wanted.items()
    }
    return {
        name: rule for name, rule in resolved.items() if rule.startswith("npm:") or not set(rule) & set(":/")
    }


def _require(outcome: Outcome, what: str) -> None:
    if not outcome.ok:
        errors = [
            line.strip()
            for line in outcome.log.splitlines()
            if "error" in line.lower() or "not found" in line
        ]
        said = outcome.breach or (
            f"more than {BUILD_S} s" if outcome.timed_out else next(iter(errors), key_line(outcome.log))
        )
        raise BuildError(f"{what}: {said}", outcome.log)
