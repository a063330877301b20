"""Run jobs on the workers of a Dask cluster."""

import logging
import uuid
import warnings
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import CancelledError
from contextlib import asynccontextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar, cast

import anyio
from distributed import Client, KilledWorker
from distributed.comm.addressing import parse_address
from distributed.comm.registry import get_backend

from sixgate import __version__
from sixgate.batch.resources import Resources
from sixgate.batch.runner import Attempt, run_or_refuse
from sixgate.batch.scheduler import TESTS_PER_CORE
from sixgate.batch.worker import Terms, Unfit, identify, work
from sixgate.errors import TroubleError, UsageError
from sixgate.gates.job import Job
from sixgate.gates.rig import Rig
from sixgate.gates.run import portable, refused
from sixgate.gates.watcher import Watcher
from sixgate.text import one_line

_CONNECT_S = 10
_CENSUS_S = 1
_Answer = TypeVar("_Answer")
Note = Callable[[str], Awaitable[None]]


class Cluster:
    def __init__(self, client: Client, show: tuple[Path, ...], note: Note) -> None:
        self._client = client
        self._terms = Terms(uuid.uuid4().hex, __version__, show)
        self._note = note
        self.rigs: dict[str, Rig] = {}
        self._workers: set[str] | None = None
        self._unfit: dict[str, set[str]] = {}
        self._packing = anyio.CapacityLimiter(Resources().cores)
        self.room = anyio.CapacityLimiter(1)

    async def prepare(self, dsh: str, builder: Rig | None) -> None:
        """Learns the name of the workers' build. `builder` is this machine's own, for `--build`."""
        rig = await self._ask(dsh, identify, dsh)
        if isinstance(rig, Unfit):
            raise TroubleError(f"No worker can test on DSH {dsh}. {rig.why}")
        self.rigs[dsh] = replace(rig, ready=builder.ready, trouble=builder.trouble) if builder else rig

    async def attempt(self, job: Job, *, calm: bool) -> Attempt:
        rig = self.rigs[job.dsh]
        try:
            async with self._packing:
                job = await portable(job, rig)
        except UsageError as error:
            return Attempt(refused(job, rig, error))
        except (TroubleError, OSError) as error:
            return await self._here(job, replace(rig, trouble=str(error)))
        try:
            answer = await self._ask(job.dsh, work, job, calm)
        except KilledWorker:
            answer = Unfit("", "Several workers died while they ran this test.")
        if isinstance(answer, Attempt):
            return answer
        return await self._here(job, replace(rig, ready=None, trouble=answer.why))

    async def count_workers(self) -> None:
        """Keeps enough jobs under way for whoever is there."""
        while True:
            cores = await self._client.nthreads()
            if not cores and self._workers != set():
                await self._note("Waiting for a worker to join the cluster.")
            self._workers = set(cores)
            self.room.total_tokens = max(1, sum(cores.values()) * TESTS_PER_CORE)
            await anyio.sleep(_CENSUS_S)

    async def _ask(self, dsh: str, task: Callable[..., _Answer | Unfit], *arguments: Any) -> _Answer | Unfit:
        """An unfit worker answers at once, and would swallow the batch if it were not passed over."""
        unfit = self._unfit.setdefault(dsh, set())
        while True:
            fit = sorted((self._workers or set()) - unfit) if unfit else None
            choice = {"workers": fit, "allow_other_workers": True} if fit else {}
            future = self._client.submit(task, self._terms, *arguments, pure=False, **choice)
            answer = cast(_Answer | Unfit, await future)
            if not isinstance(answer, Unfit):
                return answer
            if answer.worker not in unfit:
                unfit.add(answer.worker)
                await self._note(f"The worker {answer.worker} is passed over. {one_line(answer.why)}")
            self._workers = set(await self._client.nthreads())
            if self._workers <= unfit:
                return answer

    async def _here(self, job: Job, rig: Rig) -> Attempt:
        """Puts trouble into a report, in the words that a local test would use."""
        async with self._packing:
            return Attempt(await run_or_refuse(job, rig, Watcher()))


@asynccontextmanager
async def connect(address: str, show: tuple[Path, ...], note: Note) -> AsyncIterator[Cluster]:
    # Dask would print tracebacks for what we put in a sentence, and advise against sending tarballs.
    logging.disable(logging.CRITICAL)
    warnings.filterwarnings("ignore", "Sending large graph")
    try:
        # A client that is given an unknown scheme cannot be closed.
        get_backend(parse_address(address)[0])
        client = await Client(address, timeout=_CONNECT_S, asynchronous=True)
    except (ValueError, TypeError) as error:
        raise UsageError(f"--cluster {address}: {one_line(str(error))}") from error
    except (OSError, RuntimeError) as error:
        why = one_line(str(error.__cause__ or error))
        raise TroubleError(f"Could not connect to a Dask scheduler at {address}: {why}") from error
    try:
        async with anyio.create_task_group() as tasks:
            cluster = Cluster(client, show, note)
            tasks.start_soon(cluster.count_workers)
            yield cluster
            tasks.cancel_scope.cancel()
    except* (CancelledError, ConnectionError) as group:
        raise TroubleError(f"Lost the scheduler at {address}. --resume goes on from here.") from group
    except* ImportError as group:
        raise TroubleError("The scheduler and each worker need sixgate[cluster] installed.") from group
    finally:
        with anyio.move_on_after(_CONNECT_S, shield=True):
            await client.close()
