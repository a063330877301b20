"""What a command reads, writes and contacts, worked out from its text. Nothing is run."""

from collections.abc import Callable, Sequence

from sixgate.syntax.shell.bash.statements import read_bash
from sixgate.syntax.shell.effects import (
    UNKNOWN,
    Contact,
    Context,
    Effects,
    Language,
    LimitError,
    Work,
)
from sixgate.syntax.shell.programs import run_program

__all__ = ["UNKNOWN", "Contact", "Context", "Effects", "effects_of", "follow", "start"]


def effects_of(text: str, language: Language = "bash", *, cwd: str = ".", home: str = "~") -> Effects:
    """The effects of a script, and of the scripts and inline code that it holds."""
    context = start(cwd, home)
    return follow(context, lambda: context.run(language, text))


def start(cwd: str, home: str, **variables: str) -> Context:
    """A context with nothing recorded yet. Its folders are given with forward slashes."""
    return Context(Effects(), Work(), home, cwd, {name: (value,) for name, value in variables.items()})


def follow(context: Context, describe: Callable[[], None]) -> Effects:
    """Let `describe` record effects in `context`, then read all the code that it has queued there."""
    try:
        describe()
        # The queue grows as it is read.
        for inner, language, words in context.work.pending:
            _read(inner, language, words)
    except LimitError as error:
        context.effects.limit = str(error)
    # Queued contexts point back at the queue, and would otherwise wait for the cycle collector.
    context.work.pending.clear()
    return context.effects


def _read(context: Context, language: Language, words: Sequence[str]) -> None:
    if language == "bash":
        read_bash(context, words[0], words[1:])
    elif language == "argv":
        run_program(context, words)
    elif language == "powershell":
        # Most sessions never need these two, so they load late.
        from sixgate.syntax.shell.powershell.statements import read_powershell

        read_powershell(context, words[0])
    else:
        from sixgate.syntax.shell.inline.reader import read_code

        read_code(context, language, words[0])
