"""What a Dask worker does with a job."""

import concurrent.futures
import threading
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path

from anyio.from_thread import BlockingPortal, start_blocking_portal
from distributed import get_worker, secede

from sixgate import __version__
from sixgate.batch.resources import Resources
from sixgate.batch.runner import Attempt, run_or_refuse
from sixgate.batch.scheduler import Scheduler
from sixgate.gates.job import Job
from sixgate.gates.rig import Rig, prepare_rig
from sixgate.plugin.spec import canonical

_POLL_S = 0.2
_SETUP = threading.Lock()
# Entered once and never left, because a sandbox dies with the thread that started it.
_LOOP = start_blocking_portal()


@dataclass(frozen=True)
class Terms:
    """What one batch needs of a worker."""

    batch: str
    sixgate: str
    show: tuple[Path, ...]


@dataclass(frozen=True)
class Unfit:
    """This worker cannot do the job, but another may."""

    worker: str
    why: str


def identify(terms: Terms, dsh: str) -> Rig | Unfit:
    """The names of the build, which the client needs before it can resume."""
    rig = _rig(terms, dsh)
    return replace(rig, ready=None) if isinstance(rig, Rig) else rig


def work(terms: Terms, job: Job, calm: bool) -> Attempt | Unfit:
    """Holds one of Dask's threads only until the test is admitted, so a worker takes what it has room for."""
    if isinstance(rig := _rig(terms, job.dsh), Unfit):
        return rig
    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    with _SETUP:
        portal, scheduler = _machine(worker.state.nthreads)
    others = _unshadowed(job, job.options.others)
    job = replace(job, specs=_unshadowed(job, job.specs), options=replace(job.options, others=others))
    admitted = threading.Event()

    async def attempt() -> Attempt:
        with scheduler.seat(calm=calm, on_admission=admitted.set) as seat:
            return Attempt(await run_or_refuse(job, rig, seat), seat.crowded)

    test = portal.start_task_soon(attempt)
    seceded = False
    while not concurrent.futures.wait([test], _POLL_S).done:
        # Dask cannot stop a running task. It marks the task when its client has gone.
        if task.state == "cancelled":
            test.cancel()
            return Attempt(None)
        if admitted.is_set() and not seceded:
            secede()
            seceded = True
    return test.result()


def _rig(terms: Terms, dsh: str) -> Rig | Unfit:
    address = get_worker().address
    if terms.sixgate != __version__:
        return Unfit(address, f"It has sixgate {__version__}, and the client has {terms.sixgate}.")
    if missing := [folder for folder in terms.show if not folder.is_dir()]:
        return Unfit(address, f"It has no folder {missing[0]} to show.")
    with _SETUP:
        rig = _prepared(dsh, terms.batch)
    return rig if rig.ready else Unfit(address, rig.trouble)


@lru_cache(16)
def _prepared(dsh: str, _batch: str) -> Rig:
    """Anew for each batch, so that a worker recovers from trouble that has passed."""
    return prepare_rig(dsh)


@cache
def _machine(cores: int) -> tuple[BlockingPortal, Scheduler]:
    portal = _LOOP.__enter__()
    return portal, portal.call(Scheduler, Resources(cores))


def _unshadowed(job: Job, specs: Iterable[str]) -> tuple[str, ...]:
    """An npm name stays one, even if the worker was started beside a folder of that name."""
    return tuple(
        f"npm:{spec}" if spec not in job.parcels and Path(canonical(spec)).is_absolute() else spec
        for spec in specs
    )
