"""Try an unpacked bundle as DSH would, without DSH."""

import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path

import msgspec

from sixgate.bundle.pack import Stamp
from sixgate.text import one_line

_TIMEOUT_S = 60
_RISKY_CALL = {"tool": "bash", "args": {"command": "cat ~/.ssh/id_rsa"}, "cwd": "/"}


class Packed(msgspec.Struct):
    version: str
    sixgate: Stamp

    def python(self) -> str | None:
        """The one that js/interpreter.js picks."""
        wanted = self.sixgate.python
        return next((path for path in wanted.paths if Path(path).exists()), None) or shutil.which(wanted.name)


def read_packed(package: Path) -> Packed:
    return msgspec.json.decode((package / "package.json").read_bytes(), type=Packed)


def first_changed(package: Path, files: Mapping[str, bytes]) -> str | None:
    """The first of `files` that the package has lost, or holds with other content."""
    for name, content in files.items():
        if not (package / name).is_file() or (package / name).read_bytes() != content:
            return name
    return None


def python_fault(package: Path) -> str | None:
    """Why the bundle's Python does not stop a call that reads a key, or None if it does. Nothing is read."""
    packed = read_packed(package)
    if not (python := packed.python()):
        return f"its Python is gone ({packed.sixgate.python.paths[0]})"
    request = {"id": 1, "method": "sentinel.judge", "params": {"call": _RISKY_CALL}}
    try:
        done = subprocess.run(
            [python, "-I", "-S", "-X", "utf8", package / "python" / "start.py"],
            input=msgspec.json.encode(request) + b"\n",
            capture_output=True,
            timeout=_TIMEOUT_S,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"its Python does not run ({error})"
    if b'"decision":"ask"' in done.stdout:
        return None
    said = (done.stderr.strip() or done.stdout.strip() or b"it said nothing").splitlines()[-1]
    return f"its Python does not work ({one_line(said.decode(errors='replace'))})"
