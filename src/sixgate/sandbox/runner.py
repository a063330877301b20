"""Start a command in bubblewrap."""

import json
import socket
import subprocess
import tempfile
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import anyio
import psutil
from anyio.abc import Process, UNIXSocketStream

from sixgate.errors import TroubleError
from sixgate.sandbox.limits import Limits
from sixgate.sandbox.log import BoundedLog
from sixgate.sandbox.meter import Meter
from sixgate.sandbox.process import Confined, StarvedError
from sixgate.sandbox.walls import Walls
from sixgate.text import one_line

STDOUT_BYTES = 16 << 20
REMEDY = (
    "The sandbox needs unprivileged user namespaces. "
    "Ubuntu 24.04: run `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`, or give bwrap an "
    "AppArmor profile. Docker: add `--security-opt seccomp=unconfined --security-opt apparmor=unconfined "
    "--security-opt systempaths=unconfined`. Windows: use WSL2, not WSL1. macOS: use the GitHub Action."
)


@dataclass(frozen=True)
class Outcome:
    status: int
    log: str
    stdout: str
    """Empty unless it was asked for apart from the log."""
    timed_out: bool
    breach: str | None

    @property
    def ok(self) -> bool:
        return self.status == 0 and not self.timed_out and not self.breach


@dataclass(frozen=True)
class Sandbox:
    bwrap: Path
    limits: Limits = field(default_factory=Limits)

    async def check(self, scratch: Path) -> None:
        async with self.start(["true"], Walls(scratch)) as process:
            if await process.wait():
                raise TroubleError(
                    f"The sandbox does not work here ({one_line(process.log.text, 200)}). {REMEDY}"
                )

    async def run(
        self, command: Sequence[str], walls: Walls, *, seconds: float, capture: bool = False
    ) -> Outcome:
        stdout = BoundedLog(STDOUT_BYTES)
        async with self.start(command, walls, stdout=stdout if capture else None) as process:
            with process.within(seconds) as deadline:
                await process.wait()
            await process.stop()
            status = await process.wait()
        if deadline.starved:
            raise StarvedError
        process.rule_out_our_fault(status)
        return Outcome(status, process.log.text, stdout.text, deadline.passed, process.breach)

    @asynccontextmanager
    async def start(
        self,
        command: Sequence[str],
        walls: Walls,
        *,
        stdout: BoundedLog | None = None,
        fds: Sequence[int] = (),
    ) -> AsyncIterator[Confined]:
        """Nothing in the sandbox outlives the block."""
        temporary = Path(tempfile.mkdtemp(prefix="tmp-", dir=walls.scratch.parent))
        with anyio.CancelScope(shield=True):
            bwrap, pid = await self._spawn(command, walls, temporary, fds, apart=stdout is not None)
        init = None
        with suppress(psutil.NoSuchProcess):
            init = psutil.Process(pid) if pid else None
        meter = Meter(pid, [walls.scratch, temporary])
        try:
            async with bwrap, anyio.create_task_group() as tasks:
                process = Confined(bwrap, init, meter, tasks)
                try:
                    process.watch(self.limits, stdout)
                    yield process
                finally:
                    await process.stop()
                    tasks.cancel_scope.cancel()
        except BaseExceptionGroup as group:
            # Callers know nothing of the helper tasks, and expect their own exception back.
            raise group.exceptions[0] from None

    async def _spawn(
        self, command: Sequence[str], walls: Walls, temporary: Path, fds: Sequence[int], *, apart: bool
    ) -> tuple[Process, int]:
        ours, theirs = socket.socketpair()
        with theirs:
            arguments = ["--info-fd", str(theirs.fileno()), *walls.arguments(temporary)]
            bwrap = await anyio.open_process(
                [self.bwrap, *arguments, "--", *self.limits.launcher, *command],
                # Given to bubblewrap itself: --clearenv would leave ours readable in /proc/1/environ.
                env={"PATH": "/usr/bin:/bin", **walls.env},
                cwd="/",
                stdin=subprocess.DEVNULL,
                stderr=subprocess.PIPE if apart else subprocess.STDOUT,
                pass_fds=[theirs.fileno(), *fds],
                # Ctrl-C must reach only us, or the plugin would be blamed for dying of it.
                start_new_session=True,
            )
        info = b""
        async with await UNIXSocketStream.from_socket(ours) as stream:
            async for chunk in stream:
                if (info := info + chunk).rstrip().endswith(b"}"):
                    return bwrap, int(json.loads(info)["child-pid"])
        return bwrap, 0
