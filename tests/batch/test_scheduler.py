"""The scheduler's rules, on a machine whose readings the test sets."""

from dataclasses import dataclass

import anyio
import pytest

from sixgate.batch import resources, scheduler
from sixgate.batch.scheduler import TEST_MEMORY, Scheduler

pytestmark = pytest.mark.anyio


@dataclass
class Readings:
    cores: int = 2
    in_use: float = 1000
    memory: int = 1 << 40

    def busy_seconds(self):
        return anyio.current_time() * self.in_use

    def free_memory(self):
        return self.memory


class Stretches:
    """A test that stays in each stretch, and in the window after it, until it is told to go on."""

    def __init__(self, tasks, machine, calm=False):
        self.place = "waiting 1"
        self._go = anyio.Semaphore(0)
        tasks.start_soon(self._run, machine, calm)

    async def _run(self, machine, calm):
        with machine.seat(calm=calm) as self.seat:
            for stretch in 1, 2, 3:
                self.place = f"waiting {stretch}"
                async with self.seat.busy():
                    self.place = f"busy {stretch}"
                    await self._go.acquire()
                self.place = "idle"
                await self._go.acquire()

    async def go(self, steps=1):
        for _ in range(steps):
            self._go.release()
            await settle()


async def settle():
    await anyio.sleep(0.02)
    await anyio.wait_all_tasks_blocked()


async def until(condition):
    with anyio.fail_after(30):
        while not condition():
            await settle()


@pytest.fixture
async def start(monkeypatch):
    monkeypatch.setattr(scheduler, "_TICK_S", 0.005)
    async with anyio.create_task_group() as tasks:

        async def start(readings, count, calm=False):
            machine = Scheduler(readings)
            tests = [Stretches(tasks, machine, calm) for _ in range(count)]
            await settle()
            return tests

        yield start
        tasks.cancel_scope.cancel()


def places(tests):
    return [test.place for test in tests]


async def test_windows_overlap_while_stretches_take_turns(start):
    tests = await start(Readings(), 4)
    assert places(tests) == ["busy 1", "busy 1", "waiting 1", "waiting 1"]
    await tests[0].go()
    assert places(tests) == ["idle", "busy 1", "busy 1", "waiting 1"]


async def test_tool_calls_never_wait_and_the_browser_goes_before_new_tests(start):
    tests = await start(Readings(), 4)
    await tests[0].go(2)
    assert places(tests) == ["busy 2", "busy 1", "busy 1", "waiting 1"]
    await tests[0].go(2)
    assert tests[0].place == "waiting 3"
    await tests[1].go()
    assert places(tests) == ["busy 3", "idle", "busy 1", "waiting 1"]


async def test_stretches_that_leave_the_cpu_idle_let_more_in_up_to_a_bound(start):
    tests = await start(Readings(in_use=0), 10)
    await until(lambda: tests[7].place == "busy 1")
    await settle()
    assert places(tests[8:]) == ["waiting 1"] * 2


async def test_without_memory_tests_run_one_at_a_time(start):
    readings = Readings(memory=TEST_MEMORY // 2)
    tests = await start(readings, 3)
    await tests[0].go()
    assert places(tests) == ["idle", "waiting 1", "waiting 1"]
    await tests[0].go(5)
    assert places(tests[1:]) == ["busy 1", "waiting 1"]
    assert not tests[0].seat.crowded
    readings.memory = 3 * TEST_MEMORY
    await until(lambda: tests[2].place == "busy 1")
    assert tests[1].seat.crowded
    assert tests[2].seat.crowded


async def test_a_calm_stretch_starts_only_while_the_others_use_no_cpu(start):
    readings = Readings()
    tests = await start(readings, 3, calm=True)
    assert places(tests) == ["busy 1", "waiting 1", "waiting 1"]
    await tests[0].go(2)
    assert places(tests) == ["waiting 2", "busy 1", "waiting 1"]
    readings.in_use = 0
    await until(lambda: places(tests) == ["busy 2", "busy 1", "busy 1"])


def test_a_container_s_limits_count(tmp_path, monkeypatch):
    monkeypatch.setattr(resources, "_CGROUP", tmp_path)
    unlimited = resources.Resources().cores
    (tmp_path / "cpu.max").write_text("max 100000\n")
    (tmp_path / "memory.max").write_text("max\n")
    assert resources.Resources().cores == unlimited
    assert resources.Resources().free_memory() > 600
    (tmp_path / "cpu.max").write_text("50000 100000\n")
    (tmp_path / "memory.max").write_text("1000\n")
    (tmp_path / "memory.stat").write_text("anon 300\nfile 700\nshmem 100\n")
    assert (resources.Resources().cores, resources.Resources().free_memory()) == (1, 600)
