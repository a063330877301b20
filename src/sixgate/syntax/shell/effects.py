"""What a command would do, and the context in which its parts are recorded."""

import posixpath
import re
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from sixgate.policy.hosts import host_of

UNKNOWN = "\0"
"""Stands, inside a word or a path, for text that is known only when the command runs."""

MAX_LENGTH = 256 * 1024
MAX_DEPTH = 40
MAX_STEPS = 50_000

URL = re.compile(
    r"""(?:[a-z]+[+:])?  # as in git+ssh and jdbc:mysql
    (?:https?|wss?|[st]?ftps?|ssh|scp|git|svn|rsync|tcp|udp|socks\w*|smb|nfs|ldaps?|smtps?|imaps?|telnet|gopher
      |postgres(?:ql)?|mysql|mariadb|sqlserver|mssql|rediss?|mongodb|amqps?|mqtts?|nats|grpcs?|rt[ms]ps?
      |docker|oci|s3a?|gs|az|oss|cos)
    (?:\+\w+)?://[^\s/]""",
    re.IGNORECASE | re.VERBOSE,
)
"""The start of an address on the network. `file:` and an application's own scheme are not."""
_ABSOLUTE = re.compile(r"[/\0]|[A-Za-z]:/|~(?:/|\Z)")
_DRIVE = re.compile(r"[A-Za-z]:[/\\]|\\\\[\w?.$-]+\\")
# Bash's sockets, and Windows' shares.
_SOCKET = re.compile(r"/dev/(?:tcp|udp)/([^/]+)/|\\\\(?!wsl\b)(\w[\w.-]*)\\")
_BUCKET = re.compile(r"(?:s3a?|gs|az|oss|cos)://", re.IGNORECASE)
_IPV6 = re.compile(r"[\da-fA-F]*:[\da-fA-F]*:[\da-fA-F:.]*")
_GLUE = re.compile(r"[=,;@<]|:(?![/\\])|:(?=/)(?<=..:)")

Language = Literal["argv", "bash", "powershell", "python", "javascript", "code"]
Variables = Mapping[str, tuple[str, ...]]
"""Each name with every value that it may have."""


class LimitError(Exception):
    """The command is too big to follow. The message completes "the command ..."."""


class Contact(NamedTuple):
    host: str | None
    """None if it cannot be worked out."""
    written: str


class Effects(Struct):
    """Paths are resolved, with forward slashes. They may hold wildcards and UNKNOWN."""

    reads: list[str] = []
    trees: list[str] = []
    """Folders whose whole content is read."""
    mentions: list[str] = []
    """Arguments that may be paths, put to a use that is not known."""
    writes: list[str] = []
    """Created, changed or removed."""
    configures: list[str] = []
    """Files of settings that a program writes without their being named."""
    contacts: list[Contact] = []
    programs: list[str] = []
    variables: list[str] = []
    """Names taken from the environment."""
    parsed: bool = True
    """False if there is a syntax error. The rest is then what could still be made out."""
    limit: str | None = None
    """The limit at which reading stopped."""


class Work(Struct):
    """Code that is still to be read, and what has been spent on the rest."""

    pending: list[tuple["Context", Language, Sequence[str]]] = []
    steps: int = 0


def check_length(text: str) -> None:
    if len(text) > MAX_LENGTH:
        raise LimitError(f"holds text longer than {MAX_LENGTH:,} characters")


def check_depth(depth: int, most: int = MAX_DEPTH) -> None:
    """`most` is for a reader that takes several steps for each level."""
    if depth > most:
        raise LimitError(f"nests more than {MAX_DEPTH} levels deep")


def resolve(path: str, cwd: str, home: str) -> str:
    if _DRIVE.match(cwd) or _DRIVE.match(path) or path.startswith("~\\") or cwd.startswith("//"):
        path = path.replace("\\", "/").removeprefix("//?/")
    if path == "~" or path.startswith("~/"):
        path = home + path[1:]
    elif not _ABSOLUTE.match(path):
        path = f"{cwd}/{path}"
    return posixpath.normpath(path)


