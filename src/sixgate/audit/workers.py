"""Analyses a package's code files, in several processes where that pays. The result is the same."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sixgate.audit.code import read_file
from sixgate.audit.files import Tree, read_text
from sixgate.audit.ledger import Ledger
from sixgate.errors import TroubleError
from sixgate.syntax.javascript.project import Project

_BYTES_PER_WORKER = 400_000
_MAX_WORKERS = 4


def open_project(root: Path, names: list[str], aliases: dict[str, str], ledger: Ledger) -> Project:
    return Project(names, lambda name: read_text(root, name, ledger), aliases)


@contextmanager
def _collecting_by_hand() -> Iterator[None]:
    """Nodes are made by the million and hold no cycles, so the collector's passes would be wasted."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _read_share(root: Path, names: list[str], aliases: dict[str, str], share: list[str]) -> Ledger:
    ledger = Ledger()
    project = open_project(root, names, aliases, ledger)
    with _collecting_by_hand():
        for name in share:
            read_file(project, name, ledger)
            project.forget()
            gc.collect(0)
    return ledger


def _shares(sizes: dict[str, int], count: int) -> list[list[str]]:
    shares: list[list[str]] = [[] for _ in range(count)]
    loads = [0] * count
    for name in sorted(sizes, key=sizes.__getitem__, reverse=True):
        lightest = loads.index(min(loads))
        shares[lightest].append(name)
        loads[lightest] += sizes[name]
    return [sorted(share) for share in shares]


def read_code(tree: Tree, names: list[str], aliases: dict[str, str], workers: int) -> Ledger:
    sizes = {name: tree.sizes[name] for name in names}
    count = min(workers, _MAX_WORKERS, len(names), sum(sizes.values()) // _BYTES_PER_WORKER)
    if count < 2:
        return _read_share(tree.root, names, aliases, names)

    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

    own, *others = _shares(sizes, count)
    with ProcessPoolExecutor(len(others)) as pool:
        results = [pool.submit(_read_share, tree.root, names, aliases, share) for share in others]
        ledger = _read_share(tree.root, names, aliases, own)
        try:
            for result in results:
                ledger.merge(result.result())
        except BrokenProcessPool as error:
            raise TroubleError("A worker of the audit was killed. Free some memory and try again.") from error
    return ledger
