"""`sixgate uninstall`."""

from pathlib import Path

from sixgate.bundle import installer
from sixgate.bundle.profile import Profile
from sixgate.text import inert


def uninstall(*, profile: str = "web", dsh: Path | None = None) -> int:
    """Remove the bundle from a DSH profile. Your settings and the advisor's history stay.

    Parameters
    ----------
    profile
        The profile in $DSH_HOME (or ~/.dsh).
    dsh
        The dsh program, if it is not the one on PATH.
    """
    target = Profile(profile, dsh)
    where = inert(f"profile {profile} ({target.folder})")
    if installer.uninstall(target):
        print(f"Removed sixgate from {where}.\nYour settings stay. Restart DSH to unload it.")
    else:
        print(f"sixgate is not in {where}.")
    return 0
