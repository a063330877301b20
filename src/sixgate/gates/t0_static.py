"""T0: what the packed plugin says about itself."""

import json
from collections.abc import Iterator

from sixgate.gates.causes import problem
from sixgate.gates.places import in_manifest, place
from sixgate.gates.record import Problem
from sixgate.plugin.package import Package
from sixgate.plugin.ranges import is_capped


def unreadable(package: Package) -> Problem | None:
    """A manifest with which no later gate can run."""
    if error := package.manifest_error:
        where = (
            place(package, "package.json", error.line, error.column) if package.has("package.json") else None
        )
        return problem(error.cause, str(error), where)
    for key in "name", "version":
        value = package.manifest.string(key)
        if not value or not value.isprintable():
            return problem("unnamed", f"package.json has no usable `{key}`.", in_manifest(package, key))
    return None


def patch_problem(package: Package) -> Problem | None:
    declared = package.manifest.get("dsh", "bundle", "patch")
    files = package.manifest.strings("dsh", "bundle", "patch")
    where = in_manifest(package, "dsh", "bundle", "patch")
    if not declared:
        return problem(
            "no-bundle", "package.json sets no dsh.bundle.patch, so DSH mounts nothing of it.", where
        )
    if files != (declared if isinstance(declared, list) else [declared]):
        return problem("no-bundle", "dsh.bundle.patch must be a path or a list of paths.", where)
    for file in package.manifest.patch_files:
        if not package.has(file):
            cause = "patch-not-packed" if file in package.left_out else "patch-missing"
            return problem(
                cause,
                f"dsh.bundle.patch names {file}, which is not in the package{other_case(package, file)}.",
                where,
            )
    return None


def other_case(package: Package, file: str) -> str:
    """A name that differs in case only works on its author's Windows or macOS, and nowhere else."""
    names = (path.relative_to(package.folder).as_posix() for path in package.folder.rglob("*"))
    return next((f" ({name} is; letter case counts)" for name in names if name.lower() == file.lower()), "")


def problems(package: Package) -> Iterator[Problem]:
    if found := patch_problem(package):
        yield found
    if package.manifest.get("private") is True:
        reason = 'package.json says "private": true, so it cannot be on the registry.'
        yield problem("private", reason, in_manifest(package, "private"))
    wanted = package.manifest.get("engines", "dsh")
    if wanted is not None and (not isinstance(wanted, str) or is_capped(wanted)):
        reason = f"engines.dsh is {json.dumps(wanted)}, which shuts out later releases of DSH."
        yield problem("engines-capped", reason, in_manifest(package, "engines", "dsh"))


def warnings(package: Package) -> Iterator[str]:
    if package.subfolder:
        yield f"The bare git URL installs no plugin. Users must add #path:/{package.subfolder} to it."
    manifest = package.manifest
    peers = manifest.table("peerDependencies").items()
    capped = [(name, wanted) for name, wanted in peers if _is_dsh(name) and is_capped(wanted)]
    if capped and manifest.get("engines", "dsh") is None:
        more = f" and {len(capped) - 1} more" if len(capped) > 1 else ""
        yield f"A capped peer range ({' '.join(capped[0])}{more}) makes later DSH releases refuse it."
    if own := [
        name for name in manifest.table("dependencies") if _is_dsh(name) or name == "@deepseek-ai/cordis"
    ]:
        yield f"A second copy of the host's {', '.join(own)} gets installed. Move it to peerDependencies."


def _is_dsh(name: str) -> bool:
    return name == "@deepseek-ai/dsh" or name.startswith("@deepseek-ai/dsh-")
