"""Add the bundle to a profile, and take it out."""

from sixgate.bundle.pack import PACKAGE, gather
from sixgate.bundle.profile import Profile
from sixgate.files import write_atomically


def install(profile: Profile) -> None:
    bundle = gather()
    profile.folder.mkdir(parents=True, exist_ok=True)
    tarball = profile.folder / f"{PACKAGE}-{bundle.build}.tgz"
    write_atomically(tarball, bundle.tarball())
    profile.plugin("add", f"file:{tarball.name}")


def uninstall(profile: Profile) -> None:
    profile.plugin("remove", PACKAGE)
