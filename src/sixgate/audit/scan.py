"""Audit a folder: read its manifest, its patch and its code, and sum up what they can touch."""

import os
from collections import Counter
from pathlib import Path

from sixgate.audit.code import Package
from sixgate.audit.files import Tree
from sixgate.audit.ledger import Ledger, Place, shown
from sixgate.audit.manifest import MANIFEST, Manifest, add_bundled, read_manifest, record_sources
from sixgate.audit.record import CAPABILITIES, SEVERITIES, Finding, PatchCounts, Permissions, Report, Target
from sixgate.audit.scripts import record_scripts
from sixgate.audit.workers import reading_code
from sixgate.errors import UsageError
from sixgate.policy.secrets import is_secret_name
from sixgate.text import one_line

_USUAL_PATCH = "cordis.patch.yml"
_BUILD_FOLDERS = ("lib/", "dist/", "build/", "out/")


def audit_folder(folder: Path, workers: int = 1) -> Report:
    """Nothing is run, written or contacted. With `workers`, large packages are read in several processes."""
    if not os.path.isdir(folder):  # noqa: PTH112 - Path raises on a name that is too long
        raise UsageError(f"'{one_line(str(folder), 200)}' is not a folder.")
    tree, ledger = Tree(folder.resolve()), Ledger()
    tree.walk("", ledger)
    manifest = read_manifest(tree, MANIFEST, ledger)
    manifests = [manifest, *_inner_plugins(tree), *add_bundled(tree, manifest, ledger)]
    names = tree.code_files({entry for each in manifests for entry in each.entries()}, ledger)
    package = Package(tree, names, manifest.aliases(), ledger)
    with reading_code(package, workers):
        _record_shape(package, manifest)
        for each in manifests:
            record_sources(each, ledger)
            record_scripts(package, each)
        patch = _read_patches(package, manifests)
    return _report(tree, manifest, len(names), patch, ledger)


def _inner_plugins(tree: Tree) -> list[Manifest]:
    """The plugins of a repository that holds several, or holds its one in a subfolder."""
    inner = (name for name in sorted(tree.sizes) if name.endswith(f"/{MANIFEST}"))
    return [found for name in inner if (found := read_manifest(tree, name, Ledger())).patches()]


def _read_patches(package: Package, manifests: list[Manifest]) -> PatchCounts:
    declared = dict.fromkeys(name for manifest in manifests for name in manifest.patches())
    names = declared or {_USUAL_PATCH} & package.tree.sizes.keys()
    if not names:
        return PatchCounts(present=False, inserts=0, overrides=0, deletes=0)
    # Loaded late, with the YAML library.
    from sixgate.audit.patches import record_patches

    return record_patches(package, names)


def _record_shape(package: Package, manifest: Manifest) -> None:
    tree, project, ledger = package.tree, package.project, package.ledger
    if MANIFEST not in tree.sizes:
        ledger.add("manifest", Place(MANIFEST, 1), "There is no package.json, so this is not a package.")
    if package.lacks(manifest.main()):
        place = manifest.place("", "main", manifest.get("main"))
        ledger.add("manifest", place, "The entry file is absent; what runs may differ.")
    if project.files and all(name.startswith(_BUILD_FOLDERS) for name in project.files):
        place = Place(next(iter(project.files)), 1)
        ledger.add("manifest", place, "Only built code ships, with no source to compare it with.")


def _rank(finding: Finding) -> tuple[object, ...]:
    order = (-SEVERITIES.index(finding.severity), CAPABILITIES.index(finding.capability))
    return (*order, finding.file, finding.line, finding.detail, finding.evidence)


def _report(tree: Tree, manifest: Manifest, scanned: int, patch: PatchCounts, ledger: Ledger) -> Report:
    findings = sorted(ledger.findings, key=_rank)
    found = {finding.capability for finding in findings}
    name, version = (
        shown(v) if isinstance(v := manifest.get(key), str) else None for key in ("name", "version")
    )
    gaps = sorted(ledger.gaps, key=lambda gap: (gap.file, gap.reason))
    counts = Counter(finding.severity for finding in findings)
    tally = ", ".join(
        f"{counts[severity]:,} {severity}" for severity in reversed(SEVERITIES) if counts[severity]
    )
    return Report(
        target=Target(one_line(str(tree.root), 4000), name, version, scanned, tree.truncated, gaps),
        permissions=Permissions(
            fs_read="fs-read" in found,
            fs_write="fs-write" in found,
            subprocess="subprocess" in found,
            network="network" in found,
            hosts=sorted(ledger.hosts),
            env_vars=sorted(ledger.variables),
            sensitive_env_vars=sorted(filter(is_secret_name, ledger.variables)),
            whole_environment=ledger.whole_environment,
            credential_paths=sorted(ledger.credential_paths),
            dynamic_exec="dynamic-exec" in found,
            inject=sorted(ledger.inject),
            dependencies=sorted(map(shown, manifest.dependencies())),
            patch=patch,
        ),
        findings=findings,
        risk=findings[0].severity if findings else "info",
        summary=f"{_counted(len(findings), 'finding')} in {_counted(scanned, 'file')}"
        + (f": {tally}." if tally else ".")
        + (f" {_counted(len({gap.file for gap in gaps}), 'file')} not fully analysed." if gaps else ""),
    )


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
