"""What a person typed to name a plugin."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from sixgate.errors import UsageError
from sixgate.text import one_line

MAX_LENGTH = 2000


@dataclass(frozen=True)
class Folder:
    path: Path


@dataclass(frozen=True)
class Tarball:
    path: Path


@dataclass(frozen=True)
class Published:
    """An npm name with an optional version, range or tag; or the URL of a tarball."""

    request: str

    @property
    def is_url(self) -> bool:
        return "://" in self.request


@dataclass(frozen=True)
class Repository:
    url: str
    ref: str | None = None
    subfolder: str | None = None


Spec = Folder | Tarball | Published | Repository

_NAME = r"[A-Za-z0-9][\w.~-]*"
_NPM = re.compile(rf"(?:npm:)?(?P<request>(?:@{_NAME}/)?{_NAME}(?:@[\w^~<>=*][\w.+^~<>=*| -]*)?)", re.ASCII)
_GITHUB = re.compile(r"github:(?P<repository>[\w.-]+/[\w.-]+)", re.ASCII | re.IGNORECASE)
_GITHUB_PAGE = re.compile(r"(https://github\.com/[^/]+/[^/]+)/tree/([^/]+)(?:/(.+))?")
_GIT = re.compile(r"(?:git\+)?((?:https?|ssh|git|file)://[^\s-].*)|(\w[\w.-]*@\w[\w.-]*:[^\s-]\S*)")
_ARCHIVE_ENDINGS = (".tgz", ".tar.gz", ".tar")
_FORMS = "a folder, a tarball, an npm name, a git URL or github:owner/repo"


def parse_spec(text: str) -> Spec:
    shown = one_line(public(text), 120)
    if not text.strip() or len(text) > MAX_LENGTH or not text.replace("\u3000", " ").isprintable():
        raise UsageError(f"'{shown}' does not name a plugin. Give {_FORMS}.")
    if text.startswith("-"):
        raise UsageError(f"'{shown}' starts with '-', like an option. For a path, write ./{shown}")
    # os.path, because Path raises on a name that is too long or an unknown ~user.
    path = os.path.expanduser(re.sub(r"^file:(?!//)", "", text))  # noqa: PTH111
    if os.path.isdir(path):  # noqa: PTH112
        return Folder(Path(path).resolve())
    if os.path.isfile(path):  # noqa: PTH113
        return Tarball(Path(path).resolve())
    if text.lower().endswith(_ARCHIVE_ENDINGS):
        if text.startswith(("https://", "http://")):
            return Published(text)
    elif repository := _repository(text):
        return repository
    elif name := _NPM.fullmatch(text):
        return Published(name["request"])
    hint = (
        f" For the GitHub repository, write github:{shown}" if re.fullmatch(r"\w[\w-]*/[\w.-]+", text) else ""
    )
    raise UsageError(f"'{shown}' does not exist as a file or folder, and is no npm name or git URL.{hint}")


def _repository(text: str) -> Repository | None:
    address, _, fragment = text.partition("#")
    # pnpm's notation: URL#REF&path:FOLDER, with either part optional.
    parts = list(filter(None, fragment.split("&")))
    subfolder = next(
        (part.removeprefix("path:").strip("/") for part in parts if part.startswith("path:")), None
    )
    ref = next((part for part in parts if not part.startswith("path:")), None)
    if short := _GITHUB.fullmatch(address):
        url = f"https://github.com/{short['repository']}"
    elif page := _GITHUB_PAGE.fullmatch(address.rstrip("/")):
        url, ref, subfolder = page[1], unquote(page[2]), page[3] and unquote(page[3])
    elif full := _GIT.fullmatch(address):
        url = full[1] or full[2]
    else:
        return None
    if ref and not re.fullmatch(r"\w[\w./@+-]*", ref):
        raise UsageError(f"'{one_line(ref, 120)}' is not the name of a branch, tag or commit.")
    return Repository(url, ref, subfolder or None)


def public(text: str) -> str:
    """The text without the user and password of any web address in it."""
    return re.sub(r"(https?://)[^/@\s]+@", r"\1", text)


def canonical(text: str) -> str:
    """One spelling for each input, without credentials."""
    try:
        spec = parse_spec(text)
    except UsageError:
        return one_line(public(text))
    return one_line(str(spec.path), MAX_LENGTH) if isinstance(spec, Folder | Tarball) else public(text)
