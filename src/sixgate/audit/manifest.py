"""`package.json`: what the package is, what it depends on, and what it points at."""

import json
import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from sixgate.audit.files import Tree, read_text
from sixgate.audit.ledger import Ledger, Place, shown
from sixgate.plugin.manifest import Manifest as PluginManifest

MANIFEST = "package.json"
_INSTALLED = ("dependencies", "optionalDependencies")
_OUTSIDE_REGISTRY = re.compile(
    r"(?:git\b|https?:|ssh:|github:|gitlab:|bitbucket:|gist:|[\w-][\w.-]*/[\w.-]+)"
)


@dataclass(frozen=True, kw_only=True)
class Manifest(PluginManifest):
    file: str

    def path(self, relative: str) -> str:
        return posixpath.normpath(posixpath.join(posixpath.dirname(self.file), relative))

    @cached_property
    def _lines(self) -> dict[str, list[int]]:
        """Where each key stands."""
        lines: dict[str, list[int]] = {}
        for number, line in enumerate(self.text.split("\n"), 1):
            for key in re.findall(r'"([^"]*)"\s*:', line):
                lines.setdefault(key, []).append(number)
        return lines

    def place(self, section: str, key: str, value: object) -> Place:
        start = self._lines.get(section, [1])[0]
        line = next((line for line in self._lines.get(key, ()) if line >= start), start)
        return Place(self.file, line, f'"{key}": {json.dumps(value, ensure_ascii=False)}')

    def dependencies(self) -> dict[str, str]:
        return {name: source for key in _INSTALLED for name, source in self.table(key).items()}

    def main(self) -> str | None:
        return self.path(main) if isinstance(main := self.get("main"), str) else None

    def entries(self) -> set[str]:
        """The files that the host or a user runs."""
        named = _strings([self.get("main"), self.get("bin"), self.get("exports")])
        return {
            self.path(name) for name in named if not re.search(r"\.(?:json|ya?ml|css|md|d\.[cm]?ts)\Z", name)
        }

    def aliases(self) -> dict[str, str]:
        imports = self.get("imports")
        targets = imports.items() if isinstance(imports, dict) else ()
        return {name: path for name, target in targets for path in _strings(target) if path.startswith("./")}

    def patches(self) -> list[str]:
        return [self.path(name) for name in _strings(self.get("dsh", "bundle", "patch"))]


def _strings(value: Any) -> Iterator[str]:
    waiting = [value]
    for item in waiting:
        if isinstance(item, str):
            yield item
        elif isinstance(item, list | dict):
            waiting += item.values() if isinstance(item, dict) else item


def read_manifest(tree: Tree, name: str, ledger: Ledger) -> Manifest:
    """A manifest that cannot be read is reported, and counts as empty."""
    if name not in tree.sizes or not tree.fits(name, ledger):
        return Manifest({}, file=name)
    text = read_text(tree.root, name, ledger).decode()
    try:
        fields = json.loads(text)
        if isinstance(fields, dict):
            return Manifest(fields, text, file=name)
        ledger.gap(Place(name, 1), "it is not a JSON object")
    except json.JSONDecodeError as error:
        ledger.gap(Place(name, error.lineno), f"it is not valid JSON ({error.msg})")
    except (ValueError, RecursionError):
        ledger.gap(Place(name, 1), "it is nested too deeply, or holds too long a number")
    return Manifest({}, text, file=name)


def add_bundled(tree: Tree, manifest: Manifest, ledger: Ledger) -> list[Manifest]:
    """Adds to the tree the dependencies that ship inside the package, and theirs in turn."""
    listed = manifest.get("bundleDependencies") or manifest.get("bundledDependencies")
    names = manifest.dependencies() if listed is True else _strings(listed)
    waiting = [("", name) for name in names]
    bundled: dict[str, Manifest] = {}
    for parent, name in waiting:
        places = (posixpath.join(parent, "node_modules", name), f"node_modules/{name}")
        folder = next(filter(tree.is_real_folder, places), None)
        if folder is None and not parent:
            ledger.gap(
                manifest.place("", name, "bundled"),
                f"the bundled dependency {shown(name)} is absent or a link",
            )
        elif folder and folder not in bundled:
            tree.walk(folder, ledger)
            bundled[folder] = read_manifest(tree, f"{folder}/{MANIFEST}", ledger)
            waiting += [(folder, inner) for inner in bundled[folder].dependencies()]
    return list(bundled.values())


def record_sources(manifest: Manifest, ledger: Ledger) -> None:
    for section in _INSTALLED:
        for name, source in manifest.table(section).items():
            if _OUTSIDE_REGISTRY.match(source):
                detail = f"Depends on {shown(name)} from outside the registry."
                ledger.add("manifest", manifest.place(section, name, source), detail)
