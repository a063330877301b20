"""A plugin's package.json. Any field may hold anything, so each accessor takes only what fits."""

import codecs
import json
import re
from dataclasses import dataclass
from pathlib import Path
from posixpath import normpath
from typing import Any

MAX_BYTES = 4 << 20
BUILD_HOOKS = ("prepack", "prepare", "prepublishOnly")
"""Scripts that npm runs before it publishes."""


class ManifestError(ValueError):
    def __init__(self, cause: str, reason: str, line: int | None = None, column: int | None = None) -> None:
        super().__init__(reason)
        self.cause, self.line, self.column = cause, line, column


@dataclass(frozen=True)
class Manifest:
    fields: dict[str, Any]
    text: str = ""

    def get(self, *path: str) -> Any:
        value: Any = self.fields
        for key in path:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def string(self, *path: str) -> str | None:
        value = self.get(*path)
        return value if isinstance(value, str) and value else None

    def table(self, *path: str) -> dict[str, str]:
        value = self.get(*path)
        return {k: v for k, v in value.items() if isinstance(v, str)} if isinstance(value, dict) else {}

    def strings(self, *path: str) -> list[str]:
        """A field that is one string or a list of them."""
        value = self.get(*path)
        return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]

    @property
    def patch_files(self) -> list[str]:
        return [normpath(file) for file in self.strings("dsh", "bundle", "patch")]

    def line_of(self, *path: str) -> int | None:
        """The line of the deepest of these nested keys that is there."""
        position = None
        for key in path:
            key_pattern = re.compile(
                rf"{re.escape(json.dumps(key))}\s*:" + (r"\s*\{" if key != path[-1] else "")
            )
            if not (found := key_pattern.search(self.text, position or 0)):
                break
            position = found.start()
        return None if position is None else self.text.count("\n", 0, position) + 1


def read_manifest(folder: Path) -> Manifest:
    """Reads it as the host does, with JSON.parse, and raises `ManifestError` where the host would refuse."""
    path = folder / "package.json"
    if not path.is_file():
        raise ManifestError("manifest-missing", "The package has no package.json.")
    if path.stat().st_size > MAX_BYTES:
        raise ManifestError("manifest-invalid", f"package.json is over the limit of {MAX_BYTES >> 20} MB.")
    data = path.read_bytes()
    if data.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise ManifestError(
            "manifest-bom", "package.json starts with a byte-order mark (BOM), which DSH rejects.", 1
        )
    text = data.decode(errors="replace")
    try:
        fields = json.loads(text, parse_constant=_refuse)
    except json.JSONDecodeError as error:
        reason = f"package.json is not valid JSON: {error.msg}."
        raise ManifestError("manifest-invalid", reason, error.lineno, error.colno) from error
    except (ValueError, RecursionError) as error:
        raise ManifestError("manifest-invalid", f"package.json is not valid JSON: {error}.") from error
    if not isinstance(fields, dict):
        raise ManifestError("manifest-invalid", "package.json is not a JSON object.", 1)
    return Manifest(fields, text)


def _refuse(constant: str) -> None:
    raise ValueError(f"{constant} is not a JSON value")
