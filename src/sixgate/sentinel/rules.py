"""The three rules. Each picks, from what a call would do, the things that a person should be asked about."""

import posixpath
import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from sixgate.policy.credentials import holds_credentials, is_credential_path, matches_credential_path, selects
from sixgate.policy.hosts import is_allowed, is_loopback
from sixgate.syntax.shell import UNKNOWN, Contact, Effects

_WILDCARD = re.compile(r"[*?[]")
# Windows' home, as Windows, Git Bash and WSL spell it.
_WINDOWS_HOME = re.compile(r"(?:[a-z]:|/[a-z]|/mnt/[a-z]|/cygdrive/[a-z]|)/users/([^/]+)")
_PROFILE = re.compile(r"/\.(?:bashrc|bash_profile|bash_login|profile|zshrc|zshenv|zprofile|gitconfig)\Z")


class Folders(NamedTuple):
    """Resolved, with forward slashes."""

    home: str
    dsh_home: str
    project: str

    def under_home(self, path: str) -> str | None:
        """The rest of a path that lies in home, in lower case, because macOS and Windows ignore case."""
        path = path.lower()
        windows = _WINDOWS_HOME.match(path)
        if windows and windows[1] == posixpath.basename(self.home).lower():
            return path[windows.end() + 1 :]
        return _inside(path, self.home)


def _inside(path: str, folder: str) -> str | None:
    """The rest of `path`, if it may lie in `folder`. It may hold wildcards."""
    names, wanted = path.lower().lstrip("/").split("/"), folder.lower().strip("/").split("/")
    if wanted == [""]:
        return "/".join(names)
    if len(names) < len(wanted):
        return None
    fits = all(a == b or (_WILDCARD.search(a) and selects(a, b)) for a, b in zip(names, wanted, strict=False))
    return "/".join(names[len(wanted) :]) if fits else None


def credential_paths(effects: Effects, folders: Folders) -> Iterator[str]:
    for path in dict.fromkeys(effects.reads + effects.writes):
        if _is_credential(path):
            yield path
    for path in dict.fromkeys(effects.mentions):
        # Given to a program that is not known, `.*` is more often a regular expression than a glob.
        is_regex = "/.*" in path and not (folders.under_home(path) or "").startswith(".")
        if not is_regex and _is_credential(path):
            yield path
    for folder in dict.fromkeys(effects.trees):
        rest = folders.under_home(folder)
        is_whole_home = rest == "" and folder != folders.project
        if is_whole_home or (rest and holds_credentials(rest)) or folder == folders.dsh_home:
            yield folder


def _is_credential(path: str) -> bool:
    return matches_credential_path(path) if _WILDCARD.search(path) else is_credential_path(path)


def unknown_hosts(effects: Effects, allowed: Collection[str], approved: Collection[str]) -> Iterator[Contact]:
    for contact in effects.contacts:
        host = contact.host
        if host is None or not (host in approved or is_loopback(host) or is_allowed(host, allowed)):
            yield contact


def home_dotfiles(effects: Effects, folders: Folders) -> Iterator[str]:
    for path in dict.fromkeys(effects.writes + effects.configures):
        # Outside Windows a backslash is part of a name, but the path may be meant for Windows.
        readings = {path, posixpath.normpath(path.replace("\\", "/"))}
        if any(_is_home_dotfile(reading, folders) for reading in readings):
            yield path


def _is_home_dotfile(path: str, folders: Folders) -> bool:
    if path.startswith(UNKNOWN):
        return bool(_PROFILE.search(path))
    rest, project = folders.under_home(path), folders.under_home(folders.project)
    if rest is None:
        # DSH's settings decide whether the sentinel runs, wherever they are kept.
        return _inside(path, folders.dsh_home) is not None and not path.startswith(f"{folders.project}/")
    if project and f"{rest}/".startswith(f"{project}/"):
        return False
    return "/." in f"/{rest}" or rest.partition("/")[0] == UNKNOWN
