"""The bridge as a row uses it: the installed JavaScript under Node, with a stand-in advisor module."""

import json
from pathlib import Path

import psutil
import pytest

from tests.bundle.harness import has_ended, replace
from tests.waiting import eventually

MODULE = """
import asyncio, os
from sixgate.bundle.lane import HostError

def connect(host):
    notes = []

    async def meet(_):
        return await asyncio.gather(*(host.call("meet", number) for number in (1, 2, 3)))

    async def catch(_):
        try:
            await host.call("fail")
        except HostError as error:
            return str(error)

    async def give_up(_):
        await asyncio.wait([task := asyncio.create_task(host.call("wait"))], timeout=0.01)
        task.cancel()

    def spin(_):
        while True:
            pass

    return {
        "advisor.note": notes.append,
        "advisor.notes": lambda _: notes,
        "advisor.meet": meet,
        "advisor.catch": catch,
        "advisor.give_up": give_up,
        "advisor.raise": lambda _: 1 / 0,
        "advisor.spin": spin,
        "advisor.crash": lambda _: os._exit(9),
        "advisor.pid": lambda _: os.getpid(),
    }
"""


@pytest.fixture(scope="module")
def seen(new_user):
    user = new_user("sdk")
    replace(user.package() / "python/sixgate/bundle/advisor.py", MODULE)
    done = user.run(user.tools / "node", Path(__file__).with_name("bridge_user.mjs"), user.package())
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_joining_starts_nothing(seen):
    assert seen["beforeUse"] == []


def test_messages_arrive_in_order_after_those_of_the_start_hook(seen):
    assert seen["notes"] == ["first", "second", "half a pair \ufffd, a whole one 😀, and \\ud800"]


def test_python_calls_back_concurrently_and_can_cancel(seen):
    assert (seen["met"], seen["aborted"]) == ([2, 4, 6], True)


def test_errors_cross_in_both_directions(seen):
    assert seen["caught"] == "thrown in JavaScript"
    assert seen["raised"] == "refused: ZeroDivisionError: division by zero"
    assert seen["tooLarge"].startswith("too-large: ")


def test_a_stuck_advisor_neither_blocks_nor_restarts_the_sentinel(seen):
    assert seen["late"].startswith("deadline: ")
    assert (seen["whileSpinning"], seen["hooksWhileSpinning"]) == ("allow", ["start"])


def test_a_row_learns_of_a_restart(seen):
    assert "status 9" in seen["crashed"]
    assert seen["hooks"][-3:] == ["start again", "exit again", "start again"]
    assert seen["notesAfterCrash"] == []


def test_the_child_ends_with_its_host(seen):
    eventually(lambda: not psutil.pid_exists(seen["pid"]) or has_ended(psutil.Process(seen["pid"])))
