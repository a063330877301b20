"""A failure that the plugin's own manifest predicts on this machine."""

import platform
from collections.abc import Iterator, Sequence

from sixgate.gates.causes import is_failure, problem
from sixgate.gates.places import in_manifest
from sixgate.gates.record import Problem
from sixgate.plugin.package import Package
from sixgate.plugin.ranges import admits, lists

_CPU = {"x86_64": "x64", "aarch64": "arm64"}
_DEPENDS_ON_PLATFORM = {"ESM_DEFECT", "T5_ERROR", "T5_TIMEOUT"}
_DEPENDS_ON_NODE = {
    "import-failed",
    "syntax-error",
    "export-missing",
    "apply-threw",
    "callback-threw",
    "host-crashed",
}


def _platform_mismatch(package: Package) -> tuple[str, str] | None:
    for key, here in {"os": "linux", "cpu": _CPU.get(platform.machine(), platform.machine())}.items():
        if not lists(allowed := package.manifest.strings(key), here):
            return key, f"{package.name} is for {key} {', '.join(allowed)}, and this is {here}."
    return None


def _node_mismatch(package: Package, node: str) -> str | None:
    wanted = package.manifest.string("engines", "node")
    return (
        f"{package.name} asks for Node {wanted}, and DSH runs on {node}."
        if wanted and not admits(wanted, node)
        else None
    )


def reconsider(found: Problem | None, packages: Sequence[Package], node: str) -> Problem | None:
    if not found or not is_failure(found):
        return found
    for package in packages:
        by_platform = found.code in _DEPENDS_ON_PLATFORM or found.cause in (
            "install-failed",
            "install-script-failed",
        )
        if by_platform and (mismatch := _platform_mismatch(package)):
            return problem(
                "other-platform", f"{mismatch[1]} {found.reason}", in_manifest(package, mismatch[0])
            )
        if found.cause in _DEPENDS_ON_NODE and (said := _node_mismatch(package, node)):
            return problem(
                "node-too-old",
                f"{said} {found.reason}",
                found.location or in_manifest(package, "engines", "node"),
            )
    return found


def harmless_mismatches(packages: Sequence[Package], node: str) -> Iterator[str]:
    for package in packages:
        mismatch = _platform_mismatch(package)
        for said in filter(None, [mismatch and mismatch[1], _node_mismatch(package, node)]):
            yield f"{said} It loaded all the same."
