"""The exact thing that a test installs."""

import hashlib
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import Literal

import anyio.to_thread

from sixgate.plugin.archive import unpack
from sixgate.plugin.fetch import fetch
from sixgate.plugin.manifest import Manifest, ManifestError, read_manifest
from sixgate.plugin.pack import Packer
from sixgate.plugin.spec import Spec
from sixgate.plugin.workspace import Workspace, find_workspace

Origin = Literal["folder", "tarball", "registry", "git", "build"]
Builder = Callable[[Path, Workspace | None], Awaitable[Path]]
"""Runs a folder's build on a copy, and returns the copy."""


@dataclass(frozen=True)
class Parcel:
    """A local package, packed to travel."""

    tarball: bytes
    origin: Origin
    left_out: tuple[str, ...]


@dataclass(frozen=True)
class Package:
    folder: Path
    """Its files, in a place that no plugin can write."""
    origin: Origin
    manifest: Manifest
    """Empty if there is a `manifest_error`."""
    manifest_error: ManifestError | None
    digest: str
    left_out: tuple[str, ...]
    """Files of the source folder that were not packed."""
    archive: str
    """Its tarball, as the sandbox sees it."""
    request: str
    """What `dsh plugin add` is given."""
    mounts: dict[str, Path]
    """What those two need to see."""
    subfolder: str = ""
    """Where it lies in its repository."""

    @property
    def name(self) -> str:
        return self.manifest.string("name") or ""

    def has(self, file: str) -> bool:
        path = PurePosixPath(file)
        if ".." in path.parts or "\0" in file or len(file.encode(errors="replace")) > 255:
            return False
        return (self.folder / file.lstrip("/")).is_file()

    def lines(self, file: str) -> list[str]:
        return (
            (self.folder / file.lstrip("/")).read_text("utf-8", "replace").split("\n")
            if self.has(file)
            else []
        )

    def as_parcel(self) -> Parcel:
        return Parcel(self.mounts[self.archive].read_bytes(), self.origin, self.left_out)


async def get_package(source: Spec | Parcel, scratch: Path, packer: Packer, build: Builder | None) -> Package:
    scratch.mkdir()
    tarball = scratch / "packed.tar.gz"
    if isinstance(source, Parcel):
        tarball.write_bytes(source.tarball)
        return await _open(tarball, scratch / "packed", source.origin, source.left_out)

    fetched = await fetch(source, scratch)
    if fetched.tarball:
        package = await anyio.to_thread.run_sync(_describe, fetched.tarball, fetched.folder, "tarball", ())
        return (
            replace(package, origin="registry", request=fetched.exact_name) if fetched.exact_name else package
        )

    workspace = find_workspace(fetched.folder, fetched.clone)
    if build:
        built = await build(fetched.folder, workspace)
        left_out = await packer.pack(built, tarball, workspace)
        return await _open(tarball, scratch / "packed", "build", left_out)

    left_out = await packer.pack(fetched.folder, tarball, None if fetched.clone else workspace)
    package = await _open(tarball, scratch / "packed", "folder", left_out)
    if not fetched.clone:
        return package
    # pnpm installs from the repository itself, so it treats `prepare` as it does for users.
    inside = f"/in/{fetched.commit}.git"
    subfolder = fetched.folder.relative_to(fetched.clone)
    request = f"git+file://{inside}#{fetched.commit}" + (f"&path:/{subfolder}" if subfolder.parts else "")
    return replace(
        package,
        origin="git",
        subfolder="/".join(subfolder.parts),
        request=request,
        mounts=package.mounts | {inside: fetched.clone / ".git"},
    )


async def _open(tarball: Path, folder: Path, origin: Origin, left_out: tuple[str, ...]) -> Package:
    await anyio.to_thread.run_sync(unpack, tarball, folder)
    return await anyio.to_thread.run_sync(_describe, tarball, folder, origin, left_out)


def _describe(tarball: Path, folder: Path, origin: Origin, left_out: tuple[str, ...]) -> Package:
    try:
        manifest, error = read_manifest(folder), None
    except ManifestError as refusal:
        manifest, error = Manifest({}), refusal
    digest = _digest(folder)
    inside = f"/in/{digest[:16]}.tgz"
    return Package(
        folder, origin, manifest, error, f"sha256:{digest}", left_out, inside, inside, {inside: tarball}
    )


def _digest(folder: Path) -> str:
    """Of names, contents and the executable bit, so that packing again does not change it."""
    whole = hashlib.sha256()
    for path in sorted(filter(Path.is_file, folder.rglob("*"))):
        with path.open("rb") as file:
            content = hashlib.file_digest(file, "sha256").hexdigest()
        whole.update(
            ascii((path.relative_to(folder).as_posix(), bool(path.stat().st_mode & 0o100), content)).encode()
        )
    return whole.hexdigest()
