"""One plugin on one DSH, with its gates shown live."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace

import anyio.lowlevel

from sixgate.batch.plan import Plan
from sixgate.batch.results import Results
from sixgate.batch.resume import Saved
from sixgate.batch.stopping import run_until_stopped
from sixgate.gates.job import Job
from sixgate.gates.record import Report
from sixgate.gates.rig import prepare_rig
from sixgate.gates.run import run_test
from sixgate.gates.watcher import Watcher


def test_one(plan: Plan) -> int:
    rig = prepare_rig(plan.versions[0])
    [job] = plan.jobs({plan.versions[0]: rig})
    results, saved = Results(plan.out, plan.format), Saved(plan.out, resume=plan.resume)

    async def report_of(job: Job) -> Report:
        with _watcher(plan) as watcher:
            report = await run_test(job, rig, watcher)
        await anyio.lowlevel.checkpoint_if_cancelled()
        if report:
            return results.save(report)
        return saved.report(job, rig.dsh_build) or await report_of(replace(job, known_fingerprint=None))

    async def test() -> None:
        resumed = saved.resumed(job, rig.dsh_build)
        report = await report_of(resumed) if isinstance(resumed, Job) else resumed
        results.add(report)
        results.finish()
        if plan.format == "text":
            from sixgate.report.results.terminal import print_report

            print_report(report)

    return run_until_stopped(test) or results.exit_status


def _watcher(plan: Plan) -> AbstractContextManager[Watcher]:
    if plan.format != "text":
        return nullcontext(Watcher())
    from sixgate.plugin.spec import public
    from sixgate.report.results.live import LiveGates

    return LiveGates(public(plan.specs[0]))
