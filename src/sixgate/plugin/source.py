"""A plugin's files for reading, whatever the spec."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sixgate.plugin.spec import Folder, parse_spec


@contextmanager
def unpacked(text: str) -> Iterator[Path]:
    """A folder as it lies; anything else fetched into a temporary folder."""
    spec = parse_spec(text)
    if isinstance(spec, Folder):
        yield spec.path
        return

    # Imported here, so that reading a folder starts fast.
    import tempfile

    import anyio

    from sixgate.plugin.fetch import fetch

    with tempfile.TemporaryDirectory(prefix="sixgate-") as scratch:
        yield anyio.run(fetch, spec, Path(scratch)).folder
