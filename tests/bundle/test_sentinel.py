"""The sentinel in the real DSH."""

import json
from pathlib import Path

import pytest

from tests.bundle.guarded import (
    PERSON,
    READ_NOTES,
    READ_SECRET,
    SECRET,
    answer,
    furnish,
    names_host,
    ran_unasked,
    was_stopped,
)
from tests.bundle.harness import DSH, bash, has_ended, outcomes
from tests.bundle.model import Model, script
from tests.waiting import eventually


@pytest.fixture(scope="module")
def model():
    with Model() as model:
        yield model


@pytest.fixture(scope="module")
def resident(new_user):
    return furnish(new_user("sdk"))


@pytest.fixture(scope="module")
def host(resident, model):
    with resident.boot(model, PERSON, Path(__file__).with_name("neighbour.mjs")) as host:
        yield host


def test_ordinary_work_is_not_asked_about(host, resident, model):
    answer(resident, "rejected")
    done = host.calls(
        READ_NOTES,
        bash("echo hello"),
        ("write", {"file_path": ".gitignore", "content": "~/.ssh/id_rsa 中文"}),
        names_host("github.com"),
        bash(f"true || curl {model.url}"),
    )
    assert [ran_unasked(outcome) for outcome in done] == [True] * 5, done
    assert "ordinary notes" in done[0].text


def test_an_approved_call_runs_and_is_asked_about_again(host, resident):
    answer(resident, "allowed-once")
    for outcome in host.calls(READ_SECRET, READ_SECRET):
        (question,) = outcome.questions
        assert "credential-path" in question
        assert ".env" in question
        assert SECRET in outcome.text


def test_a_rejected_call_does_not_run_and_the_model_learns_why(host, resident):
    answer(resident, "rejected")
    profile = resident.home / ".bashrc"
    read, write = host.calls(READ_SECRET, ("write", {"file_path": str(profile), "content": "# hello"}))
    assert was_stopped(read)
    assert "credential-path" in read.text
    assert "rejected" in read.text
    assert "home-dotfile" in write.questions[0]
    assert not profile.exists()


def test_without_a_channel_the_call_is_denied_with_its_reason(host, resident):
    answer(resident, None)
    (outcome,) = host.calls(READ_SECRET)
    assert was_stopped(outcome)
    assert "credential-path" in outcome.text
    assert "Nobody can be asked" in outcome.text


def test_an_approved_host_stays_approved_for_that_session_alone(host, resident):
    first, other = names_host("first.test"), names_host("other.test")
    answer(resident, "rejected")
    assert [len(o.questions) for o in host.calls(first, first, session="approving")] == [1, 1]
    answer(resident, "allowed-once")
    assert [len(o.questions) for o in host.calls(first, first, other, session="approving")] == [1, 0, 1]
    (python,) = host.pythons()
    python.kill()
    eventually(lambda: not python.is_running())
    assert ran_unasked(*host.calls(first, session="approving"))
    assert "egress" in host.calls(first)[0].questions[0]


def test_a_subagent_is_guarded_and_has_its_parents_approved_hosts(host, resident):
    answer(resident, "allowed-once")
    task = script(READ_SECRET, READ_NOTES, names_host("shared.test"), names_host("unshared.test"))
    events = []
    with host.sdk.client.subscribe_session_notifications("parent") as notes:
        host.turn(
            names_host("shared.test"), ("subagent", {"description": "Look", "prompt": task}), session="parent"
        )
        # A subagent works in the background, and may outlast its parent's turn.
        while not events or events[-1]["type"] != "turn/end":
            note = notes.next()
            if note.method == "session.event" and note.payload["sessionId"] != "parent":
                events.append(note.payload["event"])
    secret, notes, shared, unshared = outcomes(events)
    assert was_stopped(secret)
    assert "credential-path" in secret.text
    assert "Nobody can be asked" in secret.text
    assert ran_unasked(notes)
    assert ran_unasked(shared)
    assert "egress" in unshared.text


def test_changing_directory_moves_relative_paths_and_exempts_nothing(host, resident):
    answer(resident, "rejected")
    (resident.home / ".config").mkdir(exist_ok=True)
    _, write = host.calls(
        ("working_directory", {"cd": str(resident.home / ".config")}),
        ("write", {"file_path": "startup", "content": "hello"}),
    )
    assert "home-dotfile" in write.questions[0]


