"""The real web UI in the system's Chromium, inside the sandbox."""

import importlib.util
import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

import msgspec

from sixgate.errors import TroubleError
from sixgate.host import model
from sixgate.host.profile import Profile

VISIT_S = 45
# Ubuntu's `chromium-browser` is a snap, which cannot start in our sandbox, so Chrome comes before it.
_PROGRAMS = ("chromium", "google-chrome", "google-chrome-stable", "chromium-browser")
# Playwright, and what its releases import.
_LIBRARIES = ("playwright", "greenlet", "pyee", "typing_extensions")
_MOUNT = "/opt/visitor"


class Sight(msgspec.Struct, frozen=True):
    text: str | None = None
    """What the page shows. None if it never finished loading."""
    errors: list[str] = []
    """Uncaught, or logged to the console."""
    kept: list[str] = []
    """Thrown in plugins' code and caught by the page."""


@dataclass(frozen=True)
class Browser:
    program: Path
    shown: dict[str, Path]

    async def visit(self, profile: Profile) -> tuple[Sight | None, str]:
        """What was seen, or None if the browser never got to look; and the log."""
        command = [str(_python()), "-S", f"{_MOUNT}/visitor.py", str(self.program)]
        command += profile.web_command("mend_web_ui.yml")
        walls = profile.walls(model.ENVIRONMENT, self.shown)
        outcome = await profile.machine.sandbox.run(command, walls, seconds=VISIT_S, capture=True)
        try:
            return msgspec.json.decode(outcome.stdout.strip().rpartition("\n")[2], type=Sight), outcome.log
        except msgspec.DecodeError:
            return None, outcome.log


def _python() -> Path:
    return Path(sys.executable).resolve()


def find_browser() -> Browser:
    """Raises `TroubleError` with the way to get what is missing."""
    names = [chosen] if (chosen := os.environ.get("SIXGATE_CHROMIUM")) else _PROGRAMS
    programs = (Path(path).resolve() for path in map(shutil.which, names) if path)
    program = next((path for path in programs if path.name != "snap"), None)
    if not program:
        raise TroubleError(
            "Chromium was not found. Install it (`apt install chromium`; not the snap) or Chrome, "
            "or set SIXGATE_CHROMIUM to its path."
        )
    shown = {f"{_MOUNT}/visitor.py": Path(__file__).with_name("visitor.py")}
    if not importlib.util.find_spec("playwright"):
        raise TroubleError(
            'Playwright was not found. Install the extra: `pip install ".[browser]"` in a clone.'
        )
    for spec in map(importlib.util.find_spec, _LIBRARIES):
        if spec and spec.origin:
            path = Path(spec.origin).parent if spec.submodule_search_locations else Path(spec.origin)
            shown[f"{_MOUNT}/{path.name}"] = path
    for path in _python(), Path(sys.base_prefix, sys.platlibdir), program.parent:
        shown[str(path)] = path
    return Browser(program, shown)
