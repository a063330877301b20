"""Styles and line layout for a terminal. Text never passes through rich's markup."""

from typing import TextIO

from rich.console import Console
from rich.text import Text

from sixgate.gates.record import Verdict

COLOURS: dict[Verdict, str] = {"pass": "green", "fail": "red", "untested": "yellow"}
_LONGEST_LINE = 120


def open_console(out: TextIO | None = None, *, stderr: bool = False) -> Console:
    return Console(file=out, stderr=stderr, markup=False, emoji=False, highlight=False)


def room_beside(console: Console, margin: int) -> int:
    width = min(console.width, _LONGEST_LINE) if console.is_terminal else _LONGEST_LINE
    return max(width - margin, 16)


def hanging(console: Console, lead: Text, body: Text) -> Text:
    """`body` beside `lead`. It wraps on a terminal only, so that a log can be searched for a whole line."""
    if console.is_terminal:
        lines = body.wrap(console, room_beside(console, lead.cell_len), overflow="fold")
    elif "\n" in body.plain:
        lines = body.split()
    else:
        return lead + body
    for line in lines:
        line.rstrip()
    return Text.assemble(lead, Text("\n" + " " * lead.cell_len).join(lines))


def show(console: Console, lines: list[Text]) -> None:
    if console.is_terminal:
        for line in lines:
            console.print(line, soft_wrap=True)
    else:
        # With no styles to draw, rich's layout would be most of the cost of a long listing.
        console.file.writelines(line.plain + "\n" for line in lines)
