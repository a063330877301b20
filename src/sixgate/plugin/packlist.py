"""Which of a folder's files npm would pack."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sixgate.errors import UsageError
from sixgate.plugin.archive import MAX_BYTES, MAX_ENTRIES
from sixgate.plugin.fetch import npm_pack
from sixgate.text import one_line

_OPTIONS = ("--dry-run", "--offline")


class Packlists:
    """Starting npm costs far more than listing a folder, so one run also serves the tests that wait."""

    def __init__(self) -> None:
        self._waiting: dict[Path, dict[str, Any] | None] = {}

    @contextmanager
    def expecting(self, folders: list[Path]) -> Iterator[None]:
        self._waiting |= dict.fromkeys(folders)
        try:
            yield
        finally:
            for folder in folders:
                self._waiting.pop(folder, None)

    async def files(self, folder: Path, scratch: Path) -> list[str]:
        answer = self._waiting.pop(folder, None) or await self._ask(folder, scratch)
        if error := answer.get("error"):
            raise UsageError(f"npm cannot pack {folder}: {one_line(str(error.get('summary')))}")
        if answer["unpackedSize"] > MAX_BYTES or answer["entryCount"] > MAX_ENTRIES:
            raise UsageError(f"{folder} packs to more than {MAX_BYTES >> 20} MB or {MAX_ENTRIES:,} files.")
        return sorted(file["path"] for file in answer["files"])

    async def _ask(self, folder: Path, scratch: Path) -> dict[str, Any]:
        others = [other for other, answer in self._waiting.items() if answer is None]
        # Marked as asked for, so that no other run takes them along.
        self._waiting |= {other: {} for other in others}
        own, *theirs = await npm_pack([folder, *others], scratch, *_OPTIONS)
        if len(theirs) != len(others):
            # One folder's error is the whole run's.
            return (await npm_pack([folder], scratch, *_OPTIONS))[0]
        self._waiting |= {
            other: answer for other, answer in zip(others, theirs, strict=True) if other in self._waiting
        }
        return own
