"""Run many jobs: skip what is unchanged, test the rest, and confirm what load may have caused."""

from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from pathlib import Path

import anyio
import anyio.lowlevel
import anyio.to_thread
import msgspec

from sixgate.batch.results import Results
from sixgate.batch.resume import Saved
from sixgate.batch.runner import Runner
from sixgate.batch.suspects import is_suspect
from sixgate.batch.view import View
from sixgate.gates.job import Job
from sixgate.gates.record import Report

_REDRAW_S = 0.5


class Batch:
    def __init__(self, saved: Saved, results: Results, view: View) -> None:
        self._saved = saved
        self._results = results
        self._view = view
        self._output = anyio.CapacityLimiter(1)
        self._suspects: list[Job] = []
        self._installed: set[tuple[str, str]] = set()

    async def run(self, jobs: Sequence[Job], runner: Runner) -> list[Job]:
        """Returns the jobs that passed T1."""
        self._view.progress.total += len(jobs)
        waiting = []
        for job in jobs:
            await anyio.lowlevel.checkpoint_if_cancelled()
            resumed = self._saved.resumed(job, runner.rigs[job.dsh].dsh_build)
            if isinstance(resumed, Job):
                waiting.append(resumed)
            else:
                self._publish(job, resumed, unchanged=True)
        async with self._redrawing():
            await self._round(waiting, runner, calm=False)
            # Together at the end, so that the batch does not drain for each one.
            suspects, self._suspects = self._suspects, []
            if suspects:
                await self.note(f"Confirming {len(suspects):,} that other tests may have held up.")
                await self._round(suspects, runner, calm=True)
        return [job for job in jobs if (job.input, job.dsh) in self._installed]

    async def note(self, message: str) -> None:
        await self._write(lambda: self._view.note(message))

    async def _round(self, jobs: Iterable[Job], runner: Runner, *, calm: bool) -> None:
        async def test(job: Job, place: object) -> None:
            try:
                await self._test(job, runner, calm=calm)
            finally:
                runner.room.release_on_behalf_of(place)

        async with anyio.create_task_group() as tests:
            for job in jobs:
                await runner.room.acquire_on_behalf_of(place := object())
                tests.start_soon(test, job, place)

    async def _test(self, job: Job, runner: Runner, *, calm: bool) -> None:
        attempt = await runner.attempt(job, calm=calm)
        report = attempt.report or self._saved.report(job, runner.rigs[job.dsh].dsh_build)
        if not report:
            await self._test(replace(job, known_fingerprint=None), runner, calm=calm)
        elif attempt.report and attempt.crowded and not calm and is_suspect(report):
            self._suspects.append(job)
        else:
            await self._write(lambda: self._publish(job, report, unchanged=not attempt.report))

    def _publish(self, job: Job, report: Report, *, unchanged: bool) -> None:
        self._view.progress.erase()
        report = report if unchanged else self._results.save(_naming_its_plugins(job, report))
        self._results.add(report)
        self._view.add(report, unchanged=unchanged)
        if report.stages["T1"].passed:
            self._installed.add((job.input, job.dsh))

    async def _write(self, output: Callable[[], None]) -> None:
        """On a thread: a slow disk or a paused reader must not stop the loop that keeps the deadlines."""
        await anyio.to_thread.run_sync(output, limiter=self._output)

    @asynccontextmanager
    async def _redrawing(self) -> AsyncIterator[None]:
        async def redraw() -> None:
            while True:
                await self._write(self._view.progress.draw)
                await anyio.sleep(_REDRAW_S)

        async with anyio.create_task_group() as tasks:
            tasks.start_soon(redraw)
            yield
            tasks.cancel_scope.cancel()


def _naming_its_plugins(job: Job, report: Report) -> Report:
    if len(job.specs) == 1:
        return report
    names = ", ".join(Path(spec).as_posix().rpartition("/node_modules/")[2] for spec in job.specs)
    deviations = [*report.deviations, f"--installed: tested as a whole: {names}"]
    return msgspec.structs.replace(report, deviations=deviations)
