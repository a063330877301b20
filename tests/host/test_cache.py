import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import anyio
import pytest

from sixgate.errors import TroubleError, UsageError
from sixgate.host.builds import find_build, requested_version
from sixgate.host.cache import cached, fill_once
from sixgate.host.scratch import scratch_folder, sweep_scratch
from sixgate.host.toolchain import ensure_toolchain


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SIXGATE_CACHE", str(tmp_path))
    return tmp_path


def test_an_item_is_filled_once_by_several_at_once(cache):
    fills = []

    def fill(folder):
        fills.append(folder)
        time.sleep(0.2)
        (folder / "file").touch()

    with ThreadPoolExecutor(4) as pool:
        whole = list(pool.map(lambda _: (fill_once("item", "Filling", fill) / "file").exists(), range(4)))
    assert (whole, len(fills)) == ([True] * 4, 1)


def test_a_fill_that_was_killed_starts_anew(cache):
    killed = "import os; from sixgate.host.cache import fill_once; fill_once('item', '', lambda f: ((f / 'half').touch(), os._exit(9)))"
    assert subprocess.run([sys.executable, "-c", killed], capture_output=True).returncode == 9
    assert (cache / "item/half").exists()
    assert cached("item") is None
    assert not (fill_once("item", "Filling", lambda _: None) / "half").exists()


def test_a_channel_without_node_is_trouble_and_leaves_nothing(cache, monkeypatch):
    monkeypatch.setenv("SIXGATE_CONDA_CHANNEL", (cache / "no-channel").as_uri())
    with pytest.raises(TroubleError, match="SIXGATE_CONDA_CHANNEL"):
        ensure_toolchain()
    assert not list(cache.glob("node*/"))


def test_scratch_goes_whatever_a_plugin_left_and_only_dead_runs_are_swept(cache):
    (cache / "precious").mkdir()
    (cache / "precious/file").touch()
    (cache / "scratch/dead").mkdir(parents=True)

    async def use():
        async with scratch_folder() as folder:
            (folder / "link").symlink_to(cache / "precious")
            subprocess.run(["mkdir", "-p", "/".join("a" * 1500)], cwd=folder, check=True)
            (folder / "a").chmod(0)
            sweep_scratch()
            assert [path.name for path in (cache / "scratch").glob("*/")] == [folder.name]

    anyio.run(use)
    assert not list((cache / "scratch").iterdir())
    assert (cache / "precious/file").exists()


@pytest.mark.parametrize("request_", ["0.2.1-rc.2", "0.2.1rc2", "v0.2.1-RC.2", "pypi:0.2.1-rc.2"])
def test_a_version_may_be_spelled_either_way(request_):
    assert requested_version(request_) == "0.2.1-rc.2"


@pytest.mark.parametrize("request_", ["", "latest", "--index-url=x", os.devnull])
def test_what_is_neither_version_nor_dsh_is_refused(request_):
    with pytest.raises(UsageError, match="neither a version"):
        requested_version(request_)


def test_installed_hosts_are_found_from_their_commands(old_rig):
    assert find_build(str(Path(sys.executable).with_name("dsh"))).single_file
    npm_build = old_rig.ready[0].build
    assert find_build(str(npm_build.root / ".bin/dsh")).command == npm_build.command
