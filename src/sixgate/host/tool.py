"""Run one of our own tools (git, npm, pip) outside the sandbox. None of these calls runs plugin code."""

import os
import shutil
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import anyio

from sixgate.errors import TroubleError

TIMEOUT_S = 900
# Where util-linux is there, a tool ends with us even if we are killed outright.
_TETHER = [setpriv, "--pdeathsig", "KILL"] if (setpriv := shutil.which("setpriv")) else []


@dataclass(frozen=True)
class ToolRun:
    ok: bool
    stdout: str
    stderr: str

    @property
    def complaint(self) -> str:
        return (self.stderr.strip() or self.stdout.strip())[-600:]


async def run_tool(
    *command: str | Path, cwd: Path, env: Mapping[str, str] | None = None, given: str = ""
) -> ToolRun:
    with anyio.move_on_after(TIMEOUT_S):
        done = await anyio.run_process(
            [*_TETHER, *command],
            cwd=cwd,
            env={**os.environ, **(env or {})},
            input=given.encode() or None,
            stdin=None if given else subprocess.DEVNULL,
            check=False,
        )
        stdout, stderr = (stream.decode(errors="replace") for stream in (done.stdout, done.stderr))
        return ToolRun(done.returncode == 0, stdout, stderr)
    raise TroubleError(f"{Path(command[0]).name} did not finish within {TIMEOUT_S} s. Check the network.")
