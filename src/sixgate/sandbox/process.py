"""A running sandbox: its output, its deadlines and its end."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import anyio
import psutil
from anyio.abc import ByteReceiveStream, Process, TaskGroup

from sixgate.errors import TroubleError
from sixgate.sandbox.limits import TICK_S, Limits
from sixgate.sandbox.log import BoundedLog
from sixgate.sandbox.meter import Meter

# A deadline stretches to this multiple before the machine counts as starved.
_MOST_STRETCH = 8


class StarvedError(TroubleError):
    def __init__(self) -> None:
        super().__init__("The machine had too little CPU or memory left for the test.")


@dataclass
class Deadline:
    scope: anyio.CancelScope
    due: float
    """Moves later by the time that other load takes from the sandbox."""
    latest: float

    @property
    def passed(self) -> bool:
        return self.scope.cancelled_caught

    @property
    def starved(self) -> bool:
        """It passed before the sandbox had had its time on the CPU."""
        return self.passed and self.due > self.latest


class Confined:
    def __init__(self, bwrap: Process, init: psutil.Process | None, meter: Meter, tasks: TaskGroup) -> None:
        self._bwrap = bwrap
        self._init = init
        self._deadlines: list[Deadline] = []
        self._open_streams = 0
        self.meter = meter
        self.log = BoundedLog()
        self.accompany = tasks.start_soon
        """Start a task that ends with the sandbox."""
        self.breach: str | None = None
        """The limit for which it was stopped."""

    def watch(self, limits: Limits, stdout: BoundedLog | None) -> None:
        for stream, log in (self._bwrap.stdout, stdout or self.log), (self._bwrap.stderr, self.log):
            if stream:
                self._open_streams += 1
                self.accompany(self._drain, stream, log)
        self.accompany(self._enforce, limits)

    @contextmanager
    def within(self, seconds: float) -> Iterator[Deadline]:
        """Cancel the block after `seconds`, not counting time that other load took from the sandbox."""
        now = anyio.current_time()
        with anyio.CancelScope() as scope:
            deadline = Deadline(scope, now + seconds, now + seconds * _MOST_STRETCH)
            self._deadlines.append(deadline)
            try:
                yield deadline
            finally:
                self._deadlines.remove(deadline)

    async def wait(self) -> int:
        """The exit status, once nothing in it runs and its output has been read."""
        status = await self._bwrap.wait()
        while self._open_streams or self._init_lives():
            await anyio.sleep(0.002)
        return status

    def rule_out_our_fault(self, status: int) -> None:
        """Raise if the command ended because of this machine."""
        if status == 128 + signal.SIGKILL and not self.breach and self.meter.memory_ran_out():
            raise StarvedError
        if status and self.log.text.startswith(("bwrap: ", "prlimit: ")):
            raise TroubleError(f"The sandbox did not start: {self.log.text}")

    async def stop(self) -> None:
        """Killing a namespace's first process kills every other. Nothing inside needs a clean exit."""
        with anyio.CancelScope(shield=True):
            with suppress(psutil.NoSuchProcess, ProcessLookupError):
                (self._init or self._bwrap).kill()
            await self._bwrap.wait()
            while self._init_lives():
                await anyio.sleep(0.002)

    async def _drain(self, stream: ByteReceiveStream, log: BoundedLog) -> None:
        try:
            async for chunk in stream:
                log.write(chunk)
        finally:
            self._open_streams -= 1

    async def _enforce(self, limits: Limits) -> None:
        sampled_at, waited = anyio.current_time(), 0.0
        while True:
            await anyio.sleep(TICK_S)
            sample, now = self.meter.sample(), anyio.current_time()
            # The kernel books a wait only when it ends, so some is carried over to the next sample.
            waited = min(waited, TICK_S) + sample.waited_s
            # Waiting behind its own processes earns the sandbox no time.
            lost = max(0.0, min(waited, now - sampled_at - sample.ran_s))
            sampled_at, waited = now, waited - lost
            for deadline in self._deadlines:
                deadline.due += lost
                if now >= min(deadline.due, deadline.latest):
                    deadline.scope.cancel()
            if not self.breach:
                disk = await self.meter.disk()
                self.breach = limits.exceeded(memory=sample.memory, processes=sample.processes, disk=disk)
                if self.breach:
                    await self.stop()

    def _init_lives(self) -> bool:
        with suppress(psutil.NoSuchProcess):
            return bool(
                self._init and self._init.is_running() and self._init.status() != psutil.STATUS_ZOMBIE
            )
        return False
