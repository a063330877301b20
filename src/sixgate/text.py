"""Make text from plugins, models and users safe to show."""

import re

_ESCAPE_SEQUENCE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\))")
# Controls, direction overrides, and what neither UTF-8 nor XML can carry.
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def inert(text: str) -> str:
    """Drop colour codes and replace whatever else could steer a terminal. Lines and tabs stay."""
    return _UNPRINTABLE.sub("\ufffd", _ESCAPE_SEQUENCE.sub("", text.replace("\r\n", "\n")))


def one_line(text: str, limit: int = 400) -> str:
    """Inert text on a single line of at most `limit` characters."""
    line = inert(" ".join(text[: limit * 20].split()))
    return line if len(line) <= limit else line[: limit - 1] + "…"
