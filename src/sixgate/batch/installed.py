"""The plugins of a user's profile. The profile is only read, and only its packages are tested."""

from dataclasses import dataclass
from pathlib import Path

from sixgate.bundle.profile import Profile
from sixgate.errors import UsageError
from sixgate.plugin.workspace import read_pnpm_settings

# Its one job is to start the user's Python, which no sandbox holds.
_OUR_BUNDLE = "sixgate"


@dataclass(frozen=True)
class Installed:
    folders: list[Path]
    """In the order in which DSH layers them."""
    left_out: dict[str, str]
    """Why each other package of the profile is not tested."""
    scripts_approved: bool
    """Whether the user lets any package of the profile run install scripts."""


def read_installed(name: str) -> Installed:
    profile = Profile(name)
    if not profile.exists:
        profiles = sorted(path.parent.name for path in profile.folder.parent.glob("*/package.json"))
        remedy = f"It has: {', '.join(profiles)}." if profiles else "Set DSH_HOME if they are elsewhere."
        raise UsageError(f"{profile.folder.parent} has no profile named {name}. {remedy}")
    manifest = profile.manifest()
    # The other bundles come with DSH.
    enabled = [bundle for bundle in manifest.dsh.profile.bundles if bundle in manifest.dependencies]
    left_out = {
        package: "it is switched off, or is no bundle"
        for package in manifest.dependencies
        if package not in enabled
    }
    if _OUR_BUNDLE in enabled:
        left_out[_OUR_BUNDLE] = "`sixgate doctor` checks it"
    folders = [_folder(profile, package) for package in enabled if package not in left_out]
    if not folders:
        raise UsageError(f"The profile {name} has no plugins to test.")
    return Installed(folders, left_out, _scripts_approved(profile.folder / "pnpm-workspace.yaml"))


def _folder(profile: Profile, package: str) -> Path:
    folder = profile.folder / "node_modules" / package
    if profile.folder.resolve().is_relative_to(folder.resolve()):
        raise UsageError(f"{folder} is a link to a folder that holds the profile's own settings.")
    return folder


def _scripts_approved(path: Path) -> bool:
    if not path.exists():
        return False
    settings = read_pnpm_settings(path)
    builds = settings.get("allowBuilds")
    return (
        (isinstance(builds, dict) and True in builds.values())
        or bool(settings.get("onlyBuiltDependencies"))
        or settings.get("dangerouslyAllowAllBuilds") is True
    )
