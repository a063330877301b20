"""A real Dask cluster on loopback, started over TLS with the commands in the docs."""

import os
import re
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.batch.running import alive, hosts, reports, sixgate_test, started, unreadable_plugin, until
from tests.plugins import module, tool, write_plugin

DOCS = (Path(__file__).parents[2] / "docs/batches.md").read_text().partition("## A cluster")[2]
CERTIFICATE, SETTINGS, COMMANDS = re.findall(r"```sh\n(.*?)```", DOCS, re.DOTALL)
SCHEDULER, WORKER, CLIENT = COMMANDS.splitlines()


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


class Cluster:
    def __init__(self, folder, stack):
        self.folder, self._stack, self._port = folder, stack, free_port()
        subprocess.run(["sh", "-ec", CERTIFICATE], cwd=folder, check=True, capture_output=True)
        self.scheduler = self._serve(SCHEDULER, "Scheduler at")

    def worker(self, **env):
        # In a folder of its own, where the client's relative paths mean nothing.
        return self._serve(f"{WORKER} --nthreads 1 --no-nanny", "Registered to", **env)

    def client(self, *specs, options=""):
        (self.folder / "plugins.txt").write_text("\n".join(specs))
        return self._start(f"{CLIENT} --format json {options}", self.folder, {})

    def _serve(self, command, ready, **env):
        (folder := self.folder / os.urandom(4).hex()).mkdir()
        log = self._stack.enter_context((folder / "log").open("w"))
        process = self._start(command, folder, env, stdout=log, stderr=log)
        until(lambda: ready in (folder / "log").read_text() or process.poll() is not None)
        assert process.poll() is None, (folder / "log").read_text()
        return process

    def _start(self, command, folder, env, **streams):
        script = f'{SETTINGS}cd "{folder}"\nexec {command.replace("8786", str(self._port))}'
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        env = os.environ | {"PATH": path, "HERE": "127.0.0.1", "SCHEDULER": "127.0.0.1"} | env
        return self._stack.enter_context(started(["sh", "-ec", script], self.folder, env=env, **streams))


@pytest.fixture
def cluster(tmp_path):
    with ExitStack() as stack:
        yield Cluster(tmp_path, stack)


def test_a_batch_outlives_a_killed_worker(cluster, tmp_path):
    doomed, survivor = cluster.worker(), cluster.worker()
    write_plugin(tmp_path / "good", "fx-good", tool())
    write_plugin(tmp_path / "bad", "fx-bad", tool(body="throw new Error('boom')"))
    client = cluster.client("good", "bad", "./missing")
    orphans = until(lambda: hosts(doomed))
    doomed.kill()
    stdout, stderr = client.communicate(timeout=600)
    found = reports(stdout)
    codes = {name: (report["verdict"], report["failure_code"]) for name, report in found.items()}
    assert codes == {
        "fx-good": ("pass", None),
        "fx-bad": ("fail", "T5_ERROR"),
        "./missing": ("untested", None),
    }, stderr
    assert (client.returncode, len(stdout.splitlines())) == (1, 3)
    assert found["fx-good"]["input"] == str(tmp_path / "good")
    assert len(list(tmp_path.glob("results/*.json"))) == 3
    assert not alive(orphans) + hosts(survivor)
    assert reports(cluster.client("good").communicate(timeout=600)[0]) == {"fx-good": found["fx-good"]}


def test_a_folder_is_built_here_and_tested_there(cluster, tmp_path):
    cluster.worker()
    for name, script in (
        ("fx-built", "cp source.js index.js"),
        ("fx-unbuilt", "echo 'error: fixture'; exit 1"),
    ):
        files = {"index.js": None, "source.js": module(tool())}
        write_plugin(tmp_path / name, name, manifest={"scripts": {"build": script}}, files=files)
    client = cluster.client("fx-built", "fx-unbuilt", options="--build --quick")
    found = reports(client.communicate(timeout=600)[0])
    assert found["fx-built"]["stages"]["T5"]["pass"] is True
    assert (found["fx-unbuilt"]["verdict"], found["fx-unbuilt"]["cause"]) == ("untested", "build-failed")
    assert "error: fixture" in found["fx-unbuilt"]["stages"]["T0"]["log"]


def test_an_unfit_worker_is_passed_over_and_tests_end_with_their_client(cluster, tmp_path):
    (tmp_path / "a file").touch()
    cluster.worker(SIXGATE_CACHE=str(tmp_path / "a file/cache"))
    names = [unreadable_plugin(tmp_path / f"broken-{number}").name for number in range(8)]
    client = cluster.client(*names)
    assert "No worker can test on DSH" in client.communicate(timeout=600)[1]
    assert client.returncode == 3

    fit = cluster.worker()
    stdout, stderr = cluster.client(*names).communicate(timeout=600)
    assert [report["failure_code"] for report in reports(stdout).values()] == ["SILENT_FAIL"] * 8
    assert stderr.count("is passed over") == 1

    write_plugin(tmp_path / "endless", code="export const apply = () => new Promise(() => {})")
    client = cluster.client("endless")
    running = until(lambda: hosts(fit))
    client.kill()
    until(lambda: not alive(running), 20)

    client = cluster.client("endless")
    until(lambda: hosts(fit))
    cluster.scheduler.kill()
    stderr = client.communicate(timeout=600)[1]
    assert (client.returncode, "Lost the scheduler" in stderr, "Traceback" in stderr) == (3, True, False), (
        stderr
    )


@pytest.mark.parametrize(
    ("scheme", "status", "says"), [("tcp", 3, "Could not connect"), ("tpc", 2, "--cluster")]
)
def test_an_address_without_a_scheduler_is_named(tmp_path, scheme, status, says):
    unreadable_plugin(tmp_path / "plugin")
    run = sixgate_test(tmp_path, "plugin", "--cluster", f"{scheme}://127.0.0.1:{free_port()}")
    assert (run.returncode, len(run.stderr.splitlines())) == (status, 1), run.stderr
    assert says in run.stderr
