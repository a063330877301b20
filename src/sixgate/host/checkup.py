"""What `test` needs of this machine, and whether it is there. Nothing is downloaded."""

import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from sixgate.errors import TroubleError
from sixgate.host.builds import DEFAULT_DSH, MOUNT, find_build
from sixgate.host.cache import cache_folder, require_space
from sixgate.host.chromium import find_browser
from sixgate.host.health import Finding
from sixgate.host.machine import working_sandbox
from sixgate.host.toolchain import cached_toolchain, find_bwrap

_NOT_YET = "not fetched yet", "The first `sixgate test` fetches it."


def check_machine() -> Iterator[Finding]:
    checks: dict[str, Callable[[], str | None]] = {
        "cache": _cache,
        "sandbox": _sandbox,
        "Node and pnpm": _toolchain,
        "DSH": _dsh,
    }
    for subject, check in checks.items():
        try:
            detail = check()
        except (TroubleError, OSError) as error:
            problem, _, remedy = str(error).partition(". ")
            yield Finding(subject, "broken", problem, remedy or None)
        else:
            yield Finding(subject, "ok", detail) if detail else Finding(subject, "absent", *_NOT_YET)
    git = shutil.which("git")
    yield Finding("git", "ok", git) if git else Finding("git", "absent", "not on PATH", "Git URLs need it.")
    try:
        yield Finding("browser", "ok", str(find_browser().program))
    except TroubleError as error:
        yield Finding("browser", "absent", "the browser check stays untested", str(error))


def _cache() -> str:
    folder = cache_folder()
    folder.mkdir(parents=True, exist_ok=True)
    require_space(folder)
    return f"{folder}, {shutil.disk_usage(folder).free >> 30} GB free"


def _sandbox() -> str | None:
    if sys.platform == "linux" and not find_bwrap():
        return None
    return f"{working_sandbox().bwrap} works"


def _toolchain() -> str | None:
    if not (toolchain := cached_toolchain()):
        return None
    _require_runs(toolchain.bin / "node", toolchain.prefix)
    return f"Node {toolchain.node_version}, pnpm {toolchain.pnpm_version}"


def _dsh() -> str | None:
    if not (build := find_build(DEFAULT_DSH)):
        return None
    _require_runs(build.root / Path(build.command[0]).relative_to(MOUNT), build.root.parent.parent)
    return build.label


def _require_runs(program: Path, item: Path) -> None:
    try:
        subprocess.run([program, "--version"], capture_output=True, check=True, timeout=60)
    except (OSError, subprocess.SubprocessError) as error:
        raise TroubleError(f"{program.name} does not run. Delete {item}, and it is fetched again.") from error