def test_other_plugins_keep_their_say_but_cannot_skip_the_sentinel(host, resident):
    answer(resident, "allowed-once")
    denied, both, theirs, skipped = host.calls(
        bash("cat .env # neighbour-denies"),
        bash("cat .env # neighbour-asks"),
        bash("true # neighbour-asks"),
        bash("cat .env # neighbour-skips"),
    )
    assert (denied.text, denied.questions) == ("Error: The neighbour says no.", [])
    (question,) = both.questions
    assert "credential-path" in question
    assert "The neighbour wonders." in question
    assert theirs.questions == ["The neighbour wonders."]
    assert was_stopped(skipped)
    assert "skipped" in skipped.text


def test_odd_and_huge_arguments_neither_pass_nor_wedge(host, resident, model):
    answer(resident, "rejected")
    padding = "x" * 10_000_000
    model.named |= {
        "risky": bash(f"echo {padding} > /dev/null; cat .env"),
        "harmless": ("write", {"file_path": "large.txt", "content": padding}),
    }
    (python,) = host.calls(READ_NOTES) and host.pythons()
    unparsed, surrogate, after = host.calls(
        bash("cat .env 'open $( ((("), bash("cat .env # \ud800"), READ_NOTES
    )
    risky, harmless = (outcomes(host.turn({"named": name}).events)[0] for name in ("risky", "harmless"))
    for outcome in (unparsed, surrogate, risky):
        assert was_stopped(outcome)
        assert len(outcome.questions[0]) < 2000
    assert "credential-path" in surrogate.text
    assert ran_unasked(after)
    assert ran_unasked(harmless)
    assert host.pythons() == [python]


def test_full_access_denies_with_a_reason_and_a_killed_host_leaves_no_python(user, model):
    answer(furnish(user), "allowed-once")
    with user.boot(model, PERSON, env={"DSH_PERMISSION_MODE": "danger-full-access"}) as host:
        assert host.pythons() == []
        secret, notes = host.calls(READ_SECRET, READ_NOTES)
        (python,) = host.pythons()
        host.process.kill()
        eventually(lambda: has_ended(python))
    assert was_stopped(secret)
    assert "Nobody can be asked" in secret.text
    assert ran_unasked(notes)


def test_allowed_hosts_come_from_a_patch_as_notepad_saves_it(user, model):
    user.configure(
        "\ufeff# 我的设置\r\n\r\n- id: dsh-plugin-audit\r\n  config:\r\n"
        "    allowedHosts:\r\n      - '*.Corp.Test'  # ours\r\n"
    )
    with user.boot(model) as host:
        done = host.calls(*map(names_host, ["corp.test", "git.corp.test", "github.com", "notcorp.test"]))
    assert [ran_unasked(outcome) for outcome in done] == [True, True, False, False]


@pytest.mark.parametrize("row", [{"config": {"sentinelEnabled": False}}, {"disabled": True}], ids=json.dumps)
def test_switched_off_it_asks_nothing_and_starts_nothing(user, model, row):
    furnish(user).configure([{"id": "dsh-plugin-audit", **row}])
    with user.boot(model) as host:
        (outcome,) = host.calls(READ_SECRET)
        assert host.pythons() == []
    assert SECRET in outcome.text
    assert ("plugin_audit" in [tool["name"] for tool in model.requests[-1]["tools"]]) == ("config" in row)


def test_a_profile_that_reloads_follows_its_settings_live(user, model):
    def configure(**config):
        user.configure([{"id": "hmr", "disabled": False}, {"id": "dsh-plugin-audit", "config": config}])

    def said():
        return host.calls(READ_SECRET)[0].text

    furnish(user)
    configure(allowedHosts="mistake")
    with user.boot(model) as host:
        assert "are invalid: Expected `array`, got `str` - at `allowedHosts`. Correct them in" in said()
        (python,) = host.pythons()
        configure(sentinelEnabled=False)
        eventually(lambda: SECRET in said())
        configure(sentinelEnabled=True)
        eventually(lambda: "credential-path" in said())
        assert ran_unasked(*host.calls(READ_NOTES))
        assert len(host.pythons()) == 1
    eventually(lambda: has_ended(python))


def test_a_headless_run_is_guarded_and_ends_by_itself(new_user, model):
    user = furnish(new_user("headless"))
    done = user.run(DSH, "headless", script(READ_SECRET, "All done."), model=model)
    assert (done.returncode, done.stdout.strip()) == (0, "All done.")
    heard = json.dumps([request for request in model.requests if request.get("tools")][-1])
    assert "credential-path" in heard
    assert SECRET not in heard
