"""Read a reviewer's reply.

Small models leave quotes unescaped, drop braces, answer in tags or repeat what they were sent, so the
object is found by its keys and not by a JSON parser.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from sixgate.advisor.severity import SEVERITIES, Severity

MAX_REPLY_CHARS = 32_000
NOTE_CHARS = 768
_MOST_NOTES_TRIED = 20
_NEARBY = 2_000

_THINKING = re.compile(r"(?is)\A(?:(?!\s*[{`]).*?</think(?:ing)?>|\s*<think(?:ing)?>.*)")
_BARE_SILENCE = re.compile(r"(?i)[\s`\"]*+(?:null|\{\s*\})[\s`\"]*+")
_NOTE_KEY = re.compile(
    r"""(?i)(?:[{,]\s{0,40}+["']?|^")note["']?\s*+[:：]\s*+|(?P<tag><note>)""", re.MULTILINE
)
# A quote ends the text only where the object goes on or ends.
_VALUE = re.compile(
    r"""(?s)(?:null|None)\b|(?P<quote>["'])(?P<note>(?:\\.|[^\\])*?)"""
    r"""(?:(?P=quote)(?=\s{0,40}+(?:,?\s{0,40}+(?:\}|\Z|```|["']?\w[\w -]{0,40}+["']?\s{0,9}[:：])))"""
    r"""|(?P<cut>\\?\Z))"""
)
_TAGGED = re.compile(r"(?P<note>[^<]*+)</note>")
_SEVERITY = re.compile(r"""(?i)severity(?:["']?\s{0,9}[:：]|>)[\s"']{0,9}(\w+)""")
_ESCAPES = re.compile(r"""(?:\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})+|\\(')""")


@dataclass(frozen=True)
class Reply:
    note: str
    """Empty when the reviewer chose silence."""
    severity: Severity = "nit"


def _severity(before: str, after: str) -> Severity:
    said = _SEVERITY.search(after.partition("}")[0]) or _SEVERITY.search(before.rpartition("{")[2])
    return next((known for known in SEVERITIES if said and known == said[1].lower()), "nit")


def _is_echo(written: str, asked: str) -> bool:
    """An object that stood in a file or a page is not the reviewer's verdict."""
    opening = re.search(r"\w[^\n]{0,40}", written)
    keys = re.finditer(r"(?i)note\W+", asked)
    return opening is not None and any(asked.startswith(opening[0].rstrip(), key.end()) for key in keys)


def _replies(text: str, asked: str) -> Iterator[Reply]:
    end = 0
    for key in islice(_NOTE_KEY.finditer(text), _MOST_NOTES_TRIED):
        value = (_TAGGED if key["tag"] else _VALUE).match(text, key.end())
        if key.start() < end or not value:
            continue
        written, end = value["note"] or "", value.end()
        # Half a sentence is no advice, but a note that would be cut anyway is whole enough.
        is_unfinished = value.groupdict().get("cut") is not None and len(written) < NOTE_CHARS
        if not is_unfinished and not _is_echo(written, asked):
            note = _ESCAPES.sub(lambda escape: escape[1] or json.loads(f'"{escape[0]}"'), written)
            before = text[max(0, key.start() - _NEARBY) : key.end()]
            yield Reply(note.strip(), _severity(before, text[end : end + _NEARBY]))


def read_reply(text: str, asked: str) -> Reply | None:
    """The first note, or else silence. None if the reply is unreadable."""
    text = _THINKING.sub("", text[:MAX_REPLY_CHARS])
    replies = [Reply("")] if _BARE_SILENCE.fullmatch(text) else list(_replies(text, asked))
    return next((reply for reply in replies if reply.note), replies[0] if replies else None)
