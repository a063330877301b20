"""`/advisor` and its subcommands."""

from collections.abc import Callable, Sequence

import msgspec

from sixgate.advisor.failures import PAUSES
from sixgate.advisor.history import ANSWERED, DELIVERED, Record
from sixgate.advisor.session import Session
from sixgate.advisor.sessions import Sessions
from sixgate.advisor.settings import Hindrance
from sixgate.errors import UsageError
from sixgate.text import one_line

_COUNTS = {
    "reviews": ANSWERED,
    "notes": DELIVERED,
    "silences": ("silent",),
    "unreadable": ("unreadable",),
    "suppressed": ("suppressed",),
    "quarantined": ("quarantined",),
    "dropped": ("dropped",),
    "failed calls": ("failed",),
}
_QUIET_REVIEWS = 10


class Surroundings(msgspec.Struct, frozen=True, rename="camel"):
    """What only the host knows."""

    settings_file: str
    problems: Sequence[str] = ()


def _described(trouble: Hindrance | None) -> str:
    if not trouble:
        return "on"
    remedy = "; /advisor on resumes" if trouble.state in PAUSES else ""
    return f"{trouble.state}: {trouble.reason}{remedy}"


def _state(session: Session) -> str:
    if not session.is_on:
        cause = "by default; see /advisor config" if session.switch is None else "for this session"
        fault = session.shared.fault
        return f"off ({cause})" + (f"; also, {fault.reason}" if fault else "")
    troubles = [reviewer.trouble for reviewer in session.reviewers.values() if reviewer.trouble]
    if 0 < len(troubles) < len(session.reviewers) and not session.hindrance():
        return f"on, but {len(troubles)} of {len(session.reviewers)} reviewers are in trouble"
    return _described(session.hindrance() or next(iter(troubles), None))


def _when(record: Record) -> str:
    return f"{record.at.astimezone():%Y-%m-%d %H:%M:%S}"


def _status(session: Session, surroundings: Surroundings) -> list[str]:
    settings, history = session.shared.settings, session.history
    lines = [f"Advisor: {_state(session)}"]
    for name, reviewer in session.reviewers.items():
        member = reviewer.member
        model = f"{member.provider or settings.provider or '?'}/{member.model or settings.model or '?'}"
        trouble = (
            f", {_described(reviewer.trouble)}" if reviewer.trouble and len(session.reviewers) > 1 else ""
        )
        lines.append(f"Model: {model}" + (f" as {name}" if name != "advisor" else "") + trouble)
    budget = f" of {settings.max_session_tokens:,}" if settings.max_session_tokens else ""
    counts = (f"{label} {sum(history.counts[kind] for kind in kinds)}" for label, kinds in _COUNTS.items())
    lines += [
        f"Pending updates: {max((reviewer.pending for reviewer in session.reviewers.values()), default=0)}",
        f"Last activity: {f'{_when(history.last)}, {history.last.outcome}' if history.last else 'none'}",
        f"Tokens: {history.tokens:,}{budget}",
        f"Counts: {', '.join(counts)}",
    ]
    if history.reviews_since_note >= _QUIET_REVIEWS:
        lines.append(f"Quiet: no note in the last {history.reviews_since_note} reviews")
    problems = filter(None, [*surroundings.problems, *session.watchdog.problems, history.problem])
    return [*lines, *(f"Problem: {problem}" for problem in problems)]


def _config(session: Session, surroundings: Surroundings) -> list[str]:
    values = msgspec.to_builtins(session.shared.settings)
    values["systemPrompt"] = session.quote(values["systemPrompt"]) or "(built in)"
    values["syncBacklog"] = {0: "off", 1: "on"}.get(values["syncBacklog"], values["syncBacklog"])
    shown = {
        key: str(value).lower() if isinstance(value, bool) else str(value) for key, value in values.items()
    }
    fault = session.shared.fault
    return [
        *(f"{key}: {value or '(not set)'}" for key, value in shown.items()),
        *([f"Problem: {fault.reason}"] if fault else []),
        f"WATCHDOG files: {', '.join(map(str, session.watchdog.files)) or 'none'}",
        f"Edit the row `advisor` in {surroundings.settings_file}, or the card under Plugins > sixgate.",
    ]


def _entry(record: Record) -> str:
    # A withheld note is not shown, since a reader could be another model.
    note = "" if record.outcome == "quarantined" else record.note
    said = f" [{record.severity}] {note}".rstrip() if record.severity else ""
    cause = f" ({record.detail})" if record.detail else ""
    return f"{_when(record)} turn {record.turn}, {record.reviewer}: {record.outcome}{cause}{said}"


def _history(session: Session, _: Surroundings) -> list[str]:
    history = session.history
    if not history.last:
        return ["No reviews yet in this session."]
    return [
        *map(_entry, history.notable),
        f"Silent reviews: {history.counts['silent']}",
        f"File: {history.path}",
    ]


_REPORTS: dict[str, Callable[[Session, Surroundings], list[str]]] = {
    "status": _status,
    "config": _config,
    "history": _history,
}


def run_command(sessions: Sessions, session: Session, typed: str, surroundings: Surroundings) -> str:
    word = typed.strip().lower()
    if word in ("", "toggle"):
        word = "off" if session.is_on else "on"
    if word not in ("on", "off", *_REPORTS):
        raise UsageError(f"Unknown: {one_line(typed, 40)}. Use /advisor [on|off|status|config|history].")
    session.read_files()
    if word == "on":
        session.turn_on()
    elif word == "off":
        sessions.turn_off(session)
    lines = _REPORTS[word](session, surroundings) if word in _REPORTS else [f"Advisor: {_state(session)}"]
    return "\n".join(one_line(line, 1200) for line in lines)
