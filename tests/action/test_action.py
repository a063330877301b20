import json
import shutil
import subprocess
import sys
from pathlib import Path

import anyio
import jsonschema
import pytest
import yaml

from sixgate.host.cache import cache_folder, fill_once
from sixgate.host.toolchain import conda_install
from tests.action.runner import ACTION, ROOT, STEPS, Runner


@pytest.fixture
def runner(tmp_path):
    return Runner(tmp_path)


@pytest.fixture
def installed(runner):
    """This environment and its cache stand in for the steps that install and restore."""
    assert runner.run("prepare").returncode == 0
    home = Path(runner.context["steps.prepare.outputs.home"])
    (home / "cache").mkdir(parents=True)
    cache_folder().mkdir(parents=True, exist_ok=True)
    (home / "cache" / "sixgate").symlink_to(cache_folder())
    (home / "venv").symlink_to(sys.prefix)
    return runner


def test_no_expression_is_pasted_into_a_script():
    assert [name for name, step in STEPS.items() if "${{" in step["run"]] == []


def test_actionlint_accepts_the_steps():
    # It reads workflows only, so the steps are given to it as one.
    inputs = {name: {"type": "string", **spec} for name, spec in ACTION["inputs"].items()}
    outputs = {name: spec["value"] for name, spec in ACTION["outputs"].items()}
    job = {"runs-on": "ubuntu-24.04", "outputs": outputs, "steps": ACTION["runs"]["steps"]}
    workflow = yaml.safe_dump({"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"action": job}})
    prefix = fill_once(
        "actionlint", "Fetching actionlint", lambda at: anyio.run(conda_install, "actionlint", at)
    )
    lint = subprocess.run([prefix / "bin/actionlint", "-"], input=workflow, capture_output=True, text=True)
    assert (lint.returncode, lint.stdout) == (0, "")


@pytest.mark.parametrize(
    ("environment", "restricted", "lifted"),
    [("github-hosted", 1, True), ("github-hosted", 0, False), ("self-hosted", 1, False)],
)
def test_apparmor_is_relaxed_only_on_a_disposable_runner(runner, environment, restricted, lifted):
    for name, script in {"sysctl": f"echo {restricted}", "sudo": 'echo "sudo $*"'}.items():
        (runner.temp / name).write_text(f"#!/bin/sh\n{script}\n")
        (runner.temp / name).chmod(0o755)
    runner.env |= {"PATH": f"{runner.temp}:{runner.env['PATH']}", "RUNNER_ENVIRONMENT": environment}
    done = runner.run("prepare")
    assert done.returncode == 0
    assert ("sudo -n sysctl -w kernel.apparmor_restrict_unprivileged_userns=0" in done.stdout) == lifted


def test_another_system_is_told_to_use_linux(runner):
    runner.env["RUNNER_OS"] = "macOS"
    done = runner.run("prepare")
    assert done.returncode == 1
    assert "needs Linux" in done.stdout
    runner.run("explain")
    assert "Nothing was tested" in runner.summary


def test_the_cache_key_follows_the_dsh_versions(runner):
    def key(dsh):
        runner.run("prepare", dsh=dsh)
        return runner.context["steps.prepare.outputs.cache-key"]

    assert key("") == key("") != key("0.1.0-rc.8,\n0.2.1-rc.2")


def test_a_good_plugin_passes(installed):
    shutil.copytree(ROOT / "examples" / "hello", installed.workspace / "my plugin")
    done = installed.run("run", plugin="./my plugin\n", test_args="--quick")
    assert (done.returncode, installed.output("result")) == (0, "pass"), done.stdout
    assert "1 result: 1 passed" in installed.summary
    assert "Audit of `dsh-hello" in installed.summary
    assert {"index.html", "junit.xml"} < {path.name for path in Path(installed.output("results")).iterdir()}
    assert [path.name for path in installed.workspace.iterdir()] == ["my plugin"]


def test_a_broken_plugin_fails_the_step_and_cannot_command_the_runner(installed):
    manifest = {"name": "broken", "version": "1.0.0", "type": "module", "main": "index.js"}
    files = {
        "package.json": json.dumps(manifest | {"dsh": {"bundle": {"patch": "patch.yml"}}}),
        "patch.yml": "- insert:\n    - id: broken\n      name: broken\n",
        "index.js": "export function apply() { throw new Error('##[warning]boom') }\n",
        "sixgate.py": "raise SystemExit('the workspace was on the import path')\n",
    }
    for name, text in files.items():
        (installed.workspace / name).write_text(text)
    done = installed.run("run", test_args="--quick", audit="false")
    assert (done.returncode, installed.output("result")) == (1, "fail"), done.stdout
    assert "ESM_DEFECT" in installed.summary
    assert "Audit of" not in installed.summary
    (saved,) = Path(installed.output("results")).glob("*.json")
    jsonschema.validate(
        json.loads(saved.read_bytes()), json.loads((ROOT / "docs/report.schema.json").read_bytes())
    )
    first, *log, last = done.stdout.splitlines()
    assert first.startswith("::stop-commands::")
    assert last == f"::{first.removeprefix('::stop-commands::')}::"
    assert "##[warning]boom" in "\n".join(log)


@pytest.mark.parametrize(
    ("inputs", "says"),
    [
        ({"plugin": "./$(touch made)`touch made`"}, "$(touch made)"),
        ({"plugin": "--allow-scripts"}, "Options belong in `test-args`"),
        ({"test_args": "--config 'open"}, "No closing quotation"),
        ({"audit": "maybe"}, "true or false"),
    ],
)
def test_a_wrong_input_is_explained_in_the_summary_and_never_run(installed, inputs, says):
    done = installed.run("run", **inputs)
    assert (done.returncode, installed.output("result")) == (2, "error"), done.stdout
    assert says in installed.summary
    assert list(installed.workspace.iterdir()) == []
