"""The bundle as an npm tarball that needs nothing of the environment that made it.

It holds the JavaScript, a copy of sixgate and the libraries that the child imports. It runs on the
interpreter underneath any virtual environment. So `uvx`, a moved environment or an upgrade cannot break it.
"""

import gzip
import hashlib
import importlib.util
import io
import sys
import tarfile
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

import msgspec

from sixgate import __version__
from sixgate.errors import TroubleError

PACKAGE = "sixgate"
JS = Path(__file__).with_name("js")
LIBRARIES = (
    "anyio",
    "filelock",
    "idna",
    "msgspec",
    "sixgate",
    "tree_sitter",
    "tree_sitter_bash",
    "tree_sitter_javascript",
    "tree_sitter_powershell",
    "tree_sitter_typescript",
    "yaml",
)
# What anyio needs on some versions of Python, or in some of its own.
_LIBRARIES_IF_PRESENT = ("sniffio", "typing_extensions")
_NOT_RUN = {".pyi", ".c", ".h", ".js", ".mjs"}


class Interpreter(msgspec.Struct):
    paths: list[str]
    name: str
    """Looked for on PATH once every path is gone."""
    abi: str


class Stamp(msgspec.Struct):
    """The field `sixgate` of the bundle's package.json."""

    build: str
    """Changes whenever the content or the interpreter does."""
    python: Interpreter


@dataclass(frozen=True)
class Bundle:
    build: str
    files: dict[str, bytes]
    """By their path in the package."""

    def tarball(self) -> bytes:
        archive = io.BytesIO()
        with tarfile.open(fileobj=archive, mode="w") as tar:
            for name, content in sorted(self.files.items()):
                member = tarfile.TarInfo(f"package/{name}")
                member.size = len(content)
                tar.addfile(member, io.BytesIO(content))
        # The same build gives the same bytes, which pnpm's lock file insists on.
        return gzip.compress(archive.getvalue(), compresslevel=1, mtime=0)


def gather() -> Bundle:
    files = {path.relative_to(JS).as_posix(): path.read_bytes() for path in JS.rglob("*") if path.is_file()}
    files["python/start.py"] = Path(__file__).with_name("start.py").read_bytes()
    for library in (*LIBRARIES, *filter(importlib.util.find_spec, _LIBRARIES_IF_PRESENT)):
        files |= {f"python/{name}": path.read_bytes() for name, path in _files_of(library)}
    python = _interpreter()
    digest = hashlib.sha256(msgspec.json.encode(python))
    for name, content in sorted(files.items()):
        digest.update(f"{name}\0{len(content)}\0".encode() + content)
    stamp = Stamp(digest.hexdigest()[:12], python)
    manifest = msgspec.json.decode(files["package.json"]) | {"version": __version__, "sixgate": stamp}
    return Bundle(stamp.build, files | {"package.json": msgspec.json.format(msgspec.json.encode(manifest))})


def files_in(tarball: Path) -> dict[str, bytes]:
    with tarfile.open(tarball, "r|gz") as tar:
        members = ((member.name, tar.extractfile(member)) for member in tar)
        return {name.removeprefix("package/"): file.read() for name, file in members if file}


def _files_of(library: str) -> Iterator[tuple[str, Path]]:
    spec = importlib.util.find_spec(library)
    if not spec or not spec.origin:
        raise TroubleError(f"The library {library} is missing from this Python. Install sixgate again.")
    origin = Path(spec.origin)
    root = origin.parent if spec.submodule_search_locations else origin
    for path in root.rglob("*") if root.is_dir() else [root]:
        if path.suffix not in _NOT_RUN and path.parent.name != "__pycache__" and path.is_file():
            yield path.relative_to(root.parent).as_posix(), path


def _interpreter() -> Interpreter:
    # The standard library's `venv` finds the interpreter under an environment in the same way.
    base = Path(sys._base_executable)  # type: ignore[attr-defined]
    name = "python.exe" if sys.platform == "win32" else f"python3.{sys.version_info.minor}"
    # A link may be what survives a patch release, as with Homebrew, or its target may.
    paths = dict.fromkeys([str(base), str(base.resolve())])
    return Interpreter(list(paths), name, EXTENSION_SUFFIXES[0])
