"""Find the plugin inside a repository."""

import json
import os
from pathlib import Path

from sixgate.errors import UsageError

MAX_DEPTH = 4
_NEVER_THE_PRODUCT = {"node_modules", "test", "tests", "fixtures", "__fixtures__", "template", "templates"}


class SeveralPluginsError(UsageError):
    def __init__(self, subfolders: list[str], spelling: str) -> None:
        choices = "".join(f"\n  {spelling}{subfolder}" for subfolder in subfolders)
        super().__init__(f"This holds {len(subfolders)} plugins. Name the one that you mean:{choices}")


def locate_plugin(root: Path, spelling: str) -> Path:
    """The root if it is a plugin or holds none, else its one plugin. `spelling` + subfolder names one."""
    forgot_to_declare = (root / "cordis.patch.yml").is_file() and (root / "package.json").is_file()
    if forgot_to_declare or _declares_bundle(root, when_unreadable=True):
        return root
    found: list[Path] = []
    for folder, children, _ in os.walk(root):
        here = Path(folder)
        if is_plugin := _declares_bundle(here, when_unreadable=False):
            found.append(here)
        deeper = not is_plugin and len(here.relative_to(root).parts) < MAX_DEPTH
        children[:] = sorted(c for c in children if deeper and c[0] != "." and c not in _NEVER_THE_PRODUCT)
    if len(found) > 1:
        raise SeveralPluginsError([plugin.relative_to(root).as_posix() for plugin in found], spelling)
    return found[0] if found else root


def _declares_bundle(folder: Path, *, when_unreadable: bool) -> bool:
    manifest = folder / "package.json"
    if manifest.is_symlink() or not manifest.is_file():
        return False
    try:
        return "bundle" in json.loads(manifest.read_bytes())["dsh"]
    except (KeyError, TypeError):
        return False
    except (ValueError, RecursionError):
        return when_unreadable
