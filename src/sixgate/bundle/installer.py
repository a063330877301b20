"""Add the bundle to a profile, and take it out."""

import tempfile
from pathlib import Path
from typing import Literal

import msgspec
import nodesemver
from filelock import FileLock

from sixgate.bundle.pack import JS, PACKAGE, Bundle, gather
from sixgate.bundle.profile import Profile
from sixgate.bundle.rows import adopt_settings, clashes, compose
from sixgate.bundle.trial import first_changed, python_fault
from sixgate.errors import TroubleError, UsageError
from sixgate.files import write_atomically

Change = Literal["installed", "replaced", "repaired", "unchanged"]
_TARBALLS = f"{PACKAGE}-{'[0-9a-f]' * 12}.tgz"


def install(profile: Profile) -> Change:
    _require_recent_dsh(profile)
    if profile.exists and (found := clashes(profile, compose(profile))):
        causes = "\n".join(f"{cause}. {remedy}" for cause, remedy in found)
        raise UsageError(f"Nothing was installed in profile {profile.name}.\n{causes}")
    profile.folder.mkdir(parents=True, exist_ok=True)
    with _lock(profile):
        change = _put(profile, gather())
        adopted = adopt_settings(profile.folder / "cordis.patch.yml")
    return "repaired" if adopted and change == "unchanged" else change


def uninstall(profile: Profile) -> bool:
    """Returns whether it was there. The user's settings and the advisor's history stay."""
    if PACKAGE not in profile.manifest().dependencies:
        return False
    with _lock(profile):
        profile.plugin("remove", PACKAGE)
        _drop_unused_tarballs(profile)
    return True


def _require_recent_dsh(profile: Profile) -> None:
    """Older builds ignore `engines`, and then cannot start with the bundle in them."""
    wanted = msgspec.json.decode((JS / "package.json").read_bytes())["engines"]["dsh"]
    version = profile.dsh_version()
    is_version = nodesemver.parse(version, loose=False) is not None
    if not (is_version and nodesemver.satisfies(version, wanted, include_prerelease=True)):
        raise TroubleError(
            f"The bundle needs DeepSeek Harness {wanted.removesuffix('-0')}, but `dsh --version` says: "
            f"{version}\nUpgrade it, or name another with --dsh PATH."
        )


def _put(profile: Profile, bundle: Bundle) -> Change:
    # pnpm reads the tarball again at later changes. Named relative to the profile, it moves along with it.
    tarball = profile.folder / f"{PACKAGE}-{bundle.build}.tgz"
    spec = f"file:{tarball.name}"
    manifest = profile.manifest()
    before = manifest.dependencies.get(PACKAGE)
    switched_off = bool(before) and PACKAGE not in manifest.dsh.profile.bundles
    data = bundle.tarball()
    intact = (
        tarball.exists() and tarball.read_bytes() == data and not first_changed(profile.package, bundle.files)
    )
    if before == spec and intact and not switched_off:
        return "unchanged"
    _try_out(bundle, profile.folder)
    try:
        write_atomically(tarball, data)
        if before == spec or switched_off:
            # pnpm leaves a package that it believes is there, and DSH switches on only a new one.
            profile.plugin("remove", PACKAGE)
        profile.plugin("add", spec)
    finally:
        _drop_unused_tarballs(profile)
    # This run also compiles the code, which the first session would otherwise wait for.
    if fault := python_fault(profile.package):
        raise TroubleError(f"The bundle was installed, but {fault}. Uninstall it.")
    return "repaired" if before == spec else "replaced" if before else "installed"


def _try_out(bundle: Bundle, parent: Path) -> None:
    """A bundle whose Python fails would ask about every call, so it must not take a working one's place."""
    # Not in the system's temporary folder, which may forbid loading libraries.
    with tempfile.TemporaryDirectory(prefix=f".{PACKAGE}-", dir=parent) as folder:
        for name, content in bundle.files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(content)
        if fault := python_fault(Path(folder)):
            raise TroubleError(
                f"The bundle was not installed, because {fault}. "
                "Install sixgate with pip, pipx or uv into an environment of its own, and run that one."
            )


def _drop_unused_tarballs(profile: Profile) -> None:
    used = profile.manifest().dependencies.get(PACKAGE)
    for tarball in profile.folder.glob(_TARBALLS):
        if used != f"file:{tarball.name}":
            tarball.unlink()


def _lock(profile: Profile) -> FileLock:
    return FileLock(profile.folder / f".{PACKAGE}.lock")
