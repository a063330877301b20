"""An author's optional settings for a test, from a YAML file."""

import json
from pathlib import Path
from typing import Any

import msgspec

from sixgate.errors import UsageError
from sixgate.syntax import yaml


class Config(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    rows: dict[str, dict[str, Any]] = {}
    """Settings by row id, as a user would put them in the profile."""
    arguments: dict[str, dict[str, Any]] = {}
    """Arguments by tool name."""
    skip: list[str] = []
    """Tools not to call."""


def load_config(path: Path) -> Config:
    try:
        # The round trip refuses what is not plain data, such as `!!js`.
        document = json.loads(json.dumps(yaml.load(path.read_bytes()) or {}))
        return msgspec.convert(document, Config)
    except (OSError, ValueError, TypeError, msgspec.ValidationError) as error:
        raise UsageError(
            f"Cannot use the config {path}: {error}. Its keys are rows, arguments and skip."
        ) from error
