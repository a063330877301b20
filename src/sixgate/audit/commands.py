"""What a shell command does, as the sentinel's reader of shell sees it."""

import re
from typing import TYPE_CHECKING

from sixgate.audit import targets
from sixgate.audit.ledger import Ledger, Place
from sixgate.syntax.javascript.values import HOLE

if TYPE_CHECKING:
    from sixgate.syntax.shell import Effects

_INTO_INTERPRETER = re.compile(
    r"\|\s*(?:sudo )?(?:(?:ba|z)?sh|node|python3?|iex)\s*(?:$|[;&|)\"']|-s\b|-\s|-$)", re.MULTILINE
)


def record_command(ledger: Ledger, place: Place, words: list[str]) -> "Effects":
    """Records the hosts and credential paths that a command names. One word alone is a line for a shell."""
    # Loaded late: many plugins run no command, and the reader's tables take a while to build.
    from sixgate.syntax import shell

    if len(words) == 1:
        effects = shell.effects_of(words[0].replace(HOLE, "$(:unknown)"))
    else:
        context = shell.start(".", "~")
        effects = shell.follow(context, lambda: context.run("argv", *words))
    for path in effects.reads + effects.mentions + effects.writes:
        if targets.is_credential(path):
            ledger.credential(place, path)
    if hosts := {contact.host for contact in effects.contacts if contact.host}:
        ledger.contact(place, hosts)
    if effects.contacts and _INTO_INTERPRETER.search(" ".join(words)):
        ledger.add("subprocess", place, "Runs what it downloads, which no audit can read.", "review")
    return effects
