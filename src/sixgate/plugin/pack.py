"""A folder as the tarball that its users would receive."""

import io
import json
import os
import tarfile
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import anyio.to_thread

from sixgate.plugin.manifest import Manifest, ManifestError, read_manifest
from sixgate.plugin.packlist import Packlists
from sixgate.plugin.workspace import Workspace

_LEFT_OUT_NAMES = 20_000


@dataclass(frozen=True)
class Packer:
    packlists: Packlists
    results: Path | None
    """Where reports are saved, which is left out."""

    async def pack(self, folder: Path, tarball: Path, workspace: Workspace | None) -> tuple[str, ...]:
        """Returns the names of the files that stay behind. An unusable manifest is packed alone."""
        if not (manifest := packable_manifest(folder)):
            _write(tarball, folder, ["package.json"], {})
            return ()
        # npm says which files belong. We write the archive, so that reports stay out and ranges are resolved.
        names = _without_results(folder, await self.packlists.files(folder, tarball.parent), self.results)
        published = workspace.as_published(folder, manifest) if workspace else manifest.fields
        replaced = (
            {} if published == manifest.fields else {"package.json": json.dumps(published, indent=2).encode()}
        )
        await anyio.to_thread.run_sync(_write, tarball, folder, names, replaced)
        return tuple(sorted(await anyio.to_thread.run_sync(_all_files, folder) - set(names)))


def packable_manifest(folder: Path) -> Manifest | None:
    with suppress(ManifestError):
        manifest = read_manifest(folder)
        return manifest if manifest.string("name") and manifest.string("version") else None
    return None


def _without_results(folder: Path, names: list[str], results: Path | None) -> list[str]:
    inside = {name for name in names if results and (folder / name).is_relative_to(results.resolve())}
    # A plugin may have a `results` folder of its own, or be the results folder.
    if any(name.endswith((".js", ".mjs", ".cjs", "package.json")) for name in inside):
        inside = set()
    return [name for name in names if name not in inside and not _is_report(folder / name)]


def _is_report(path: Path) -> bool:
    if path.suffix != ".json" or not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(1000)
    return start.startswith(b'{\n  "format_version"') and b'"dsh_version"' in start


def _write(tarball: Path, folder: Path, names: list[str], replaced: dict[str, bytes]) -> None:
    with tarfile.open(tarball, "w:gz", compresslevel=1) as archive:
        for name in names:
            path = folder / name
            # npm follows the links of bundled dependencies, wherever they lead.
            if path.is_file() and path.resolve().is_relative_to(folder):
                with io.BytesIO(replaced[name]) if name in replaced else path.open("rb") as content:
                    member = tarfile.TarInfo(f"package/{name}")
                    member.size = content.seek(0, os.SEEK_END)
                    member.mode = 0o755 if path.stat().st_mode & 0o100 else 0o644
                    content.seek(0)
                    archive.addfile(member, content)


def _all_files(folder: Path) -> set[str]:
    names: set[str] = set()
    for parent, children, files in islice(os.walk(folder), _LEFT_OUT_NAMES):
        children[:] = sorted(child for child in children if child not in ("node_modules", ".git"))
        within = Path(parent).relative_to(folder)
        names.update((within / file).as_posix() for file in files[: _LEFT_OUT_NAMES - len(names)])
    return names
