"""Saved reports: one file for each input and DSH build."""

import hashlib
import re
from pathlib import Path

import msgspec
from filelock import FileLock

from sixgate.errors import TroubleError, UsageError
from sixgate.files import write_atomically
from sixgate.gates.record import FORMAT_VERSION, Report
from sixgate.host.cache import cache_folder


class _Header(msgspec.Struct):
    format_version: int


def save_report(report: Report, folder: Path) -> Report:
    """Returns the report with `evidence` set. A file that holds anything else is never replaced."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        cache_folder().mkdir(parents=True, exist_ok=True)
        with FileLock(cache_folder() / "results.lock"):
            path = _file_for(report, folder)
            saved = msgspec.structs.replace(report, evidence=str(path))
            write_atomically(path, msgspec.json.format(msgspec.json.encode(saved)) + b"\n")
    except OSError as error:
        raise TroubleError(f"Could not save the report in {folder}: {error.strerror}.") from error
    return saved


def load_report(path: Path) -> Report:
    try:
        text = path.read_text(encoding="utf-8-sig")
        if msgspec.json.decode(text, type=_Header).format_version > FORMAT_VERSION:
            raise UsageError(f"{path} was written by a newer sixgate. Upgrade to read it.")
        return msgspec.json.decode(text, type=Report)
    except (OSError, ValueError, RecursionError, msgspec.DecodeError) as error:
        raise UsageError(f"{path} is not a sixgate report: {error}") from error


def _file_for(report: Report, folder: Path) -> Path:
    stem = re.sub(r"[^\w.+-]+", "_", f"{report.plugin.lstrip('@.')[:60]}-{report.dsh_version[:40]}")
    key = _key(report)
    distinct = folder / f"{stem}-{hashlib.sha256(repr(key).encode()).hexdigest()[:12]}.json"
    plain = folder / f"{stem}.json"
    if distinct.exists():
        return distinct
    try:
        return plain if not plain.exists() or _key(load_report(plain)) == key else distinct
    except UsageError:
        return distinct


def _key(report: Report) -> tuple[str, str]:
    return report.input, report.environment.dsh_build
