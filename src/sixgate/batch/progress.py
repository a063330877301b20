"""A batch's one line of progress, at the foot of the terminal."""

from collections import Counter
from time import monotonic

from rich.control import Control
from rich.segment import ControlType
from rich.text import Text

from sixgate.gates.record import Verdict
from sixgate.report.results.screen import COLOURS, open_console

_BAR = 20
_WORDS: dict[Verdict, str] = {"pass": "passed", "fail": "failed", "untested": "untested"}
_ERASE = Control(ControlType.CARRIAGE_RETURN, (ControlType.ERASE_IN_LINE, 2))


class Progress:
    """Draws on stderr, if that is a terminal. Erase it before anything else is printed."""

    def __init__(self) -> None:
        self._console = open_console(stderr=True)
        self._outcomes: Counter[Verdict] = Counter()
        self._began = monotonic()
        self._first_ended = self._last_ended = 0.0
        self._timed = 0
        self._drawn = False
        self.total = 0

    @property
    def done(self) -> int:
        return self._outcomes.total()

    def count(self, outcome: Verdict, *, took_time: bool) -> None:
        self._outcomes[outcome] += 1
        if took_time:
            self._timed += 1
            self._last_ended = monotonic()
            self._first_ended = self._first_ended or self._last_ended

    def draw(self) -> None:
        if self._console.is_interactive:
            line = self.line(monotonic())
            line.truncate(self._console.width - 1, overflow="ellipsis")
            with self._console:
                self._console.control(_ERASE)
                self._console.print(line, end="", soft_wrap=True)
            self._drawn = True

    def erase(self) -> None:
        if self._drawn:
            self._console.control(_ERASE)
            self._drawn = False

    def line(self, now: float) -> Text:
        parts = [Text(f"{self.done:,}/{self.total:,}", "bold")]
        for outcome, word in _WORDS.items():
            if count := self._outcomes[outcome]:
                parts.append(Text(f"{count:,} {word}", COLOURS[outcome]))
        left = self._seconds_left(now)
        clock = f"about {_span(left)} left" if left >= 1 else f"{_span(now - self._began)} so far"
        words = Text("  ").join([*parts, Text(clock, "dim")])
        width = min(_BAR, self._console.width - words.cell_len - 2)
        filled = width * self.done // max(self.total, 1)
        bar = Text.assemble(("━" * filled, "cyan"), ("─" * (width - filled), "dim"), " ")
        return bar + words if width > 4 else words

    def _seconds_left(self, now: float) -> float:
        # The pace counts from the first result, because nothing ends while the first windows are open.
        if self._timed < 3:
            return 0
        pace = (self._last_ended - self._first_ended) / (self._timed - 1)
        return pace * (self.total - self.done) - min(now - self._last_ended, pace)


def _span(seconds: float) -> str:
    minutes = round(seconds / 60)
    if minutes >= 60:
        return f"{minutes // 60} h {minutes % 60} min"
    return f"{minutes} min" if seconds >= 100 else f"{seconds:.0f} s"
