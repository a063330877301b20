"""How much CPU and memory this process can have, inside a container too."""

import math
import os
from contextlib import suppress
from pathlib import Path

import psutil

_CGROUP = Path("/sys/fs/cgroup")


class Resources:
    def __init__(self, most_cores: int | None = None) -> None:
        everything = range(os.cpu_count() or 1)
        self._cpus = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else set(everything)
        self.cores = min(len(self._cpus), most_cores or len(self._cpus))
        # Without a limit, the file is missing or says "max".
        with suppress(OSError, ValueError):
            quota, period = map(int, (_CGROUP / "cpu.max").read_text().split())
            self.cores = min(self.cores, math.ceil(quota / period))

    def busy_seconds(self) -> float:
        """CPU time that anyone has had on our cores, since some fixed moment."""
        times = psutil.cpu_times(percpu=True)
        return sum(cpu.user + cpu.system for number, cpu in enumerate(times) if number in self._cpus)

    def free_memory(self) -> int:
        free = psutil.virtual_memory().available
        with suppress(OSError, ValueError):
            limit = int((_CGROUP / "memory.max").read_text())
            # Not memory.current, which counts cached files that the kernel would give up.
            uses = dict(map(str.split, (_CGROUP / "memory.stat").read_text().splitlines()))
            free = min(free, limit - int(uses["anon"]) - int(uses["shmem"]))
        return free
