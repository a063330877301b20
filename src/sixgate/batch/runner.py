"""One attempt at one job. The same code runs here and on a cluster's worker."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

import anyio

from sixgate.batch.resources import Resources
from sixgate.batch.scheduler import TESTS_PER_CORE, Scheduler
from sixgate.errors import UsageError
from sixgate.gates.job import Job
from sixgate.gates.record import Report
from sixgate.gates.rig import Rig
from sixgate.gates.run import refused, run_test
from sixgate.gates.watcher import Watcher


@dataclass(frozen=True)
class Attempt:
    report: Report | None
    """None if the job had its known fingerprint."""
    crowded: bool = False


class Runner(Protocol):
    rigs: dict[str, Rig]
    """By `Job.dsh`."""
    room: anyio.CapacityLimiter
    """How many attempts may be under way."""

    async def attempt(self, job: Job, *, calm: bool) -> Attempt: ...


async def run_or_refuse(job: Job, rig: Rig, watcher: Watcher) -> Report | None:
    try:
        return await run_test(job, rig, watcher)
    except UsageError as error:
        return refused(job, rig, error)


class ThisMachine:
    def __init__(self, rigs: Mapping[str, Rig]) -> None:
        resources = Resources()
        self.rigs = dict(rigs)
        self._scheduler = Scheduler(resources)
        self.room = anyio.CapacityLimiter(resources.cores * TESTS_PER_CORE)

    async def attempt(self, job: Job, *, calm: bool) -> Attempt:
        with self._scheduler.seat(calm=calm) as seat:
            return Attempt(await run_or_refuse(job, self.rigs[job.dsh], seat), seat.crowded)
