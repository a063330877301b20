from pathlib import Path

from sixgate.bundle import installer
from sixgate.bundle.profile import Profile


def uninstall(*, profile: str = "web", dsh: Path | None = None) -> int:
    installer.uninstall(Profile(profile, dsh))
    return 0
