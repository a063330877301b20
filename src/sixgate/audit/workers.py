"""Analyses a package's code files, in several processes where that pays. The result is the same."""

import gc
import signal
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sixgate.audit.code import Package
from sixgate.errors import TroubleError

if TYPE_CHECKING:
    from multiprocessing.connection import Connection
    from socket import socket

_BYTES_PER_WORKER = 300_000
_MAX_WORKERS = 4
# What opening one file costs, in bytes of code.
_PER_FILE = 2000
# Lots come to twice this at most, so that one byte can name each.
_SHARES = 100


@dataclass(frozen=True)
class _Lots:
    """Work that goes to whichever process is free, since a file's size is a poor guide to its cost."""

    lots: list[list[str]]
    tickets: "socket"

    def __iter__(self) -> Iterator[str]:
        while ticket := self.tickets.recv(1):
            yield from self.lots[ticket[0]]


@contextmanager
def reading_code(package: Package, workers: int) -> Iterator[None]:
    """Fills the package's ledger by the end of the block. Other processes start on it right away."""
    sizes = {name: package.tree.sizes[name] + _PER_FILE for name in package.names}
    count = min(workers, _MAX_WORKERS, len(sizes), sum(sizes.values()) // _BYTES_PER_WORKER)
    with ExitStack() as stack:
        names = stack.enter_context(_dealing(sizes)) if count > 1 else package.names
        pipes = [stack.enter_context(_worker(package, names)) for _ in range(count - 1)]
        yield
        _read(package, names)
        try:
            for pipe in pipes:
                package.ledger.merge(pipe.recv())
        except EOFError as error:
            raise TroubleError(
                "A worker of the audit ended early. Free some memory and try again."
            ) from error


@contextmanager
def _dealing(sizes: dict[str, int]) -> Iterator[_Lots]:
    from socket import socketpair

    # Neighbours import each other, so they go together.
    lots: list[list[str]] = []
    share, room = sum(sizes.values()) / _SHARES, 0.0
    for name, size in sizes.items():
        if size > room:
            lots.append([])
            room = share
        lots[-1].append(name)
        room -= size
    lots.sort(key=lambda lot: sum(map(sizes.__getitem__, lot)), reverse=True)
    dealer, tickets = socketpair()
    with tickets:
        with dealer:
            dealer.sendall(bytes(range(len(lots))))
        yield _Lots(lots, tickets)


@contextmanager
def _worker(package: Package, names: Iterable[str]) -> Iterator["Connection"]:
    # Loaded late, since a small package is done sooner than this is imported.
    import multiprocessing

    ours, theirs = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.Process(target=_work, args=(package, names, theirs), daemon=True)
    with ours:
        with theirs:
            process.start()
        try:
            yield ours
        finally:
            process.kill()
            process.join()


def _work(package: Package, names: Iterable[str], pipe: "Connection") -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _read(package, names)
    pipe.send(package.ledger)


def _read(package: Package, names: Iterable[str]) -> None:
    # Nodes are made by the million, so the collector runs once a file, and over new objects alone.
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        for name in names:
            package.read_file(name)
            gc.collect(0)
    finally:
        if was_enabled:
            gc.enable()
