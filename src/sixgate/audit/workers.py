"""Analyses a package's code files, in several processes where that pays. The result is the same."""

import gc
import signal
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from sixgate.audit.code import Package
from sixgate.errors import TroubleError

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

_BYTES_PER_WORKER = 300_000
_MAX_WORKERS = 4
# What reading the manifest and the patch, and opening one file, cost in bytes of code.
_OWN_WORK = 200_000
_PER_FILE = 2000


@contextmanager
def reading_code(package: Package, workers: int) -> Iterator[None]:
    """Fills the package's ledger by the end of the block. Other processes start on it right away."""
    sizes = {name: package.tree.sizes[name] + _PER_FILE for name in package.names}
    count = max(1, min(workers, _MAX_WORKERS, len(sizes), sum(sizes.values()) // _BYTES_PER_WORKER))
    own, *others = _shares(sizes, count)
    with ExitStack() as stack:
        pipes = [stack.enter_context(_worker(package, share)) for share in others]
        yield
        _read(package, own)
        try:
            for pipe in pipes:
                package.ledger.merge(pipe.recv())
        except EOFError as error:
            raise TroubleError(
                "A worker of the audit ended early. Free some memory and try again."
            ) from error


def _shares(sizes: dict[str, int], count: int) -> list[list[str]]:
    shares: list[list[str]] = [[] for _ in range(count)]
    loads = [_OWN_WORK] + [0] * (count - 1)
    for name in sorted(sizes, key=sizes.__getitem__, reverse=True):
        lightest = loads.index(min(loads))
        shares[lightest].append(name)
        loads[lightest] += sizes[name]
    # Neighbours import each other, so they go together. The largest goes last, to be freed at exit.
    return [sorted(share[1:]) + share[:1] for share in shares]


@contextmanager
def _worker(package: Package, share: list[str]) -> Iterator["Connection"]:
    # Loaded late, since a small package is done sooner than this is imported.
    import multiprocessing

    ours, theirs = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.Process(target=_work, args=(package, share, theirs), daemon=True)
    with ours:
        with theirs:
            process.start()
        try:
            yield ours
        finally:
            process.kill()
            process.join()


def _work(package: Package, share: list[str], pipe: "Connection") -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _read(package, share)
    pipe.send(package.ledger)


def _read(package: Package, share: list[str]) -> None:
    # Nodes are made by the million, so the collector runs once a file, and over new objects alone.
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        for name in share:
            package.read_file(name)
            gc.collect(0)
    finally:
        if was_enabled:
            gc.enable()
