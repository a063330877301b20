"""What the advisor costs in the real DSH, beside the same turns without it.

All hosts run side by side and take short runs of turns in rotation, so they meet the same machine. Within a
run the turns follow each other at once, so each review overlaps the next turn: the worst case.
"""

import statistics
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from sixgate.host.toolchain import ensure_toolchain
from tests.bundle.advisor_live import ON, SILENCE, configure, note, reviews
from tests.bundle.harness import User
from tests.bundle.model import Model
from tests.waiting import eventually

ROUNDS, RUN, LONG_SESSION = 8, 4, 1000
# A quick real model; and none at all, which leaves only DSH's own work to compare with.
STEP_SECONDS = (0.5, 0)
TURN = ("read", {"file_path": "source.py"}), "The file defines sixty functions. " * 10
SETUPS = {
    "without the advisor": None,
    "off": ON | {"enabled": False},
    "on": ON,
    "on, 30 s reviewer": ON | {"model": "slow"},
}


def new_user(folder: Path, installed: User, settings: dict[str, object] | None) -> User:
    user = User.create(folder, installed.tools)
    user.adopt(installed, "sdk")
    (user.project / "source.py").write_text("def double(value):\n    return value * 2\n\n" * 60)
    if settings:
        configure(user, **settings)
    else:
        user.configure([{"id": row, "disabled": True} for row in ("advisor", "dsh-plugin-audit")])
    return user


class PacedModel(Model):
    step_seconds = 0.0

    def step(self, body):
        if body.get("tools"):
            time.sleep(self.step_seconds)
        return super().step(body)


def cpu_seconds(host) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in (host.process, *host.pythons()))


def time_turns(hosts, model: PacedModel) -> None:
    walls = {name: [] for name in hosts}
    cpu = {name: -cpu_seconds(host) for name, host in hosts.items()}
    for number in range(ROUNDS if model.step_seconds else ROUNDS * 5):
        for name, host in hosts.items():
            for _ in range(RUN):
                start = time.perf_counter()
                host.turn(*TURN, session=f"run-{model.step_seconds}-{number}")
                walls[name].append(time.perf_counter() - start)
            time.sleep(0.05)
        model.requests.clear()
    base = statistics.median(walls["without the advisor"])
    target = "target: under +2%" if model.step_seconds else "no target"
    print(f"A turn of two steps, the model taking {model.step_seconds} s a step ({target})")
    for name, host in hosts.items():
        wall, spent = statistics.median(walls[name]), (cpu[name] + cpu_seconds(host)) / len(walls[name])
        print(
            f"  {name:20} median {wall * 1000:7.1f} ms {wall / base - 1:+6.1%}"
            f"   CPU {spent * 1000:5.1f} ms   processes started: {len(host.pythons())}"
        )


def follow_long_session(host, model: Model) -> None:
    print(f"One session of {LONG_SESSION:,} turns, each with a new note (target: flat)")
    for number in range(1, LONG_SESSION + 1):
        model.requests.clear()
        model.responders["reviewer"] = lambda _, n=number: note("nit", f"Rename helper_{n}.")
        host.turn(f"Answer {number:04}. " * 20, session="long-session")
        sent = eventually(lambda: reviews(model))[-1]
        if number in (LONG_SESSION // 10, LONG_SESSION // 2, LONG_SESSION):
            (python,) = host.pythons()
            memory = python.memory_info().rss / 2**20
            print(f"  turn {number:5}: {len(sent.encode()):,} bytes sent, Python holds {memory:.1f} MB")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, PacedModel() as model, ExitStack() as stack:
        installed = User.create(Path(scratch, "installed"), ensure_toolchain().bin)
        installed.sixgate("install").check_returncode()
        model.responders = {"reviewer": lambda _: SILENCE, "slow": lambda _: time.sleep(30) or SILENCE}
        hosts = {
            name: stack.enter_context(new_user(Path(scratch, str(at)), installed, settings).boot(model))
            for at, (name, settings) in enumerate(SETUPS.items())
        }
        for host in [*hosts.values()] * 10:
            host.turn(*TURN, session="warm-up")
        for model.step_seconds in STEP_SECONDS:
            time_turns(hosts, model)
        follow_long_session(hosts["on"], model)


if __name__ == "__main__":
    main()
