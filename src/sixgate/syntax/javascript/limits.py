"""Limits on the analysis. What lies beyond one is unknown, or is reported as not analysed."""

import time

MAX_DEPTH = 2000
MAX_ARGUMENTS = 250
MAX_VISITS = 500_000
MAX_OTHER_FILE = 400_000
"""The size of the largest file that is opened to look up a constant or a caller for another."""
_TICKS_BETWEEN_LOOKS = 32


class TooDeepError(Exception):
    """The code is nested beyond `MAX_DEPTH`."""


class TooCostlyError(Exception):
    """The clock has run out, or more than `MAX_VISITS` are remembered."""


class Clock:
    """Counts this thread's CPU time, so that a busy machine gives the same result."""

    def __init__(self) -> None:
        self._deadline = float("inf")
        self._ticks = 0

    def allow(self, seconds: float) -> None:
        self._deadline = time.thread_time() + seconds

    def tick(self) -> None:
        self._ticks += 1
        if not self._ticks % _TICKS_BETWEEN_LOOKS and time.thread_time() > self._deadline:
            raise TooCostlyError
