"""Bounds, deadlines, and that nothing survives."""

import os
import signal
import subprocess
import sys
from dataclasses import replace

import anyio
import psutil
import pytest

from sixgate.errors import TroubleError
from sixgate.sandbox.limits import Limits
from sixgate.sandbox.log import BoundedLog
from tests.waiting import eventually


def run(sandbox, walls, script, seconds=60, **limits):
    bounded = replace(sandbox, limits=Limits(**limits))
    return anyio.run(lambda: bounded.run(["bash", "-c", script], walls, seconds=seconds))


@pytest.fixture
def marker():
    """A duration by which a test finds its own `sleep` among all processes."""
    return f"100.{int.from_bytes(os.urandom(5))}"


def sleeping(marker):
    return [p for p in psutil.process_iter(["cmdline"]) if p.info["cmdline"] == ["sleep", marker]]


@pytest.mark.parametrize(
    ("script", "limit", "breach"),
    [
        ("for i in $(seq 40); do sleep 3 & done; wait", {"processes": 20}, "20 processes"),
        (
            "node -e 'const b = Buffer.alloc(3e8, 1); setTimeout(() => b, 3000)'",
            {"memory": 200 << 20},
            "200 MB of memory",
        ),
        (
            "for f in /w/a /tmp/b /dev/shm/c /w/d; do head -c 40M /dev/zero >$f; done; sleep 3",
            {"disk": 64 << 20},
            "64 MB of disk",
        ),
    ],
)
def test_a_bound_stops_what_exceeds_it_and_nothing_else(script, limit, breach, sandbox, walls):
    assert run(sandbox, walls, script, **limit).breach == f"more than {breach}"
    assert run(sandbox, walls, script).ok


def test_deleted_files_count_as_disk(sandbox, walls):
    script = "exec 3>a 4>b 5>c; rm a b c; for fd in 3 4 5; do head -c 50M /dev/zero >&$fd; done; sleep 20"
    assert "disk" in run(sandbox, walls, script, disk=64 << 20).breach


def test_the_log_keeps_its_start_and_end(sandbox, walls):
    outcome = run(sandbox, walls, "echo first; yes | head -c 50M; echo last")
    assert outcome.ok
    assert (outcome.log[:5], outcome.log[-5:]) == ("first", "last\n")
    assert len(outcome.log) < 33_000


def test_a_log_within_its_bound_is_whole():
    log = BoundedLog(10)
    for byte in "插件ab".encode():
        log.write(bytes([byte]))
    assert (log.take(), log.text) == ("插件ab", "")


@pytest.mark.parametrize(("rest", "timed_out"), [("sleep 0.3", False), ("trap '' TERM; sleep 100", True)])
def test_nothing_survives_success_or_a_timeout(rest, timed_out, sandbox, walls, marker):
    outcome = run(sandbox, walls, f"setsid nohup sleep {marker} & {rest}", seconds=3)
    assert outcome.timed_out == timed_out
    assert not sleeping(marker)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_nothing_survives_our_own_end(ending, sandbox, walls, marker):
    program = f"""
import anyio, pathlib, signal
from sixgate.sandbox.runner import Sandbox
from sixgate.sandbox.walls import Walls
signal.signal(signal.SIGINT, signal.default_int_handler)
sandbox, walls = Sandbox(pathlib.Path({str(sandbox.bwrap)!r})), Walls(pathlib.Path({str(walls.scratch)!r}))
anyio.run(lambda: sandbox.run(["sh", "-c", "setsid sleep {marker} & wait"], walls, seconds=100))
"""
    with subprocess.Popen([sys.executable, "-c", program], stderr=subprocess.DEVNULL) as ours:
        eventually(lambda: sleeping(marker))
        ours.send_signal(ending)
    eventually(lambda: not sleeping(marker))


def test_time_lost_to_other_load_does_not_count(sandbox, walls):
    cpu = str(min(os.sched_getaffinity(0)))
    rivals = [subprocess.Popen(["taskset", "-c", cpu, "sh", "-c", "while :; do :; done"]) for _ in range(2)]
    work = "node -e 'for (let used = {}; !(used.user + used.system > 1e6); ) used = process.cpuUsage()'"
    try:
        outcome = run(sandbox, walls, f"exec taskset -c {cpu} {work}", seconds=2.5)
    finally:
        for rival in rivals:
            rival.kill()
            rival.wait()
    assert outcome.ok


def test_a_sandbox_that_cannot_start_is_our_trouble(sandbox, walls, tmp_path):
    with pytest.raises(TroubleError, match="did not start"):
        run(sandbox, replace(walls, readable={"/gone": tmp_path / "gone"}), "true")
