"""The `advisor` row's configuration, checked."""

from collections.abc import Mapping
from typing import Annotated, Any

import msgspec

from sixgate.advisor.severity import Severity
from sixgate.policy.secrets import redact
from sixgate.text import one_line

_Count = Annotated[int, msgspec.Meta(ge=0)]
_COUNT = "a whole number, 0 or more"
_EXPECTED = {
    "enabled": "true or false",
    "provider": "text",
    "model": "text",
    "systemPrompt": "text of at most 32,000 characters",
    "immuneTurns": _COUNT,
    "maxDeltaMessages": _COUNT,
    "minSeverity": "nit, concern or blocker",
    "subagents": "true or false",
    "syncBacklog": "off, on or a number of turns",
    "maxSessionTokens": _COUNT,
}
_BACKLOG_WORDS = {"off": 0, "false": 0, "on": 1, "true": 1}


class Settings(msgspec.Struct, frozen=True, rename="camel"):
    enabled: bool = False
    provider: str = ""
    model: str = ""
    system_prompt: Annotated[str, msgspec.Meta(max_length=32_000)] = ""
    immune_turns: _Count = 3
    max_delta_messages: _Count = 60
    min_severity: Severity = "nit"
    subagents: bool = False
    sync_backlog: _Count = 0
    """A turn waits once this many turns are unreviewed. 0 is never."""
    max_session_tokens: _Count = 1_000_000


class Hindrance(msgspec.Struct, frozen=True):
    """Why no review can happen, or why the last did not work. `state` is a stable code."""

    state: str
    reason: str


def _spelled_plainly(key: str, value: Any) -> Any:
    if key == "syncBacklog":
        value = _BACKLOG_WORDS.get(str(value).strip().lower(), value)
    if not isinstance(value, str):
        return value
    text = value.strip().lower() if key == "minSeverity" else value.strip()
    is_count = _EXPECTED[key] == _COUNT or key == "syncBacklog"
    return int(text) if is_count and text.isdecimal() and len(text) < 20 else text


def read_settings(config: Mapping[str, Any]) -> tuple[Settings, Hindrance | None]:
    """The values that are good, and what keeps the advisor off whatever its switch says."""
    good, faults = {}, []
    for key, written in config.items():
        if key not in _EXPECTED:
            faults.append(f"{one_line(key, 40)} is not a setting")
        elif (value := _spelled_plainly(key, written)) not in (None, ""):
            try:
                msgspec.convert({key: value}, Settings)
                good[key] = value
            except msgspec.ValidationError:
                faults.append(f"{key} must be {_EXPECTED[key]}, not {one_line(redact(repr(written)), 40)}")
    settings = msgspec.convert(good, Settings)
    if faults:
        return settings, Hindrance("invalid_settings", "; ".join(faults[:10]))
    if missing := [key for key in ("provider", "model") if key not in good]:
        verb = "are" if len(missing) > 1 else "is"
        return settings, Hindrance(f"no_{missing[0]}", f"{' and '.join(missing)} {verb} not set")
    return settings, None
