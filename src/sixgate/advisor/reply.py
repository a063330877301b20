"""Read a reviewer's reply."""

import json
import re
from dataclasses import dataclass
from itertools import islice

from sixgate.advisor.severity import SEVERITIES, Severity

MAX_REPLY_CHARS = 32_000
_MOST_NOTES_TRIED = 20

_THINKING = re.compile(r"(?is)\A(?:(?!\s*[{`]).*?</think(?:ing)?>|\s*<think(?:ing)?>.*)")
_STRING = r"""(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')"""


@dataclass(frozen=True)
class Reply:
    note: str
    """Empty when the reviewer chose silence."""
    severity: Severity = "nit"


def read_reply(text: str) -> Reply | None:
    """None if the reply is unreadable."""
    text = _THINKING.sub("", text[:MAX_REPLY_CHARS])
    decoder = json.JSONDecoder(strict=False)
    replies = []
    for start in islice(re.finditer(r'\{\s*"', text), _MOST_NOTES_TRIED):
        try:
            fields = {key.lower(): value for key, value in decoder.raw_decode(text, start.start())[0].items()}
        except (ValueError, RecursionError):
            continue
        if isinstance(note := fields.get("note", 0), str | None):
            said = str(fields.get("severity")).strip().lower()
            replies.append(Reply((note or "").strip(), next((s for s in SEVERITIES if s == said), "nit")))
    return next((reply for reply in replies if reply.note), replies[0] if replies else None)
