"""`--build`: run a plugin's own build on a copy of its source, offline in the sandbox."""

import json
import shutil
from contextlib import suppress
from pathlib import Path

import anyio.to_thread

from sixgate.gates.causes import problem
from sixgate.gates.record import Problem
from sixgate.gates.t1_install import key_line
from sixgate.host.machine import ENVIRONMENT, Machine
from sixgate.plugin.manifest import BUILD_HOOKS, Manifest, ManifestError, read_manifest
from sixgate.plugin.workspace import DEPENDENCY_FIELDS, Workspace
from sixgate.sandbox.runner import Outcome
from sixgate.sandbox.walls import SCRATCH

BUILD_S = 600
_NOT_COPIED = shutil.ignore_patterns("node_modules", ".git", ".env", ".env.*", ".npmrc", ".venv")
_ENVIRONMENT = {
    "PATH": f"{SCRATCH}/node_modules/.bin:{ENVIRONMENT['PATH']}",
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
    (scratch / "home").mkdir(parents=True)
    # Online, pnpm sees only a list of packages. The project's own pnpm settings and hooks could run code.
    # As optional ones, those that cannot be had (often DSH's own types) do not stop the rest.
    (scratch / "package.json").write_text(
        json.dumps({"optionalDependencies": _tools(folder, manifest, workspace)})
    )
    (scratch / "pnpm-workspace.yaml").write_text("nodeLinker: hoisted\nautoInstallPeers: false\n")
    with machine.online(machine.offline(scratch, SCRATCH, {}, {})) as walls:
        fetched = await machine.sandbox.run(["pnpm", "install", "--ignore-scripts"], walls, seconds=BUILD_S)
    _require(fetched, "The build's dependencies could not be installed")

    root = workspace.root if workspace else folder
    source = Path("source", folder.relative_to(root))
    with suppress(shutil.Error):
        await anyio.to_thread.run_sync(
            lambda: shutil.copytree(root, scratch / "source", symlinks=True, ignore=_NOT_COPIED)
        )
    walls = machine.offline(scratch, f"{SCRATCH}/{source}", _ENVIRONMENT, {})
    _require(
        await machine.sandbox.run(["npm", "run", script], walls, seconds=BUILD_S),
        f"`npm run {script}` failed",
    )
    built = scratch / source
    if built.resolve() != built or (built / "package.json").is_symlink():
        raise BuildError("The build replaced its own folder or package.json with a link.")
    return built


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
