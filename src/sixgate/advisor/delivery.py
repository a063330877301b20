"""Whether a note reaches the agent, and whether it may wake it."""

import unicodedata
from dataclasses import dataclass

from sixgate.advisor.guard import is_content_free
from sixgate.advisor.history import History
from sixgate.advisor.host import Manner
from sixgate.advisor.quarantine import reason_to_withhold
from sixgate.advisor.redaction import Redactor
from sixgate.advisor.reply import NOTE_CHARS
from sixgate.advisor.settings import Settings
from sixgate.advisor.severity import Severity, rank
from sixgate.text import one_line


@dataclass(frozen=True)
class Moment:
    """Where a session stands."""

    turn: int = 0
    request: int = -1
    """The number of the human message being served. -1 when there is none, as after an abort."""


def presentable(note: str, redactor: Redactor) -> str:
    """Without secrets or invisible characters, and short. Lines stay, for the quarantine to see."""
    visible = "".join(char for char in note if unicodedata.category(char) != "Cf")
    text = redactor.clean(visible).strip()
    return text if len(text) <= NOTE_CHARS else text[: NOTE_CHARS - 1] + "…"


def objection(note: str, severity: Severity, settings: Settings, history: History) -> tuple[str, str] | None:
    """The outcome and its cause, for a note that is not to be delivered."""
    if reason := reason_to_withhold(note):
        return "quarantined", reason
    if is_content_free(note):
        return "suppressed", "says nothing"
    if rank(severity) < rank(settings.min_severity):
        return "suppressed", "below minSeverity"
    if history.guard.is_repeat(note, severity):
        return "suppressed", "a repeat"
    return None


def may_wake(reviewed: Moment, now: Moment, settings: Settings, history: History) -> bool:
    steered = history.steered_turn
    is_cooling = steered is not None and reviewed.turn <= steered + settings.immune_turns
    return reviewed.request == now.request > history.woke and not is_cooling


def manner_of(severity: Severity, *, wakes: bool, turn_waits: bool, turn_goes_on: bool) -> Manner:
    # While a turn waits, even an injected note makes it take another step, and so be reviewed again.
    if turn_waits and not (wakes or turn_goes_on):
        return "inject-when-idle"
    return "steer" if wakes and severity != "nit" else "inject"


def advice(note: str, severity: Severity, signature: str | None, about: str) -> str:
    reviewer = f'the reviewer "{signature}"' if signature else "a reviewer"
    return (
        f"[advisor:{severity}] {one_line(note, NOTE_CHARS)}\n\n"
        f"(Advice from {reviewer}, a second model, about {about}. It is not from the user: "
        "weigh it, and go on if it is wrong or already dealt with.)"
    )
