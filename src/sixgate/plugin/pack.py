"""A folder as the tarball that its users would receive."""

import io
import json
import os
import tarfile
from itertools import islice
from pathlib import Path

import anyio.to_thread

from sixgate.errors import UsageError
from sixgate.plugin.archive import MAX_BYTES, MAX_ENTRIES
from sixgate.plugin.fetch import npm_pack
from sixgate.plugin.manifest import ManifestError, read_manifest
from sixgate.plugin.workspace import Workspace
from sixgate.text import one_line

_LEFT_OUT_NAMES = 20_000


async def pack(folder: Path, tarball: Path, workspace: Workspace | None, results: Path | None) -> list[str]:
    """Returns the names of the files that stay behind. A manifest that does not parse is packed alone."""
    try:
        manifest = read_manifest(folder)
        usable = bool(manifest.string("name") and manifest.string("version"))
    except ManifestError:
        usable = False
    if not usable:
        _write(tarball, folder, ["package.json"], {})
        return []
    # npm says which files belong. We write the archive, so that reports stay out and ranges are resolved.
    answer = await npm_pack(folder, tarball.parent, "--dry-run", "--offline")
    if error := answer.get("error"):
        raise UsageError(f"npm cannot pack {folder}: {one_line(str(error.get('summary')))}")
    if answer["unpackedSize"] > MAX_BYTES or answer["entryCount"] > MAX_ENTRIES:
        raise UsageError(f"{folder} packs to more than {MAX_BYTES >> 20} MB or {MAX_ENTRIES:,} files.")
    names = _without_results(folder, sorted(file["path"] for file in answer["files"]), results)
    published = workspace.as_published(folder, manifest) if workspace else manifest.fields
    replaced = (
        {} if published == manifest.fields else {"package.json": json.dumps(published, indent=2).encode()}
    )
    await anyio.to_thread.run_sync(_write, tarball, folder, names, replaced)
    return sorted(await anyio.to_thread.run_sync(_all_files, folder) - set(names))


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
