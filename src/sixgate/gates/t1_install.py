"""T1: `dsh plugin add`, and why it failed."""

import re
from collections.abc import Sequence

from sixgate.errors import TroubleError
from sixgate.gates.causes import problem
from sixgate.gates.job import Options
from sixgate.gates.places import in_manifest, place
from sixgate.gates.record import Location, Problem
from sixgate.gates.t0_static import patch_problem
from sixgate.gates.version_gate import refusal_in
from sixgate.host.profile import INSTALL_S, MODULES, Profile
from sixgate.plugin.package import Package
from sixgate.plugin.patch import parse_patch
from sixgate.sandbox.runner import Outcome
from sixgate.syntax.yaml import YamlError

_INVALID = re.compile(r"Cannot validate installed package (\S+): (.*)")
_PNPM_ERROR = re.compile(r"^\W{0,3}(ERR_\w+|E[A-Z_]{3,})\b\W+(.*)", re.MULTILINE)
_NETWORK = (
    r"META_FETCH_FAIL|FETCH_(40[1378]|429|5\d\d)|TARBALL_INTEGRITY|BAD_TARBALL_SIZE|BROKEN_METADATA|"
    r"ECONN|ENOTFOUND|EAI_AGAIN|TIMEDOUT|TIMEOUT|UNREACH|CERT|SOCKET|fetch failed|Could not resolve host"
)
_PNPM_CAUSES = {
    r"FETCH_404|NO_MATCHING_VERSION|NO_VERSIONS": "dependency-not-published",
    r"WORKSPACE_PKG_NOT_FOUND|CATALOG|SPEC_NOT_SUPPORTED.*(catalog|workspace):": "workspace-dependency",
    r"LINKED_PKG_DIR_NOT_FOUND|^ENOENT": "dependency-missing",
    r"IGNORED_BUILDS": "install-script",
    r"GIT_DEP_PREPARE_NOT_ALLOWED|PREPARE_PACKAGE": "git-prepare",
    r"UNSUPPORTED_PLATFORM": "other-platform",
    _NETWORK: "registry-unreachable",
}
_INSTALL_SCRIPTS = ("preinstall", "install", "postinstall")
_SCRIPT_NEEDS_NETWORK = re.compile(r"ENOTFOUND|EAI_AGAIN|ENETUNREACH|Could not resolve host|fetch failed")


async def install(
    profile: Profile, packages: Sequence[Package], options: Options, dsh: str
) -> tuple[Problem | None, str]:
    """The problem, if any, and the log. No plugin code runs."""
    if options.ignore_version_gate:
        for package in packages:
            # A host without the gate has no such command, and needs none.
            await profile.waive_version(f"{package.name}@{package.manifest.string('version')}", dsh)
    flags = ["--ignore-scripts"] if options.allow_scripts else []
    outcome = await profile.add([*flags, *(package.request for package in packages)])
    if not outcome.ok:
        found = explain(outcome, packages)
        if found.cause == "git-prepare" and len(packages) == 1:
            # Allowing the build would not help a plugin whose version the host rejects, so say that first.
            packed = explain(await profile.add(["--ignore-scripts", packages[0].archive]), packages)
            if packed.cause == "host-rejects-version":
                found = problem(packed.cause, f"{packed.reason} Also, {found.reason}", packed.location)
        return found, outcome.log
    return next(filter(None, (_incomplete(profile, package) for package in packages)), None), outcome.log


async def run_scripts(profile: Profile) -> tuple[Problem | None, str]:
    outcome = await profile.run_install_scripts()
    if outcome.ok:
        return None, outcome.log
    if _SCRIPT_NEEDS_NETWORK.search(outcome.log):
        reason = "An install script needs the network, and scripts run offline."
        return problem("needs-network", reason, fix="Ship what the script downloads."), outcome.log
    said = outcome.breach or (f"more than {INSTALL_S} s" if outcome.timed_out else None)
    lines = [line for line in outcome.log.splitlines() if line.strip() and not line.startswith("dsh: ")]
    reason = (
        f"An install script took {said}." if said else f"An install script failed: {' '.join(lines[-4:])}"
    )
    return problem("install-script-failed", reason), outcome.log


