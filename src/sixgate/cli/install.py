from pathlib import Path

from sixgate.bundle import installer
from sixgate.bundle.profile import Profile


def install(*, profile: str = "web", dsh: Path | None = None) -> int:
    installer.install(Profile(profile, dsh))
    return 0
