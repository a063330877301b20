"""Saved reports: one file for each input and DSH build."""

import hashlib
import re
from pathlib import Path

import msgspec

from sixgate.errors import TroubleError, UsageError
from sixgate.files import write_atomically
from sixgate.gates.record import FORMAT_VERSION, Report


class _Header(msgspec.Struct):
    format_version: int


_HEADERS = msgspec.json.Decoder(_Header)
_REPORTS = msgspec.json.Decoder(Report)


class UnreadableError(Exception):
    """The message says why."""


class ForeignError(UnreadableError):
    """Sound JSON that was never a report."""


def save_report(report: Report, folder: Path) -> Report:
    """Returns the report with `evidence` set. A file that holds anything else is never replaced."""
    # Imported here, since reading reports needs neither.
    from filelock import FileLock

    from sixgate.host.cache import cache_folder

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
        return decode_report(path.read_bytes())
    except (OSError, UnreadableError) as error:
        raise UsageError(f"Cannot read {path}: {error}") from error


def decode_report(data: bytes) -> Report:
    version = None
    try:
        text = data.decode("utf-8-sig")
        version = _HEADERS.decode(text).format_version
        if version > FORMAT_VERSION:
            raise UnreadableError("a newer sixgate wrote it; upgrade to read it")
        return _REPORTS.decode(text)
    except UnicodeDecodeError as error:
        raise UnreadableError("it is not UTF-8 text") from error
    except (msgspec.DecodeError, RecursionError) as error:
        if version is None and isinstance(error, msgspec.ValidationError):
            raise ForeignError(f"it is not a sixgate report ({error})") from error
        raise UnreadableError(f"it is damaged ({error})") from error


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
