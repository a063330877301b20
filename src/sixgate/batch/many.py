"""Many tests, on this machine or on a cluster."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from importlib.util import find_spec

from sixgate.batch.plan import Plan
from sixgate.batch.results import Results, say
from sixgate.batch.resume import Saved
from sixgate.batch.rounds import Batch
from sixgate.batch.runner import Runner, ThisMachine
from sixgate.batch.stopping import run_until_stopped
from sixgate.batch.view import View
from sixgate.bundle.profile import Profile
from sixgate.errors import UsageError
from sixgate.gates.job import Job
from sixgate.gates.rig import Rig, prepare_rig


def test_many(plan: Plan) -> int:
    if plan.cluster and not find_spec("distributed"):
        raise UsageError("--cluster needs Dask. Install sixgate with its `cluster` extra.")
    # A cluster's client needs a DSH of its own only to build folders.
    here = {dsh: prepare_rig(dsh) for dsh in plan.versions if plan.options.build or not plan.cluster}
    results = Results(plan.out, plan.format)
    view = View(on_stdout=plan.format == "text", with_dsh=len(plan.versions) > 1)
    batch = Batch(Saved(plan.out, resume=plan.resume), results, view)

    async def test() -> None:
        async with _runner(plan, here, batch) as runner:
            jobs = plan.jobs(runner.rigs)
            installed = await batch.run(jobs, runner)
            if plan.profile:
                await batch.run(_together(plan, installed), runner)

    try:
        stopped = run_until_stopped(test)
    finally:
        view.progress.erase()
    view.finish()
    if stopped:
        # No Markdown or JUnit: a part of the results could be taken for a pass of the whole.
        say(f"Stopped after {view.progress.done:,} of {view.progress.total:,}. --resume goes on from here.")
        return stopped
    results.finish()
    return results.exit_status


@asynccontextmanager
async def _runner(plan: Plan, here: Mapping[str, Rig], batch: Batch) -> AsyncIterator[Runner]:
    if not plan.cluster:
        yield ThisMachine(here)
        return
    from sixgate.batch.cluster import connect

    async with connect(plan.cluster, plan.options.show, batch.note) as cluster:
        for dsh in plan.versions:
            await cluster.prepare(dsh, here.get(dsh))
        yield cluster


def _together(plan: Plan, installed: list[Job]) -> list[Job]:
    groups = {dsh: tuple(job.specs[0] for job in installed if job.dsh == dsh) for dsh in plan.versions}
    # One name, whichever plugins a version admits, so that the versions share a row of the table.
    name = f"--installed {Profile(str(plan.profile)).folder}"
    return [
        Job(specs, dsh, plan.options, plan.out, input=name) for dsh, specs in groups.items() if len(specs) > 1
    ]
