"""What a sandbox uses, read from outside it."""

import os
import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import anyio

_DISK_STEP = 32 << 20
# A connection or a name look-up that finds nobody moves one of these counters in /proc/net.
_UNREACHED = {"IpOutNoRoutes", "TcpAttemptFails", "UdpNoPorts", "Ip6OutNoRoutes", "Udp6NoPorts"}


@dataclass(frozen=True)
class Sample:
    processes: int = 0
    memory: int = 0
    ran_s: float = 0
    """CPU time that its processes' main threads got since the last sample."""
    waited_s: float = 0
    """The longest that one of them was ready to run without a CPU."""


class Meter:
    def __init__(self, init_pid: int, folders: list[Path]) -> None:
        self._init = Path("/proc", str(init_pid))
        self._proc = f"{self._init}/root/proc"
        self._folders = folders
        self._times: dict[str, tuple[int, int]] = {}
        self._free_when_measured = shutil.disk_usage(folders[0]).free
        self._disk = 0
        self._oom_kills = _oom_kills()

    def sample(self) -> Sample:
        before, self._times = self._times, {}
        pages = ran = waited = 0
        pids = self._pids()
        for pid in pids:
            # Plain strings and files: this runs several times a second for each sandbox.
            with suppress(OSError, ValueError, IndexError):
                pages += int(_words(f"{self._proc}/{pid}/statm")[1])
                running, waiting, _ = map(int, _words(f"{self._proc}/{pid}/schedstat"))
                self._times[pid] = running, waiting
                ran += running - before.get(pid, (0, 0))[0]
                waited = max(waited, waiting - before.get(pid, (0, 0))[1])
        return Sample(len(pids), pages * os.sysconf("SC_PAGE_SIZE"), ran / 1e9, waited / 1e9)

    async def disk(self) -> int:
        """Bytes written. The folders are walked only after their file system has lost some space."""
        free = shutil.disk_usage(self._folders[0]).free
        lost = self._free_when_measured - free
        if lost > _DISK_STEP:
            du = await anyio.run_process(
                ["du", "-skc", *self._folders], check=False, env={"LC_ALL": "C"}, start_new_session=True
            )
            if b"Permission denied" in du.stderr:
                self._disk += lost
            else:
                self._disk = (int(du.stdout.split()[-2]) << 10) + self._deleted_but_open()
        if not 0 <= lost <= _DISK_STEP:
            self._free_when_measured = free
        return self._disk

    def failed_contacts(self) -> int:
        """How often any process in the sandbox has tried to reach something and found nobody."""
        counters: dict[str, str] = {}
        with suppress(OSError):
            lines = [line.split() for line in (self._init / "net/snmp").read_text().splitlines()]
            for (group, *names), (_, *values) in zip(lines[::2], lines[1::2], strict=True):
                counters |= {group[:-1] + name: value for name, value in zip(names, values, strict=False)}
            counters |= dict(line.split() for line in (self._init / "net/snmp6").read_text().splitlines())
        return sum(int(counters.get(name, 0)) for name in _UNREACHED)

    def memory_ran_out(self) -> bool:
        """Whether the kernel has killed anything on this machine for lack of memory, since the start."""
        return _oom_kills() > self._oom_kills

    def _pids(self) -> list[str]:
        with suppress(OSError):
            # Until bubblewrap has changed the root, this path shows the whole machine.
            if os.stat(self._proc).st_dev != os.stat("/proc").st_dev:  # noqa: PTH116
                return [name for name in os.listdir(self._proc) if name.isdigit()]  # noqa: PTH208
        return []

    def _deleted_but_open(self) -> int:
        sizes: dict[int, int] = {}
        for pid in self._pids():
            with suppress(OSError):
                for status in map(Path.stat, Path(self._proc, pid, "fd").iterdir()):
                    if not status.st_nlink:
                        sizes[status.st_ino] = status.st_blocks * 512
        return sum(sizes.values())


def _oom_kills() -> int:
    with suppress(OSError, IndexError):
        return int(Path("/proc/vmstat").read_text().partition("\noom_kill ")[2].split()[0])
    return 0


def _words(path: str) -> list[bytes]:
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123
        return file.read(256).split()