class Context(Struct):
    """Where one command runs."""

    effects: Effects
    work: Work
    home: str
    cwd: str
    variables: Variables
    stdin: str = UNKNOWN
    depth: int = 0
    backslashes: bool = False
    """A backslash separates folders on any system, as it does in PowerShell."""

    def spend(self, steps: int = 1) -> None:
        self.work.steps += steps
        if self.work.steps > MAX_STEPS:
            raise LimitError(f"takes more than {MAX_STEPS:,} steps to follow")

    def path(self, path: str) -> str:
        check_length(path)
        self.spend(1 + (len(path) + len(self.cwd)) // 256)
        return resolve(path.replace("\\", "/") if self.backslashes else path, self.cwd, self.home)

    def within(self, folder: str) -> "Context":
        return replace(self, cwd=self.path(folder))

    def elsewhere(self) -> "Context":
        """On another machine or in a container, whose home is not ours."""
        return replace(self, home="/remote", cwd="/remote", variables={})

    def read(self, path: str) -> None:
        self._touch(path, self.effects.reads)

    def read_tree(self, path: str) -> None:
        self.read(path)
        self.effects.trees.append(self.path(path))

    def write(self, path: str) -> None:
        self._touch(path, self.effects.writes)

    def fill(self, folder: str) -> None:
        """Files of unknown names are written in a folder."""
        self.write(f"{folder}/{UNKNOWN}")

    def _touch(self, path: str, paths: list[str]) -> None:
        if socket := _SOCKET.match(path):
            self.contact(socket[1] or socket[2])
        elif path not in ("", "-", "/dev/null"):
            paths.append(self.path(path))

    def configure(self, path: str) -> None:
        self.effects.configures.append(self.path(path))

    def mention(self, word: str) -> None:
        """A path may be glued to other text, as in `HEAD:.env` or `src=~/.aws,dst=/a`. Prose is no path."""
        if URL.match(word) or "\n" in word:
            return
        check_length(word)
        for part in _GLUE.split(word):
            if part and (" " not in part or _ABSOLUTE.match(part) or _DRIVE.match(part)):
                self.effects.mentions.append(self.path(part))

    def contact(self, url: str) -> None:
        """`url` may lack its scheme, or be a bare host."""
        check_length(url)
        self.spend()
        host = None if _BUCKET.match(url) else host_of(f"[{url}]" if _IPV6.fullmatch(url) else url)
        self.effects.contacts.append(Contact(host, url))

    def contact_if_url(self, word: str) -> None:
        if URL.match(word):
            self.contact(word)

    def run(self, language: Language, *words: str) -> None:
        """Queue an argument vector, or source text and its arguments."""
        check_depth(self.depth + 1)
        if words and words[0] != UNKNOWN:
            check_length(words[0])
            self.spend(len(words) + len(words[0]) // 64)
            self.work.pending.append((replace(self, depth=self.depth + 1), language, words))
        elif words:
            # The program is unknown, but its arguments still tell.
            self.run("argv", "_", *words[1:])

    def lookup(self, name: str) -> tuple[str, ...] | None:
        """A variable's possible values: as set, or as is usual, or None."""
        if name in self.variables:
            return self.variables[name]
        if name.isidentifier():
            self.effects.variables.append(name)
        if name in _UNDER_HOME:
            return (self.home + _UNDER_HOME[name],)
        if name in ("USER", "LOGNAME", "USERNAME"):
            return (posixpath.basename(self.home),)
        return {"PWD": (self.cwd,), "TMPDIR": ("/tmp",), "HOMEDRIVE": ("",), "IFS": (" ",)}.get(name)


_UNDER_HOME = {
    "HOME": "",
    "HOMEPATH": "",
    "USERPROFILE": "",
    "ZDOTDIR": "",
    "APPDATA": "/AppData/Roaming",
    "LOCALAPPDATA": "/AppData/Local",
    "DSH_HOME": "/.dsh",
    "CARGO_HOME": "/.cargo",
    "GNUPGHOME": "/.gnupg",
    "KUBECONFIG": "/.kube/config",
    "XDG_CONFIG_HOME": "/.config",
    "XDG_CACHE_HOME": "/.cache",
    "XDG_DATA_HOME": "/.local/share",
    "XDG_STATE_HOME": "/.local/state",
}
