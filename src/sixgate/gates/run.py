"""One job to one report. This is the one place where our own trouble becomes "untested"."""

import platform
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import msgspec

from sixgate import __version__
from sixgate.errors import TroubleError, UsageError
from sixgate.gates.build import BuildError
from sixgate.gates.causes import problem
from sixgate.gates.job import Job
from sixgate.gates.record import GATES, Check, Environment, Report, Stage
from sixgate.gates.rig import Rig
from sixgate.gates.sheet import Sheet
from sixgate.gates.trial import Trial
from sixgate.gates.verdict import decide
from sixgate.gates.watcher import Watcher
from sixgate.host.cache import require_space
from sixgate.host.scratch import scratch_folder
from sixgate.plugin.spec import Folder, Tarball, canonical, parse_spec
from sixgate.policy.secrets import REDACTED
from sixgate.sandbox.process import StarvedError
from sixgate.text import one_line

_FIXED_WORDS = {"verdict", "failure_code", "whose", "outcome", "cause", "input"}


async def run_test(job: Job, rig: Rig, watcher: Watcher) -> Report | None:
    """None if the job's known fingerprint still holds. Bad input raises `UsageError`."""
    sheet = Sheet(watcher)
    try:
        async with scratch_folder() as scratch:
            await Trial(job, rig, sheet, scratch).run()
            if any(stage.passed is False for gate, stage in sheet.stages.items() if gate != "T0"):
                _unless_disk_is_full(sheet, scratch)
    except BuildError as error:
        sheet.end("T0", error.problem, error.log)
    except UsageError:
        raise
    except Exception as error:  # noqa: BLE001
        expected = isinstance(error, TroubleError | OSError)
        reason = str(error) if expected else f"sixgate has a bug; please report it: {error!r}"
        found = problem("starved" if isinstance(error, StarvedError) else "trouble", reason)
        if gate := sheet.open_gate:
            sheet.end(gate, found)
        else:
            sheet.end_check(
                "browser" if "turn" in sheet.checks else "turn", Check(passed=None, reason=found.reason)
            )
    if sheet.fingerprint and sheet.fingerprint == job.known_fingerprint:
        return None
    return _masked(_report(job, rig, sheet), job.options.config.secrets)


def refused(job: Job, rig: Rig, error: Exception) -> Report:
    """Bad input as a report, so that a batch goes on."""
    sheet = Sheet(Watcher())
    sheet.end("T0", problem("bad-input", str(error)))
    return _report(job, rig, sheet)


async def portable(job: Job, rig: Rig) -> Job:
    """The job with its local inputs packed, so that it runs on another machine."""
    local = [
        spec for spec in (*job.specs, *job.options.others) if isinstance(parse_spec(spec), Folder | Tarball)
    ]
    async with scratch_folder() as scratch:
        trial = Trial(job, rig, Sheet(Watcher()), scratch)
        try:
            return replace(job, parcels={spec: (await trial.package(spec)).as_parcel() for spec in local})
        except BuildError as error:
            raise TroubleError(str(error)) from error


def _unless_disk_is_full(sheet: Sheet, scratch: Path) -> None:
    try:
        require_space(scratch)
    except TroubleError:
        sheet.stages = {gate: stage for gate, stage in sheet.stages.items() if stage.passed or gate == "T0"}
        raise


def _masked(report: Report, secrets: list[str]) -> Report:
    def mask(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: child if key in _FIXED_WORDS else mask(child) for key, child in value.items()}
        if isinstance(value, list):
            return list(map(mask, value))
        for secret in secrets if isinstance(value, str) else ():
            value = value.replace(secret, REDACTED)
        return value

    return msgspec.convert(mask(msgspec.to_builtins(report)), Report) if secrets else report


def _report(job: Job, rig: Rig, sheet: Sheet) -> Report:
    stages = {gate: sheet.stages.get(gate, Stage()) for gate in GATES}
    verdict, found = decide(stages)
    package = sheet.packages[0] if len(job.specs) == 1 and sheet.packages else None
    label = "all together" if len(job.specs) > 1 else _label(job.specs[0])
    version = package.manifest.string("version") if package else None
    machine, baseline = rig.ready or (None, None)
    responded = ", ".join(call.tool for call in sheet.calls)
    return Report(
        plugin=one_line(package.name if package and package.name else label, 214),
        version=version and one_line(version, 100),
        dsh_version=rig.dsh_version,
        tested_at=datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"),
        stages=stages,
        verdict=verdict,
        failure_code=found.code if found else None,
        cause=found.cause if found else None,
        reason=found.reason
        if found
        else one_line(f"All six gates passed. These tools responded: {responded}."),
        fix=found.fix if found else None,
        whose=found.whose if found else None,
        location=found.location if found else None,
        input=job.input,
        warnings=sheet.warnings,
        deviations=job.options.deviations,
        calls=sheet.calls,
        checks=sheet.checks,
        environment=Environment(
            sixgate=__version__,
            dsh_build=rig.dsh_build,
            node=baseline.node if baseline else None,
            pnpm=machine.toolchain.pnpm_version if machine else None,
            platform=f"{platform.system()} {platform.machine()}",
            package_digest=package.digest if package else None,
            fingerprint=sheet.fingerprint,
            sandbox=machine.sandbox.limits.describe() if machine else {},
        ),
    )


def _label(spec: str) -> str:
    """A name for a plugin whose manifest gave none."""
    name = canonical(spec)
    return Path(name).name if Path(name).is_absolute() else name
