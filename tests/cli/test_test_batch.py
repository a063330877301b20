"""`sixgate test` on many plugins."""

import json
import os
import re
import signal

import pytest

from sixgate.gates.store import load_report
from tests.batch.running import (
    COMMAND,
    alive,
    family,
    hosts,
    reports,
    sixgate_test,
    started,
    unreadable_plugin,
    until,
)
from tests.plugins import tool, write_plugin


def test_bad_inputs_stop_nothing_and_repeats_run_once(tmp_path):
    unreadable_plugin(tmp_path / "broken")
    (tmp_path / "fake.tgz").write_text("no archive")
    listed = f"./missing\n-x\nfake.tgz\nbroken/  # again\n{tmp_path}/broken\n"
    run = sixgate_test(tmp_path, "broken", "--from", "-", "--format", "json", input=listed)
    causes = sorted(
        (report["plugin"], report["cause"]) for report in map(json.loads, run.stdout.splitlines())
    )
    assert causes == [
        ("-x", "bad-input"),
        ("./missing", "bad-input"),
        ("broken", "manifest-invalid"),
        ("fake.tgz", "bad-input"),
    ]
    assert run.returncode == 1
    assert len(list((tmp_path / "results").glob("*.json"))) == 4
    assert sixgate_test(tmp_path, "./missing", "fake.tgz").returncode == 3


def test_resume_skips_only_what_is_unchanged(tmp_path):
    names = ["same", "edited", "damaged"]
    for name in names:
        unreadable_plugin(tmp_path / name)

    def tested(*arguments):
        before = {path: path.stat().st_ino for path in tmp_path.glob("results/*.json")}
        run = sixgate_test(tmp_path, *arguments, "--format", "json")
        assert run.returncode == 1
        saved = {name: tmp_path / report["evidence"] for name, report in reports(run.stdout).items()}
        assert set(saved) == {argument for argument in arguments if not argument.startswith("-")}
        return {name for name, path in saved.items() if before.get(path) != path.stat().st_ino}

    assert tested(*names, "./missing", "--resume") == {*names, "./missing"}
    (tmp_path / "edited/package.json").write_text("[")
    next(tmp_path.glob("results/damaged-*")).write_text('{"plugin":')
    assert tested(*names, "./missing", "--resume") == {"edited", "damaged", "./missing"}
    assert tested("same", "--resume") == set()
    assert tested("same", "--resume", "--quick") == {"same"}
    assert tested("same", "--quick") == {"same"}


def test_a_timeout_beside_other_tests_counts_only_if_it_happens_again(tmp_path):
    (tmp_path / "signals").mkdir()
    calm = tmp_path / "signals/calm"
    wait = f"""const fs = await import('node:fs')
      while (!fs.existsSync({json.dumps(str(calm))})) await new Promise(go => setTimeout(go, 100))
      return 'ok'"""
    write_plugin(tmp_path / "slow", code=tool(body=wait))
    unreadable_plugin(tmp_path / "neighbour")
    command = [*COMMAND, "slow", "neighbour", "--quick", "--show", "signals", "--format", "json"]
    with started(command, tmp_path) as process:
        assert any(line.startswith("Confirming 1 ") for line in process.stderr)
        assert not list(tmp_path.glob("results/fx-plugin*"))
        calm.touch()
        stdout, _ = process.communicate()
    assert len(stdout.splitlines()) == 2
    assert reports(stdout)["fx-plugin"]["stages"]["T5"]["pass"] is True


def test_what_the_registry_throttles_beside_other_tests_is_tried_again(tmp_path, registry):
    write_plugin(tmp_path / "needy", "fx-needy", manifest={"dependencies": {"fx-published": "1"}})
    registry.publish(write_plugin(tmp_path / "published", "fx-published"))
    registry.status = 429
    with started([*COMMAND, "fx-published", "needy", "--quick", "--format", "json"], tmp_path) as process:
        assert any(line.startswith("Confirming 2 ") for line in process.stderr)
        registry.status = None
        stdout, _ = process.communicate()
    assert [report["verdict"] for report in reports(stdout).values()] == ["pass", "pass"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_leaves_whole_results_and_nothing_running(tmp_path, number):
    write_plugin(tmp_path / "endless", code="export const apply = () => new Promise(() => {})")
    unreadable_plugin(tmp_path / "finished")
    command = [*COMMAND, "finished", "endless", "--format", "junit"]
    heed_ctrl_c = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with started(command, tmp_path, **heed_ctrl_c) as process:
        until(lambda: list(tmp_path.glob("results/*.json")) and len(hosts(process)) > 2)
        running = family(process)
        # A terminal sends Ctrl-C to the whole group.
        (os.killpg if number == signal.SIGINT else os.kill)(process.pid, number)
        stdout, stderr = process.communicate(timeout=60)
    if number == signal.SIGKILL:
        until(lambda: not alive(running), 30)
    else:
        assert not alive(running)
        assert (process.returncode, stdout) == (128 + number, "")
        assert "Stopped after 1 of 2. --resume" in stderr
    assert [load_report(path).plugin for path in (tmp_path / "results").iterdir()] == ["finished"]


def test_several_versions_give_a_table(tmp_path):
    write_plugin(tmp_path / "old", manifest={"peerDependencies": {"@deepseek-ai/dsh": "~0.1.0-rc.1"}})
    versions = "--dsh", "0.2.1-rc.2", "--dsh", "0.1.0-rc.8", "--dsh", "0.2.1rc2"
    run = sixgate_test(tmp_path, "old", *versions, "--quick")
    assert run.returncode == 1
    assert re.search(r"Plugin +0.1.0-rc.8 +0.2.1-rc.2\nfx-plugin +✓ \w+ +✗ VERSION_GATE\n", run.stdout)
    assert "error[VERSION_GATE]" in run.stdout
    assert "2 results: 1 passed, 1 failed" in run.stdout
