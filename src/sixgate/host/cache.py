"""The user's cache of downloaded programs. An item is whole or absent, whoever else is filling it."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

import platformdirs

from sixgate.errors import TroubleError

LEAST_FREE_BYTES = 200 << 20
_DONE = ".complete"


def cache_folder() -> Path:
    return Path(os.environ.get("SIXGATE_CACHE") or platformdirs.user_cache_dir("sixgate")).resolve()


def require_space(folder: Path) -> None:
    """A full disk breaks plugins and downloads in many ways, which would hide the cause."""
    free = shutil.disk_usage(folder).free
    if free < LEAST_FREE_BYTES:
        raise TroubleError(
            f"The disk that holds {cache_folder()} is full ({free >> 20} MB free). "
            "Make room, or set SIXGATE_CACHE to another place."
        )


def cached(name: str) -> Path | None:
    folder = cache_folder() / name
    return folder if (folder / _DONE).exists() else None


def fill_once(name: str, label: str, fill: Callable[[Path], object]) -> Path:
    """The item's folder, filled first if need be, with `label` shown as progress."""
    if folder := cached(name):
        return folder

    from filelock import FileLock
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    folder = cache_folder() / name
    folder.parent.mkdir(parents=True, exist_ok=True)
    console = Console(stderr=True, markup=False, highlight=False)
    console.print(f"{label} (once)", style="dim")
    columns = SpinnerColumn(), TextColumn("working"), TimeElapsedColumn()
    with (
        Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress,
        FileLock(f"{folder}.lock"),
    ):
        progress.add_task(name)
        if not cached(name):
            # Filled in place, because conda packages record their prefix.
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            try:
                fill(folder)
                (folder / _DONE).touch()
            except (TroubleError, OSError):
                require_space(folder)
                raise
            finally:
                if not cached(name):
                    shutil.rmtree(folder, ignore_errors=True)
    return folder
