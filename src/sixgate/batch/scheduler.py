"""Share one machine between tests: idle windows overlap, and CPU-heavy stretches take turns."""

from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager

import anyio

from sixgate.batch.resources import Resources
from sixgate.gates.watcher import Watcher

TESTS_PER_CORE = 12
"""Enough to keep a core busy while the others sit out their 12 s."""
TEST_MEMORY = 600 << 20
_STRETCHES_PER_CORE = 4
_TICK_S = 0.25


class Scheduler:
    """Admits one stretch for each core, and more while those wait on the network or on a plugin that hangs.

    A calm test starts a stretch only while no other is using the CPU, or while whole cores stand idle.
    """

    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._seated: set[Seat] = set()
        self._busy: set[Seat] = set()
        self._changed = anyio.Event()
        # Each lock is a queue, of which only the head watches the machine.
        self._newcomers = anyio.Lock()
        self._returning = anyio.Lock()

    @contextmanager
    def seat(self, *, calm: bool, on_admission: Callable[[], None] = lambda: None) -> Iterator["Seat"]:
        seat = Seat(self, calm, on_admission)
        try:
            yield seat
        finally:
            self._seated.discard(seat)
            self._announce()

    @asynccontextmanager
    async def stretch(self, seat: "Seat") -> AsyncIterator[None]:
        # The tool calls follow the window at once. To hold them back would watch the plugin for longer.
        if seat.stretches != 1 or seat.calm:
            async with self._returning if seat.stretches else self._newcomers:
                await self._turn_of(seat)
        seat.stretches += 1
        seat.on_admission()
        for other in self._seated - {seat}:
            other.crowded = seat.crowded = True
        self._seated.add(seat)
        self._busy.add(seat)
        self._announce()
        try:
            yield
        finally:
            self._busy.remove(seat)
            self._announce()

    async def _turn_of(self, seat: "Seat") -> None:
        cores = self._resources.cores
        idle = 0.0
        while True:
            calm = seat.calm or any(other.calm for other in self._busy)
            assured, wanted = (1, min(cores - 0.3, 4)) if calm else (cores, 0.5)
            most = cores * _STRETCHES_PER_CORE if idle >= wanted else assured
            if len(self._busy) < most and (seat.stretches or self._has_room()):
                return
            idle = await self._idle_cores()

    def _has_room(self) -> bool:
        if self._returning.locked():
            return False
        # A test in its first stretch has not taken its memory yet. One more share is kept in hand.
        growing = sum(seat.stretches == 1 for seat in self._busy)
        return not self._seated or self._resources.free_memory() >= (growing + 2) * TEST_MEMORY

    async def _idle_cores(self) -> float:
        """Waits for a tick. A stretch that begins or ends cuts it short, and spoils the measure."""
        changed, began, used = self._changed, anyio.current_time(), self._resources.busy_seconds()
        with anyio.move_on_after(_TICK_S):
            await changed.wait()
        if changed.is_set():
            return 0
        in_use = (self._resources.busy_seconds() - used) / (anyio.current_time() - began)
        return self._resources.cores - in_use

    def _announce(self) -> None:
        self._changed.set()
        self._changed = anyio.Event()


class Seat(Watcher):
    """One test's place in the scheduler."""

    def __init__(self, scheduler: Scheduler, calm: bool, on_admission: Callable[[], None]) -> None:
        self._scheduler = scheduler
        self.calm = calm
        self.stretches = 0
        self.on_admission = on_admission
        self.crowded = False
        """Whether another test ran beside it."""

    @asynccontextmanager
    async def busy(self) -> AsyncIterator[None]:
        async with self._scheduler.stretch(self):
            yield
