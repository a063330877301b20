"""The expansions that need only text: braces, `$'...'` and the operators of `${...}`."""

import re
from fnmatch import fnmatchcase

from sixgate.syntax.shell.effects import UNKNOWN, Context

# Control characters mark what quoting would make literal: a field's end, and the parts of `{a,b}`.
FIELD = "\x1f"
MARK_BRACES = str.maketrans("{,}", "\x01\x02\x03")
UNMARK = str.maketrans("\x01\x02\x03\x1f", "{,} ")
_BRACES = re.compile("\x01([^\x01\x03]*)\x03")
_RANGE = re.compile(r"(-?\d+|[A-Za-z])\.\.(-?\d+|[A-Za-z])(?:\.\.\d+)?")
_SLICE = re.compile(r" *(-?\d{1,9})(?::(\d{1,9}))?")
_LONGEST_TRIMMED = 512


def expand_braces(context: Context, word: str) -> list[str]:
    done, waiting = [], [word]
    while waiting:
        word = waiting.pop()
        context.spend(1 + len(word) // 256)
        braces = _BRACES.search(word)
        if not braces:
            done.append(word.translate(UNMARK))
            continue
        choices = braces[1].split("\x02")
        if len(choices) == 1:
            choices = _range(braces[1])
        context.spend(len(choices) * (len(word) // 256))
        waiting += [word[: braces.start()] + choice + word[braces.end() :] for choice in reversed(choices)]
    return done


def _range(text: str) -> list[str]:
    ends = _RANGE.fullmatch(text)
    if not ends:
        return [f"{{{text}}}"]
    if ends[1].isalpha() and ends[2].isalpha():
        first, last = sorted(map(ord, ends.groups()))
        return [chr(code) for code in range(first, last + 1)]
    # One number is as good as another, so the ends stand for the rest.
    return [ends[1], ends[2]]


def apply_operator(value: str, operator: str, operand: str) -> str:
    """`${value OPERATOR operand}`, for the operators that edit a value."""
    if UNKNOWN in operand or value == UNKNOWN:
        return UNKNOWN
    if operator[0] in "#%" and len(value) + len(operand) <= _LONGEST_TRIMMED:
        return _trim(value, operator, operand)
    if operator in ("/", "//") and len(value) + len(operand) <= _LONGEST_TRIMMED:
        old, _, new = operand.partition("/")
        if old and not re.search(r"[*?[#%]", old):
            return value.replace(old, new, 1 if operator == "/" else -1)
    if operator == ":" and UNKNOWN not in value and (bounds := _SLICE.fullmatch(operand)):
        if FIELD in value:
            return value
        return value[int(bounds[1]) :][: int(bounds[2]) if bounds[2] else None]
    return {",,": value.lower(), "^^": value.upper()}.get(operator, UNKNOWN)


def _trim(value: str, operator: str, pattern: str) -> str:
    cuts = range(len(value) + 1)
    for cut in reversed(cuts) if operator in ("##", "%") else cuts:
        gone, kept = (value[:cut], value[cut:]) if operator[0] == "#" else (value[cut:], value[:cut])
        if fnmatchcase(gone, pattern):
            return kept
    return value
