"""The wheel, as a new user meets it: no root, an empty cache, and a home path with spaces and Chinese."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
NOBODY = 65534
AS_USER = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.getuid() == 0 else {}


def usable_python():
    """Root's own Python may lie where no other user can read it."""
    for python in Path(sys.executable).resolve(), Path("/usr/bin/python3"):
        try:
            subprocess.run([python, "-c", "import tomllib, venv"], check=True, cwd="/", **AS_USER)
        except (OSError, subprocess.CalledProcessError):
            continue
        return python
    pytest.skip("no Python 3.11 that a user other than root can run")


@pytest.fixture
def home():
    # Not pytest's tmp_path, which only its owner can enter.
    with tempfile.TemporaryDirectory(prefix="sixgate 用户 ") as folder:
        yield Path(folder)


def test_the_wheel_tests_audits_and_installs(home, tmp_path):
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT], check=True)
    subprocess.run([usable_python(), "-m", "venv", "--without-pip", home / "环境"], check=True)
    wheel = next(tmp_path.glob("sixgate-*.whl"))
    subprocess.run([*pip, "--python", home / "环境/bin/python", "install", "--no-compile", wheel], check=True)
    shutil.copytree(ROOT / "examples/hello", home / "我的 插件")
    if AS_USER:
        subprocess.run(["chown", "-R", f"{NOBODY}:{NOBODY}", home], check=True)
    ours = ("SIXGATE_", "XDG_", "DSH_", "PYTHON")
    env = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    env |= {"HOME": str(home), "PATH": "/usr/bin:/bin", "DSH_TELEMETRY_DISABLED": "1"}

    def sixgate(*arguments):
        command = [home / "环境/bin/sixgate", *arguments]
        run = subprocess.run(command, cwd=home, env=env, capture_output=True, text=True, **AS_USER)
        assert run.returncode == 0, run.stdout + run.stderr
        return run.stdout

    assert json.loads(sixgate("audit", "我的 插件", "--format", "json"))["target"]["name"] == "dsh-hello"
    cache = home / ".cache/sixgate"
    assert not cache.exists()

    report = json.loads(sixgate("test", "我的 插件", "--quick", "--format", "json"))
    assert [stage["pass"] for stage in report["stages"].values()] == [True] * 6
    assert "threads by rlimit" in report["environment"]["sandbox"]["processes"]
    assert sixgate("report", "results", "--format", "html").startswith("<!doctype html>")

    env["PATH"] = f"{next(cache.glob('node-*/bin'))}:{env['PATH']}"
    sixgate("install", "--dsh", next(cache.glob("dsh-pypi-*/**/deepseek-harness-sdk-runtime-linux-*64")))
    assert "✓ bundle" in sixgate("doctor")
