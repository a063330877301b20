"""How a test tells its caller what it is doing, and asks for the CPU."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from sixgate.gates.record import Check, Gate, Stage


class Watcher:
    """Ignores everything and admits everything. Views and schedulers override what they need."""

    def began(self, step: str) -> None:
        """A gate (`T0` to `T5`) or a check (`turn`, `browser`) has begun."""

    def ended(self, step: Gate | str, result: Stage | Check) -> None:
        """It has ended. Steps that an earlier failure left untested are never announced."""

    @asynccontextmanager
    async def busy(self) -> AsyncIterator[None]:
        """Held around each CPU-heavy stretch, and never during the idle window.

        It is never nested. It covers packing until the host is ready; the tool calls and the turn;
        a new boot after a tool took the host down; and the browser.
        No deadline runs while a test waits here.
        """
        yield
