"""Which files of a package are read, and their text. Links are never followed."""

import codecs
import os
import posixpath
import re
import stat
from dataclasses import dataclass, field
from pathlib import Path

from sixgate.audit.ledger import Ledger, Place
from sixgate.syntax.javascript.project import ENDINGS

MAX_FILES = 20_000
MAX_BYTES = 16 * 1024 * 1024

_MAX_JSON_BYTES = 256 * 1024
_DECLARATIONS = re.compile(r"\.d\.[cm]?ts\Z")
_WINDOWS_JUNCTION = 0xA0000003
# What can run, but is not JavaScript or TypeScript.
_FOREIGN = {
    **dict.fromkeys([".node", ".so", ".dylib", ".dll", ".exe", ".wasm", ".jsc"], "it is compiled code"),
    **dict.fromkeys([".py", ".rb", ".pl", ".php", ".lua", ".coffee"], "it is code in another language"),
    **dict.fromkeys([".sh", ".bash", ".ps1", ".bat", ".cmd", ".vbs"], "it is a shell script"),
    **dict.fromkeys([".vue", ".svelte", ".astro"], "it is a component in a format that is not read"),
}


@dataclass
class Tree:
    root: Path
    sizes: dict[str, int] = field(default_factory=dict)
    """Every regular file, by its path from the root with forward slashes."""
    truncated: bool = False

    def walk(self, folder: str, ledger: Ledger) -> None:
        waiting = [folder]
        while waiting:
            folder = waiting.pop()
            try:
                with os.scandir(self.root / folder) as listing:
                    entries = [(entry.name, entry.stat(follow_symlinks=False)) for entry in listing]
            except OSError as error:
                ledger.gap(Place(folder or ".", 1), f"the folder cannot be read ({error.strerror})")
                continue
            for base, status in entries:
                name = posixpath.join(folder, base)
                if base in (".git", "node_modules"):
                    continue
                if is_link(status):
                    ledger.gap(Place(name, 1), "it is a link, and links are not followed")
                elif stat.S_ISDIR(status.st_mode):
                    waiting.append(name)
                elif stat.S_ISREG(status.st_mode):
                    self.sizes[name] = status.st_size
                else:
                    ledger.gap(Place(name, 1), "it is not a regular file")

    def is_real_folder(self, folder: str) -> bool:
        """Whether it lies inside the root, with no link on the way."""
        path = self.root / folder
        return ".." not in folder.split("/") and os.path.isdir(path) and path.resolve() == path  # noqa: PTH112

    def code_files(self, entries: set[str], ledger: Ledger) -> list[str]:
        """The files to analyse. `entries` are run whatever their names end in."""
        names = []
        for name in sorted(self.sizes):
            ending = posixpath.splitext(name)[1].lower()
            if ending in _FOREIGN:
                ledger.gap(Place(name, 1), _FOREIGN[ending])
            elif name in entries or (ending in ENDINGS and not _DECLARATIONS.search(name)):
                names.append(name)
        if len(names) > MAX_FILES:
            self.truncated = True
            beyond = f"{len(names) - MAX_FILES:,} files from here on are past the limit of {MAX_FILES:,}"
            ledger.gap(Place(names[MAX_FILES], 1), beyond)
        return [name for name in names[:MAX_FILES] if self.fits(name, ledger)]

    def inert_files(self) -> list[str]:
        """What code may import, though it never runs."""
        small = (name for name, size in self.sizes.items() if size <= _MAX_JSON_BYTES)
        return [name for name in small if name.endswith(".json") or _DECLARATIONS.search(name)]

    def fits(self, name: str, ledger: Ledger) -> bool:
        if self.sizes[name] > MAX_BYTES:
            self.truncated = True
            ledger.gap(Place(name, 1), f"it is larger than {MAX_BYTES >> 20} MB")
        return self.sizes[name] <= MAX_BYTES


def is_link(status: os.stat_result) -> bool:
    return stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", 0) == _WINDOWS_JUNCTION


def read_text(root: Path, name: str, ledger: Ledger) -> bytes:
    """The file as UTF-8 without a byte order mark. It is empty if it is not text."""
    try:
        with open(f"{root}/{name}", "rb") as file:  # noqa: PTH123 - joining Paths costs more than the reading
            data = file.read()
    except OSError as error:
        ledger.gap(Place(name, 1), f"it cannot be read ({error.strerror})")
        return b""
    data = data.removeprefix(codecs.BOM_UTF8)
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    try:
        data.isascii() or data.decode()
    except UnicodeDecodeError:
        if b"\0" in data:
            ledger.gap(Place(name, 1), "it is binary, or text that is not UTF-8")
            return b""
        ledger.gap(Place(name, 1), "it has bytes that are not UTF-8; the rest was read")
        return data.decode(errors="replace").encode()
    return data
