"""`sixgate install`."""

import sys
from pathlib import Path

from sixgate import __version__
from sixgate.bundle import installer
from sixgate.bundle.health import check_rows
from sixgate.bundle.profile import Profile
from sixgate.text import inert

_SAID: dict[installer.Change, str] = {
    "installed": "Installed sixgate {version} in {where}.\nRestart DSH to load it.",
    "replaced": "Replaced the bundle with sixgate {version} in {where}.\nRestart DSH to load it.",
    "repaired": "Repaired sixgate {version} in {where}.\nRestart DSH to load it.",
    "unchanged": "sixgate {version} is already in {where}.",
}


def install(*, profile: str = "web", dsh: Path | None = None) -> int:
    """Add the sentinel, the advisor and plugin_audit to a DSH profile. Run it again to upgrade or repair.

    Parameters
    ----------
    profile
        The profile in $DSH_HOME (or ~/.dsh). It is created if need be.
    dsh
        The dsh program, if it is not the one on PATH.
    """
    target = Profile(profile, dsh)
    change = installer.install(target)
    print(inert(_SAID[change].format(version=__version__, where=f"profile {profile} ({target.folder})")))
    findings = list(check_rows(target))
    for finding in findings:
        print(inert(f"sixgate: {finding.detail}. {finding.remedy or ''}".strip()), file=sys.stderr)
    return 2 if any(finding.state == "broken" for finding in findings) else 0
