"""Which saved reports still hold."""

import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import msgspec

from sixgate.batch.suspects import SLOW_CHECK_MS
from sixgate.errors import UsageError
from sixgate.gates.job import Job
from sixgate.gates.record import Report
from sixgate.gates.store import load_report
from sixgate.plugin.spec import Published, Repository, parse_spec

_EXACT_VERSION = re.compile(r".+@\d+\.\d+\.\d+(?:-[\w.-]+)?")
_WHOLE_COMMIT = re.compile(r"[0-9a-f]{40}")


class _Problem(msgspec.Struct):
    cause: str


class _Step(msgspec.Struct):
    passed: bool | None = msgspec.field(name="pass", default=None)
    ms: int = 0
    problem: _Problem | None = None


class _Environment(msgspec.Struct):
    dsh_build: str
    package_digest: str | None
    fingerprint: str | None


class _Outline(msgspec.Struct):
    """The few fields of a report that decide. Logs are skipped, which is what makes a large folder quick."""

    input: str
    tested_at: str
    verdict: str
    environment: _Environment
    stages: dict[str, _Step]
    checks: dict[str, _Step]

    @property
    def settled(self) -> bool:
        causes = {stage.problem.cause for stage in self.stages.values() if stage.problem}
        slow = any(check.passed is None and check.ms >= SLOW_CHECK_MS for check in self.checks.values())
        return self.verdict != "untested" and not slow and not causes & {"starved", "trouble"}


class _Entry(msgspec.Struct, gc=False):
    file: str
    tested_at: str
    digest: str | None
    fingerprint: str | None


class Saved:
    """The newest report of each input on each DSH build. A file that is no report is left alone."""

    def __init__(self, folder: Path, *, resume: bool) -> None:
        self._folder = folder
        self._entries: dict[tuple[str, str], _Entry] = {}
        decode = msgspec.json.Decoder(_Outline).decode
        for path in folder.glob("*.json") if resume else ():
            with suppress(OSError, ValueError, RecursionError, msgspec.DecodeError):
                self._remember(path.name, decode(path.read_text(encoding="utf-8-sig")))

    def resumed(self, job: Job, dsh_build: str) -> Job | Report:
        """The saved report if it is sure to hold. Else the job, which may yet find its package unchanged."""
        entry = self._entries.get((job.input, dsh_build))
        if not entry or not entry.fingerprint:
            return job
        if not _cannot_change(job):
            return replace(job, known_fingerprint=entry.fingerprint)
        if job.fingerprint(dsh_build, [entry.digest or ""]) != entry.fingerprint:
            return job
        return self.report(job, dsh_build) or job

    def report(self, job: Job, dsh_build: str) -> Report | None:
        """None if the file has gone or is damaged."""
        if not (entry := self._entries.get((job.input, dsh_build))):
            return None
        path = self._folder / entry.file
        try:
            return msgspec.structs.replace(load_report(path), evidence=str(path))
        except UsageError:
            return None

    def _remember(self, file: str, outline: _Outline) -> None:
        environment = outline.environment
        key = outline.input, environment.dsh_build
        if key not in self._entries or self._entries[key].tested_at < outline.tested_at:
            fingerprint = environment.fingerprint if outline.settled else None
            self._entries[key] = _Entry(file, outline.tested_at, environment.package_digest, fingerprint)


def _cannot_change(job: Job) -> bool:
    """npm never gives a version other content, and a commit is named after its content."""
    if len(job.specs) > 1 or job.options.others:
        return False
    with suppress(UsageError):
        match parse_spec(job.specs[0]):
            case Published(request) as spec if not spec.is_url:
                return bool(_EXACT_VERSION.fullmatch(request))
            case Repository(ref=str(ref)):
                return bool(_WHOLE_COMMIT.fullmatch(ref))
    return False
