"""Untrusted text inside Markdown, where it must stay text."""

import re

from sixgate.text import inert, one_line

# GitHub also links `@name`, `#1`, `www.` and `scheme:` in plain text, and reads `$` as mathematics.
_MARKUP = re.compile(r"[\\`*_{}\[\]<>#|~!&$@]|:(?=//)|(?<=www)\.")


def plain(text: str, limit: int = 400) -> str:
    """One line of prose, safe in a table cell too."""
    return _MARKUP.sub(r"\\\g<0>", one_line(text, limit))


def code(text: str, limit: int = 400, *, in_table: bool = False) -> str:
    """One line as a code span."""
    line = one_line(text, limit) or " "
    if in_table:
        # A table splits at pipes before spans are read, and a backslash could undo our escape.
        line = line.replace("\\|", "\\ |").replace("|", "\\|")
    fence = _fence(line, 1)
    padding = " " if "`" in line else ""
    return f"{fence}{padding}{line}{padding}{fence}"


def block(text: str) -> str:
    """Several lines as a fenced block."""
    body = inert(text)
    fence = _fence(body, 3)
    return f"{fence}text\n{body}\n{fence}"


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])
