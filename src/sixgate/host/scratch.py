"""Folders that last for one test."""

import os
import shutil
import subprocess
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import anyio
import anyio.to_thread
from filelock import FileLock, Timeout

from sixgate.host.cache import cache_folder, require_space


@asynccontextmanager
async def scratch_folder() -> AsyncIterator[Path]:
    # In the cache, because /tmp is often memory.
    root = cache_folder() / "scratch"
    root.mkdir(parents=True, exist_ok=True)
    require_space(root)
    folder = root / os.urandom(8).hex()
    lock = folder.with_suffix(".lock")
    try:
        with FileLock(lock, thread_local=False):
            folder.mkdir(mode=0o700)
            try:
                yield folder
            finally:
                with anyio.CancelScope(shield=True):
                    await anyio.to_thread.run_sync(_remove, folder)
    finally:
        lock.unlink(missing_ok=True)


def sweep_scratch() -> None:
    """Remove what a killed sixgate left behind."""
    for folder in (cache_folder() / "scratch").glob("*/"):
        lock = folder.with_suffix(".lock")
        with suppress(Timeout):
            with FileLock(lock, blocking=False):
                _remove(folder)
            lock.unlink(missing_ok=True)


def _remove(folder: Path) -> None:
    with suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)
    if sys.platform == "linux" and folder.exists():
        # A plugin can leave folders that are unreadable, or nested past Python's stack.
        for command in ["chmod", "-R", "u+rwx"], ["rm", "-rf"]:
            subprocess.run([*command, folder], check=False, capture_output=True)
