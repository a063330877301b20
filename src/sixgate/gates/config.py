"""An author's optional settings for a test, from a YAML file."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from sixgate.errors import UsageError
from sixgate.policy.secrets import is_secret_name
from sixgate.syntax import yaml

_SHORTEST_SECRET = 6


class Config(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    rows: dict[str, dict[str, Any]] = {}
    """Settings by row id, as a user would put them in the profile."""
    arguments: dict[str, dict[str, Any]] = {}
    """Arguments by tool name."""
    skip: list[str] = []
    """Tools not to call."""

    @property
    def secrets(self) -> list[str]:
        """Values under secret-looking keys, which no report may hold."""
        return list(_secrets([self.rows, self.arguments]))


def _secrets(value: object, key: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        for name, child in value.items():
            yield from _secrets(child, name)
    elif isinstance(value, list):
        for child in value:
            yield from _secrets(child, key)
    elif isinstance(value, str) and len(value) >= _SHORTEST_SECRET and is_secret_name(key):
        yield value


def load_config(path: Path) -> Config:
    try:
        # The round trip refuses what is not plain data, such as `!!js`.
        document = json.loads(json.dumps(yaml.load(path.read_bytes()) or {}))
        return msgspec.convert(document, Config)
    except (OSError, ValueError, TypeError, msgspec.ValidationError) as error:
        raise UsageError(
            f"Cannot use the config {path}: {error}. Its keys are rows, arguments and skip."
        ) from error
