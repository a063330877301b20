"""What every format for many reports has in common."""

import tempfile
import weakref
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from typing import Self, TextIO

from sixgate.gates.record import Report


class Rendering(ABC):
    """Takes reports as they come, keeps none of them, and is written once at the end."""

    @abstractmethod
    def add(self, report: Report) -> None: ...

    @abstractmethod
    def write(self, out: TextIO) -> None: ...

    def extend(self, reports: Iterable[Report]) -> Self:
        for report in reports:
            self.add(report)
        return self


class Spool:
    """Text that must wait for the totals above it. It moves to disk as it grows."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(2**18, "w+", encoding="utf-8", newline="")  # noqa: SIM115
        weakref.finalize(self, self._file.close)

    def add(self, text: str) -> None:
        self._file.write(text)

    def lines(self) -> Iterator[str]:
        self._file.seek(0)
        yield from self._file
