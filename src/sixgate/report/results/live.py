"""The gates of one test, ticking off as it runs."""

import time
from typing import Self

from rich.console import Console
from rich.live import Live
from rich.text import Text

from sixgate.gates.record import GATES, Check, Stage
from sixgate.gates.watcher import Watcher
from sixgate.report.results.reading import step_name
from sixgate.report.results.screen import open_console
from sixgate.report.results.terminal import STEP_WIDTH, step_line
from sixgate.text import one_line

_FRAMES = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"
_FRAMES_PER_SECOND = 8
_DOING = {
    "T0": "reading the package",
    "T1": "installing it in a clean profile",
    "T2": "looking for it in the profile",
    "T3": "reading the composed config",
    "T4": "booting DSH, then watching it",
    "T5": "calling each tool",
    "turn": "running one agent turn",
    "browser": "loading the web UI",
}


class LiveGates(Watcher):
    """`with LiveGates(spec) as watcher:` draws on stderr, if that is a terminal, and clears up after."""

    def __init__(self, title: str, console: Console | None = None) -> None:
        self._title = one_line(title)
        self._console = console or open_console(stderr=True)
        # A step is waiting, running since a time, or over.
        self._steps: dict[str, float | Stage | Check | None] = dict.fromkeys(GATES)
        self._live = Live(
            console=self._console,
            get_renderable=self._draw,
            refresh_per_second=_FRAMES_PER_SECOND,
            transient=True,
            redirect_stdout=False,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._live.stop()

    def began(self, step: str) -> None:
        self._steps[step] = time.monotonic()
        # Not before the first gate, because a first run's downloads show progress of their own.
        if self._console.is_interactive:
            self._live.start(refresh=True)

    def ended(self, step: str, result: Stage | Check) -> None:
        self._steps[step] = result

    def _draw(self) -> Text:
        lines = [Text.assemble(("Testing ", "bold cyan"), (self._title, "bold")), Text()]
        # A copy, because rich draws on another thread.
        lines += [_line(step, state) for step, state in self._steps.copy().items()]
        return Text("\n", no_wrap=True, overflow="ellipsis").join(lines)


def _line(step: str, state: float | Stage | Check | None) -> Text:
    if state is None:
        return Text(f"  · {step_name(step)}", "dim")
    if isinstance(state, Stage | Check):
        return step_line(step, state)
    seconds = time.monotonic() - state
    return Text.assemble(
        (f"  {_FRAMES[int(seconds * _FRAMES_PER_SECOND) % len(_FRAMES)]} ", "cyan"),
        (f"{step_name(step):<{STEP_WIDTH}}", "bold"),
        (f"{seconds:>5.1f} s", "cyan"),
        (f"  {_DOING.get(step, '')}", "dim"),
    )
