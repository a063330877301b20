"""The bounds on one confined command."""

import os
from dataclasses import dataclass

from sixgate.sandbox.log import LOG_BYTES

TICK_S = 0.2
_THREADS = 4096


@dataclass(frozen=True)
class Limits:
    memory: int = 3 << 30
    processes: int = 256
    disk: int = 4 << 30

    @property
    def launcher(self) -> list[str]:
        """The kernel's backstop for what could happen between two samples."""
        return ["prlimit", f"--nproc={_THREADS}", f"--fsize={self.disk + (1 << 20)}", "--core=0", "--"]

    def exceeded(self, *, memory: int, processes: int, disk: int) -> str | None:
        breaches = {
            f"more than {self.processes} processes": processes > self.processes,
            f"more than {self.memory >> 20} MB of memory": memory > self.memory,
            f"more than {self.disk >> 20} MB of disk": disk > self.disk,
        }
        return next((breach for breach, happened in breaches.items() if happened), None)

    def describe(self) -> dict[str, str]:
        sampled = f"sampled every {TICK_S} s"
        # The kernel exempts root from RLIMIT_NPROC.
        backstop = f"; {_THREADS} threads by rlimit" if os.getuid() else ""
        return {
            "network": "none after T1",
            "files": "allow-listed reads; writes to scratch only",
            "time": "a deadline for each step, kept from outside",
            "memory": f"{self.memory >> 20} MB resident, {sampled}",
            "processes": f"{self.processes}, {sampled}{backstop}",
            "disk": f"{self.disk >> 20} MB, {sampled}; each file by rlimit",
            "log": f"{LOG_BYTES >> 10} kB for each step",
        }
