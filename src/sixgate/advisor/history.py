"""A session's reviews on disk, and the sums that follow from them. docs/advisor.md gives the format."""

import hashlib
import os
import re
from collections import Counter, deque
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from sixgate.advisor.guard import Guard
from sixgate.advisor.severity import Severity

VERSION = 1
DELIVERED = ("steered", "injected")
ANSWERED = (*DELIVERED, "silent", "unreadable", "suppressed", "quarantined")
_SHOWN = 20


def _now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


class Record(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    v: int
    at: datetime = msgspec.field(default_factory=_now)
    outcome: str
    reviewer: str
    model: str
    turn: int
    tokens: int = 0
    severity: Severity | None = None
    note: str = ""
    detail: str = ""
    woke: int | None = None
    """The number, in DSH's log, of the human message whose one wake this note used."""


def history_path(home: Path, session: str) -> Path:
    is_portable = re.fullmatch(r"[a-z0-9][a-z0-9_-]{4,99}", session)
    name = session if is_portable else hashlib.sha256(session.encode()).hexdigest()
    return home / "advisor" / f"{name}.jsonl"


class History:
    """All that outlives the process is derived from records, so a resumed session behaves the same."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.problem = ""
        self.guard = Guard()
        self.counts: Counter[str] = Counter()
        self.tokens = 0
        self.last: Record | None = None
        self.notable: deque[Record] = deque(maxlen=_SHOWN)
        self.reviews_since_note = 0
        self.woke = -1
        self.steered_turn: int | None = None
        try:
            self._load()
        except FileNotFoundError:
            pass
        except OSError as error:
            self.problem = f"the history cannot be read: {error}"

    def add(self, record: Record) -> None:
        self._count(record)
        try:
            self._append(msgspec.json.encode(record) + b"\n")
        except OSError as error:
            self.problem = f"the history cannot be saved: {error}"

    def _append(self, line: bytes) -> None:
        self.path.parent.mkdir(mode=0o700, exist_ok=True)
        with open(self.path, "a+b", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.seek(max(file.tell() - 1, 0))
            is_torn = file.read(1) not in (b"", b"\n")
            file.write(b"\n" * is_torn + line)

    def _load(self) -> None:
        decode = msgspec.json.Decoder(Record).decode
        skipped = 0
        with self.path.open(encoding="utf-8-sig", errors="replace") as file:
            for line in filter(str.strip, file):
                try:
                    record = decode(line)
                except (msgspec.DecodeError, RecursionError):
                    record = None
                if record and record.v == VERSION:
                    self._count(record)
                else:
                    skipped += 1
        if skipped:
            self.problem = f"lines of the history that are torn, or from a later release: {skipped}"

    def _count(self, record: Record) -> None:
        self.counts[record.outcome] += 1
        self.tokens += record.tokens
        self.last = record
        self.reviews_since_note += record.outcome in ANSWERED
        if record.outcome != "silent":
            self.notable.append(record)
        if record.outcome in DELIVERED:
            self.reviews_since_note = 0
            self.guard.remember(record.note, record.severity or "nit")
        if record.outcome == "steered":
            self.steered_turn = record.turn
        if record.woke is not None:
            self.woke = record.woke
