import itertools

import pytest

from sixgate.advisor.host import Answer
from tests.advisor.stage import SILENCE, failure, note, said


def test_a_call_has_60_seconds_and_one_retry(stage):
    stage.delay = 10_000
    stage.turn(then_wait=1000)
    assert stage.asked_at == [0, 61]
    assert "failing: no reply within 60 s" in stage.command()
    assert "dropped 1, failed calls 2" in stage.command()
    stage.delay = 1
    stage.turn()
    assert stage.command().startswith("Advisor: on\n")


def test_the_retry_can_succeed(stage):
    stage.answers = [failure("SERVER"), note("nit")]
    stage.turn()
    assert stage.manners == ["inject"]


def test_a_rate_limit_backs_off_keeps_the_turns_and_resumes(stage):
    stage.delay = 0
    stage.answers = [failure("RATE_LIMIT")] * 8 + [failure("RATE_LIMIT", provider_retry_after_ms=900_000)]
    stage.turn(said("First."), then_wait=1)
    stage.turn(said("Second."), then_wait=1)
    assert "rate_limited" in stage.command()
    stage.wait(10_000)
    gaps = [round(later - earlier) for earlier, later in itertools.pairwise(stage.asked_at)]
    assert gaps == [5, 10, 20, 40, 80, 160, 300, 300, 900]
    assert "First." in stage.update
    assert "Second." in stage.update
    assert stage.command().startswith("Advisor: on\n")


@pytest.mark.parametrize(
    ("answer", "state"),
    [
        (failure("QUOTA"), "quota_exhausted"),
        (failure("AUTH"), "halted"),
        (failure("NO_ADAPTER"), "halted"),
        (failure("INVALID_REQUEST", "The model `x` does not exist"), "halted"),
    ],
)
@pytest.mark.parametrize("resume", [lambda s: s.command("on"), lambda s: s.configure(model="another")])
def test_a_pause_lasts_until_the_user_ends_it(stage, answer, state, resume):
    stage.answers = [answer]
    stage.turn(then_wait=100_000)
    stage.turn()
    assert len(stage.questions) == len(stage.warnings) == 1
    assert stage.command().startswith(f"Advisor: {state}")
    assert stage.sessions.hindrance().state == state
    resume(stage)
    stage.turn()
    assert len(stage.questions) == 2
    assert stage.sessions.hindrance() is None


def test_a_small_context_gets_a_smaller_update(stage):
    stage.otherwise = lambda asked: (
        failure("CONTEXT_WINDOW_EXCEEDED") if len(asked.text) > 20_000 else SILENCE
    )
    stage.turn(*[said("word " * 700)] * 30)
    assert "silences 1" in stage.command()


def test_a_quiet_or_garbled_reviewer_does_not_look_healthy(stage):
    for _ in range(10):
        stage.turn()
    assert "no note in the last 10 reviews" in stage.command()
    stage.answers = [Answer("I am ready to help."), failure("EMPTY_RESPONSE"), Answer("")]
    for _ in range(3):
        stage.turn()
    assert stage.command().startswith("Advisor: failing: the last 3 replies were unreadable")


def test_the_budget_pauses_says_so_and_outlives_a_restart(stage):
    stage.configure(maxSessionTokens=25)
    for _ in range(5):
        stage.turn()
    assert len(stage.questions) == 3
    assert len(stage.warnings) == 1
    stage.restart(maxSessionTokens=25)
    assert stage.command("on").startswith("Advisor: budget_spent")
    stage.configure(maxSessionTokens=0)
    stage.turn()
    assert "Tokens: 40\n" in stage.command()


def test_unreported_tokens_are_estimated(stage):
    stage.answers = [Answer('{"note": null}')]
    stage.turn(said("word " * 600))
    assert 1000 < stage.session.history.tokens < 2500
