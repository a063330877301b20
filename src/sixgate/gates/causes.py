"""From a cause to its code, its owner and its usual fix."""

from pathlib import Path

import msgspec.toml

from sixgate.gates.record import Code, Location, Problem, Whose
from sixgate.gates.tidy import tidy_reason


class Cause(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    whose: Whose
    code: Code | None = None
    fix: str | None = None


CAUSES = msgspec.toml.decode(Path(__file__).with_suffix(".toml").read_bytes(), type=dict[str, Cause])


def problem(cause: str, reason: str, location: Location | None = None, *, fix: str | None = None) -> Problem:
    known = CAUSES[cause]
    return Problem(
        code=known.code,
        cause=cause,
        reason=tidy_reason(reason),
        fix=fix or known.fix,
        whose=known.whose,
        location=location,
    )


def is_failure(found: Problem) -> bool:
    return found.whose != "nobody"
