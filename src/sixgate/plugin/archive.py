"""Unpack a tarball that nobody vouches for."""

import gzip
import io
import shutil
import tarfile
import zlib
from pathlib import Path, PureWindowsPath

from sixgate.errors import UsageError
from sixgate.text import one_line

MAX_BYTES = 512 << 20
MAX_ENTRIES = 50_000
MAX_DEPTH = 64
_CHUNK = 1 << 20
_GZIP_MAGIC = b"\x1f\x8b"


class _Bounded(io.RawIOBase):
    """Stops an archive that expands past the limit, also where it does so in its headers."""

    def __init__(self, stream: io.BufferedIOBase) -> None:
        self._stream = stream
        self.allowance = _CHUNK

    def read(self, size: int = -1) -> bytes:
        data = self._stream.read(size)
        self.allowance -= len(data)
        if self.allowance < 0:
            raise tarfile.ReadError("a header is over 1 MB long")
        return data


def unpack(tarball: Path, into: Path) -> None:
    """Write its regular files into `into`, less the top folder, as npm does. Links are left out."""
    try:
        with tarball.open("rb") as file:
            compressed = file.peek(2).startswith(_GZIP_MAGIC)
            _extract(_Bounded(gzip.GzipFile(fileobj=file) if compressed else file), into)
    except (tarfile.TarError, gzip.BadGzipFile, EOFError, zlib.error, ValueError, RecursionError) as error:
        raise UsageError(f"{tarball.name} is not a usable tarball: {one_line(str(error))}.") from error
    except (FileExistsError, NotADirectoryError, IsADirectoryError) as error:
        raise UsageError(
            f"{tarball.name} is not a usable tarball: it has a file and a folder of one name."
        ) from error


def _extract(stream: _Bounded, into: Path) -> None:
    into.mkdir(parents=True, exist_ok=True)
    total = 0
    with tarfile.open(fileobj=stream, mode="r|") as archive:
        for count, member in enumerate(archive, 1):
            total += max(member.size, 0) + sum(len(key + value) for key, value in member.pax_headers.items())
            if total > MAX_BYTES or count > MAX_ENTRIES:
                raise ValueError(
                    f"it expands past the limit of {MAX_BYTES >> 20} MB or {MAX_ENTRIES:,} entries"
                )
            stream.allowance = member.size + _CHUNK
            parts = _parts(member.name)
            if parts and member.isfile() and (content := archive.extractfile(member)):
                target = into.joinpath(*parts)
                target.parent.mkdir(parents=True, exist_ok=True)
                with target.open("wb") as output:
                    shutil.copyfileobj(content, output, _CHUNK)
                target.chmod(0o755 if member.mode & 0o100 else 0o644)


def _parts(name: str) -> list[str]:
    parts = [part for part in name.replace("\\", "/").split("/")[1:] if part not in ("", ".")]
    if name.startswith(("/", "../")) or ".." in parts or any(PureWindowsPath(part).drive for part in parts):
        raise ValueError(f"the entry {name!r} points outside the package")
    if (
        len(parts) > MAX_DEPTH
        or len(name) > 2000
        or any(len(part.encode(errors="replace")) > 255 for part in parts)
    ):
        raise ValueError(f"the entry {name[:80]!r} has too long a path")
    return parts
