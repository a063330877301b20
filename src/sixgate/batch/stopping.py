"""Run tests in an event loop that a signal stops in good order."""

import asyncio
import signal
from collections.abc import Awaitable, Callable

import anyio

_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


def run_until_stopped(work: Callable[[], Awaitable[object]]) -> int | None:
    """The shell's exit status for the signal that cancelled the work, or None if the work ended."""
    received: list[int] = []

    async def main() -> None:
        loop = asyncio.get_running_loop()
        with anyio.CancelScope() as scope:

            def stop(number: int, _: object) -> None:
                received.append(number)
                loop.call_soon_threadsafe(scope.cancel)

            # A signal that is ignored, as under nohup, stays ignored.
            heeded = [number for number in _SIGNALS if signal.getsignal(number) != signal.SIG_IGN]
            before = {number: signal.signal(number, stop) for number in heeded}
            try:
                await work()
            finally:
                for number, handler in before.items():
                    signal.signal(number, handler)

    try:
        anyio.run(main)
    except ExceptionGroup as group:
        raise _first(group) from None
    return 128 + received[0] if received else None


def _first(error: Exception) -> Exception:
    return _first(error.exceptions[0]) if isinstance(error, ExceptionGroup) else error
