"""A package in a pnpm workspace, as pnpm would publish it."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sixgate.errors import UsageError
from sixgate.plugin.manifest import Manifest, ManifestError, read_manifest
from sixgate.syntax import yaml

DEPENDENCY_FIELDS = ("dependencies", "optionalDependencies", "peerDependencies", "devDependencies")
_PUBLISH_OVERRIDES = (
    "bin",
    "type",
    "imports",
    "main",
    "module",
    "types",
    "exports",
    "browser",
    "os",
    "cpu",
    "engines",
)
_ALIAS = re.compile(r"(?:(@?[^@.][^@]*)@)?(.*)")


@dataclass(frozen=True)
class Workspace:
    root: Path
    settings: Manifest
    members: dict[Path, Manifest]

    def as_published(self, folder: Path, manifest: Manifest) -> dict[str, Any]:
        fields = dict(manifest.fields)
        for field in DEPENDENCY_FIELDS:
            if table := manifest.table(field):
                fields[field] = {name: self.resolve(folder, name, wanted) for name, wanted in table.items()}
        overrides = {key: manifest.get("publishConfig", key) for key in _PUBLISH_OVERRIDES}
        return fields | {key: value for key, value in overrides.items() if value is not None}

    def resolve(self, folder: Path, name: str, wanted: str) -> str:
        """A `workspace:` or `catalog:` range as a plain one. What cannot be resolved stays."""
        protocol, _, rest = wanted.partition(":")
        if protocol == "catalog":
            named = self.settings.table("catalogs", rest or "default")
            return (named or (self.settings.table("catalog") if rest in ("", "default") else {})).get(
                name, wanted
            )
        if protocol != "workspace" or not (parts := _ALIAS.fullmatch(rest)):
            return wanted
        target, version = parts[1] or name, parts[2]
        if version.startswith("."):
            sibling, version = self.members.get((folder / version).resolve()), "*"
        else:
            sibling = next(
                (member for member in self.members.values() if member.string("name") == target), None
            )
        if not sibling:
            return wanted
        if version in ("", "*", "^", "~"):
            version = f"{version.strip('*')}{sibling.string('version')}"
        return version if sibling.string("name") == name else f"npm:{sibling.string('name')}@{version}"


def find_workspace(folder: Path, top: Path | None) -> Workspace | None:
    """The workspace that `folder` is a member of, looking no higher than `top`."""
    for root in folder, *folder.parents:
        if (file := root / "pnpm-workspace.yaml").is_file():
            settings = read_pnpm_settings(file)
            members = _members(root, settings.strings("packages"))
            return Workspace(root, settings, members) if folder in members else None
        if root == top:
            break
    return None


def read_pnpm_settings(file: Path) -> Manifest:
    try:
        loaded = yaml.load(file.read_bytes())
    except yaml.YamlError as error:
        raise UsageError(f"{file} is not valid YAML: {error}.") from error
    return Manifest(loaded if isinstance(loaded, dict) else {})


def _members(root: Path, patterns: list[str]) -> dict[Path, Manifest]:
    folders = {root}
    for pattern in patterns:
        glob = Path(pattern.lstrip("!").lstrip("/"), "package.json")
        with suppress(ValueError):
            found = {file.parent for file in root.glob(str(glob))} if ".." not in glob.parts else set()
            folders = folders - found if pattern.startswith("!") else folders | found
    members = {}
    for folder in sorted(folders):
        if "node_modules" not in folder.relative_to(root).parts:
            with suppress(ManifestError):
                members[folder] = read_manifest(folder)
    return members