def explain(outcome: Outcome, packages: Sequence[Package]) -> Problem:
    if outcome.timed_out:
        # No plugin code ran, so only the downloads can have been slow.
        return problem("registry-unreachable", f"The install did not finish within {INSTALL_S} s.")
    if outcome.breach:
        return problem("install-failed", f"The install took {outcome.breach}.")
    if refusal := refusal_in(outcome.log, packages):
        return refusal
    if invalid := _INVALID.search(outcome.log):
        return invalid_bundle(next((p for p in packages if p.name == invalid[1]), packages[0]), invalid[2])
    error = _PNPM_ERROR.search(outcome.log)
    line = f"{error[1]}: {error[2]}" if error else key_line(outcome.log)
    if (
        re.search(r"ENOSPC|EDQUOT|SQLITE_(FULL|BUSY)|database (is locked|or disk is full)", line)
        or outcome.status > 128
    ):
        raise TroubleError(f"This machine could not finish the install: {line}")
    cause = next(
        (cause for pattern, cause in _PNPM_CAUSES.items() if re.search(pattern, line)), "install-failed"
    )
    if cause == "install-script":
        line = f"pnpm blocks install scripts until a user approves them, and the install fails. {line}"
    elif cause == "git-prepare":
        line = "pnpm blocks the build that an install from git needs: " + re.sub(r": .*: ", ": ", line)
    return problem(cause, line, _culprit(packages, cause, line))


def invalid_bundle(package: Package, said: str) -> Problem:
    """The host would not read the manifest or the patch, and `said` why."""
    if found := patch_problem(package):
        return found
    for file in package.manifest.patch_files:
        if file in said:
            position = re.search(r"\((\d{1,9}):(\d{1,9})\)", said)
            line = int(position[1]) if position else _refused_line(package, file)
            return problem("patch-invalid", said.removeprefix("Error: dsh: "), place(package, file, line))
    return problem("manifest-invalid" if "manifest" in said else "patch-invalid", said)


def key_line(log: str) -> str:
    lines = [line.strip() for line in log.splitlines() if line.strip()]
    errors = (
        line for line in lines if re.match(r"\w*Error\b|dsh: (?!initialized|warning|plugin command)", line)
    )
    return next(errors, lines[-1] if lines else "it printed nothing")


def _refused_line(package: Package, file: str) -> int | None:
    try:
        parse_patch("\n".join(package.lines(file)))
    except YamlError as error:
        return error.line
    return None


def _culprit(packages: Sequence[Package], cause: str, line: str) -> Location | None:
    scripts = {"install-script": _INSTALL_SCRIPTS, "git-prepare": ("prepare", "prepack")}.get(cause, ())
    words = set(re.findall(r"(?:@[\w.-]+/)?[\w.-]+", re.sub("%2f", "/", line, flags=re.IGNORECASE)))
    for package in packages:
        for script in scripts:
            if package.manifest.string("scripts", script):
                return in_manifest(package, "scripts", script)
        for name in package.manifest.table("dependencies"):
            if name in words and cause != "registry-unreachable":
                return in_manifest(package, "dependencies", name)
    return None


def _incomplete(profile: Profile, package: Package) -> Problem | None:
    """pnpm succeeds on a `link:` that leads nowhere."""
    modules = profile.outside(MODULES)
    for name, wanted in package.manifest.table("dependencies").items():
        places = modules / package.name / "node_modules" / name, modules / name
        there = any(path.resolve().is_relative_to(modules) and path.is_dir() for path in places)
        if not there and name not in package.manifest.table("optionalDependencies"):
            reason = f"The dependency {name} ({wanted}) is not there after the install."
            return problem("dependency-missing", reason, in_manifest(package, "dependencies", name))
    return None
