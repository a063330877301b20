import os
import subprocess
import sys


def doctor(tmp_path, **env):
    world = {**os.environ, "DSH_HOME": str(tmp_path / "dsh"), **env}
    return subprocess.run(
        [sys.executable, "-m", "sixgate", "doctor"], env=world, capture_output=True, text=True
    )


def test_a_ready_machine(tmp_path, rig):
    run = doctor(tmp_path)
    assert run.returncode == 0
    assert all(part in run.stdout for part in ("✓ sandbox", "pnpm 11.", "pypi:0.2.1-rc.2", "sixgate install"))


def test_a_fresh_machine_is_not_broken_and_nothing_is_fetched(tmp_path):
    run = doctor(tmp_path, SIXGATE_CACHE=str(tmp_path / "cache"))
    assert (run.returncode, "not fetched yet" in run.stdout) == (0, True)
    assert {path.name for path in (tmp_path / "cache").iterdir()} <= {"scratch"}


def test_what_is_broken_comes_with_its_remedy(tmp_path):
    (tmp_path / "bwrap").write_text(
        "#!/bin/sh\necho 'bwrap: No permissions to create a namespace' >&2; exit 1\n"
    )
    (tmp_path / "bwrap").chmod(0o755)
    (tmp_path / "cache/node-24-pnpm-11").mkdir(parents=True)
    (tmp_path / "cache/node-24-pnpm-11/.complete").touch()
    run = doctor(tmp_path, PATH=f"{tmp_path}:{os.environ['PATH']}", SIXGATE_CACHE=str(tmp_path / "cache"))
    assert run.returncode == 3
    assert all(part in run.stdout for part in ("✗ sandbox", "No permissions", "AppArmor", "✗ Node", "Delete"))
