"""What the command line asked for, as jobs."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from sixgate.batch.results import Format
from sixgate.errors import UsageError
from sixgate.gates.job import Job, Options
from sixgate.gates.rig import Rig
from sixgate.plugin.spec import Folder, Tarball, parse_spec


@dataclass(frozen=True, kw_only=True)
class Plan:
    specs: Sequence[str]
    versions: Sequence[str]
    options: Options
    out: Path
    format: Format
    resume: bool
    cluster: str | None
    profile: str | None
    """The user's profile that the specs are from. After each alone, they are tested together."""

    def jobs(self, rigs: Mapping[str, Rig]) -> list[Job]:
        """One for each input and build, however often and in whatever spelling they were named."""
        jobs: dict[tuple[str, str], Job] = {}
        for spec in absolute(self.specs):
            for dsh, rig in rigs.items():
                job = Job((spec,), dsh, self.options, self.out)
                jobs.setdefault((job.input, rig.dsh_build), job)
        return list(jobs.values())


def absolute(specs: Iterable[str]) -> tuple[str, ...]:
    """Paths made absolute, so that a report names them alike on any machine."""
    return tuple(map(_absolute, specs))


def _absolute(text: str) -> str:
    with suppress(UsageError):
        if isinstance(spec := parse_spec(text), Folder | Tarball):
            return str(spec.path)
    return text
