"""npm's version ranges and platform lists."""

from collections.abc import Sequence

import nodesemver

_FAR_FUTURE = "999999.0.0"
# The library's patterns backtrack, and no real range is this long.
_LONGEST = 256


def admits(wanted: str, version: str) -> bool:
    return len(wanted) <= _LONGEST and bool(nodesemver.satisfies(version, wanted, loose=False))


def is_capped(wanted: str) -> bool:
    """Some future release falls outside it. So does every release for text that is no range."""
    return not admits(wanted, _FAR_FUTURE)


def lists(allowed: Sequence[str], value: str) -> bool:
    """npm's rule for `os` and `cpu`, where `!name` excludes."""
    named = [entry for entry in allowed if not entry.startswith("!")]
    return f"!{value}" not in allowed and (not named or value in named or "any" in named)
