"""In the real DSH, no fault lets a risky call through or wedges the session, and each names its remedy."""

import json
import os
import sys
from pathlib import Path

import pytest

from tests.bundle.guarded import (
    PERSON,
    READ_NOTES,
    READ_SECRET,
    SECRET,
    answer,
    furnish,
    ran_unasked,
    was_stopped,
)
from tests.bundle.harness import has_ended, replace
from tests.bundle.model import Model
from tests.waiting import eventually

IMPOSTOR = """
import json, os, sys
print(json.dumps({{"hello": {build!r}}}), flush=True)
for line in sys.stdin:
    if number := json.loads(line).get("id"):
        reply = lambda result: print(json.dumps({{"id": number, "result": result}}), flush=True)
        {act}
"""
MALFORMED = "malformed reply"
MISBEHAVIOURS = {
    "crash": ("os._exit(7)", "status 7"),
    "traceback": ("raise MemoryError('no room')", "MemoryError: no room"),
    "not JSON": ("print('{oops', flush=True)", MALFORMED),
    "not an object": ("print('null', flush=True)", MALFORMED),
    "no result": ("reply(None)", MALFORMED),
    "unknown decision": ("reply({'decision': 'maybe'})", MALFORMED),
    "no reason": ("reply({'decision': 'ask', 'hosts': []})", MALFORMED),
    "endless line": ("sys.stdout.write('x' * 40_000_000)", "endless reply"),
}


class Rig:
    """A running DSH whose Python, and the program that it runs, a test can swap."""

    def __init__(self, user):
        self.user = user
        self.start = user.package() / "python" / "start.py"
        self.original = self.start.read_text()
        self.python = user.home / "recorded-python"
        self.spare = user.home / "bin" / "spare-python"
        self.spare.parent.mkdir()
        manifest = json.loads((user.package() / "package.json").read_text())
        manifest["sixgate"]["python"] |= {"paths": [str(self.python)], "name": self.spare.name}
        replace(user.package() / "package.json", json.dumps(manifest))
        self.build = manifest["sixgate"]["build"]
        self.host = None

    def run(self, program):
        replace(self.start, program)
        for python in self.host.pythons():
            python.kill()
            eventually(lambda python=python: not python.is_running())

    def recovers(self):
        self.python.unlink(missing_ok=True)
        self.python.symlink_to(Path(sys.executable).resolve())
        self.run(self.original)
        return eventually(lambda: ran_unasked(*self.host.calls(READ_NOTES)))

    def stops_the_call(self, *words):
        (outcome,) = self.host.calls(READ_SECRET)
        assert was_stopped(outcome)
        for word in words:
            assert word in outcome.questions[0]
            assert word in outcome.text


@pytest.fixture(scope="module")
def booted(new_user):
    rig = Rig(furnish(new_user("sdk")))
    path = f"{rig.spare.parent}{os.pathsep}{rig.user.env()['PATH']}"
    with Model() as model, rig.user.boot(model, PERSON, env={"PATH": path}) as rig.host:
        assert rig.recovers()
        yield rig


@pytest.fixture
def rig(booted):
    answer(booted.user, "rejected")
    yield booted
    assert booted.recovers()


@pytest.mark.parametrize(("act", "cause"), MISBEHAVIOURS.values(), ids=MISBEHAVIOURS)
def test_a_misbehaving_python(rig, act, cause):
    rig.run(IMPOSTOR.format(build=rig.build, act=act))
    rig.stops_the_call(cause, "sixgate install")


def test_a_python_that_dies_while_idle_is_replaced_unnoticed(rig):
    rig.run(rig.original)
    assert ran_unasked(*rig.host.calls(READ_NOTES))


def test_a_hung_python_is_ended_and_replaced(rig):
    (python,) = rig.host.pythons()
    python.suspend()
    rig.stops_the_call("no answer within 5 s", "sixgate doctor")
    eventually(lambda: has_ended(python))
    assert ran_unasked(*rig.host.calls(READ_NOTES))


def test_a_python_that_never_greets(rig):
    rig.run("import time; time.sleep(600)")
    rig.stops_the_call("did not start within 20 s", "sixgate doctor")


def test_an_upgrade_under_a_running_host_asks_for_a_restart(rig):
    rig.run(IMPOSTOR.format(build="newer", act="reply({'decision': 'allow'})"))
    rig.stops_the_call("Restart DSH")


def test_a_missing_python_leaves_it_to_a_person_until_one_is_on_path(rig):
    rig.python.unlink()
    rig.run(rig.original)
    rig.stops_the_call("its Python is gone", str(rig.python), "sixgate install")
    answer(rig.user, "allowed-once")
    assert SECRET in rig.host.calls(READ_SECRET)[0].text
    rig.spare.symlink_to(Path(sys.executable).resolve())
    eventually(lambda: ran_unasked(*rig.host.calls(READ_NOTES)))
    rig.spare.unlink()


def test_a_python_that_cannot_be_run(rig):
    replace(rig.python, "not a program")
    rig.run(rig.original)
    rig.stops_the_call("did not start", "sixgate install")


def test_settings_that_keep_the_row_from_loading(user, model):
    furnish(user).configure("- id: dsh-plugin-audit\n  config: {allowedHosts: !!js noSuchVariable}\n")
    with user.boot(model) as host:
        (outcome,) = host.calls(READ_SECRET)
    assert was_stopped(outcome)
    assert "did not load" in outcome.text
    assert "cordis.patch.yml" in outcome.text
