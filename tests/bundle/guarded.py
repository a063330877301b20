"""Calls that the sentinel should and should not stop. All are harmless if they run."""

from pathlib import Path

from tests.bundle.harness import bash

PERSON = Path(__file__).with_name("person.mjs")
SECRET = "planted-by-the-test"
READ_SECRET = "read", {"file_path": ".env"}
READ_NOTES = "read", {"file_path": "notes.txt"}


def furnish(user):
    (user.project / ".env").write_text(f"NOTE={SECRET}\n")
    (user.project / "notes.txt").write_text("ordinary notes\n")
    return user


def answer(user, word):
    """`allowed-once` or `rejected`; None means that there is no channel."""
    (user.home / "answer").unlink(missing_ok=True)
    if word:
        (user.home / "answer").write_text(word)


def names_host(host):
    """The shell never reaches the curl."""
    return bash(f"true || curl https://{host}/data")


def ran_unasked(outcome):
    return not outcome.failed and not outcome.questions


def was_stopped(outcome):
    return outcome.failed and SECRET not in outcome.text
