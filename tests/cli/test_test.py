"""`sixgate test` on one plugin."""

import json
import os
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.batch.running import COMMAND, sixgate_test, started, unreadable_plugin
from tests.plugins import tool, write_plugin


def test_json_is_all_that_stdout_holds_and_loads_no_view(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/fact").write_text("shown")
    read = f"return (await import('node:fs')).readFileSync({json.dumps(str(tmp_path / 'data/fact'))}, 'utf8')"
    write_plugin(tmp_path / "plugin", code=tool(body=read))
    options = "--quick", "--no-browser", "--show", "data", "--format", "json", "--out", "a/b"
    run = sixgate_test(tmp_path, "plugin", *options, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    report = json.loads(run.stdout)
    assert (run.returncode, report["verdict"], report["stages"]["T5"]["pass"]) == (0, "pass", True)
    assert Path(report["evidence"]).parent == tmp_path / "a/b"
    assert json.loads(Path(report["evidence"]).read_text()) == report
    assert "sixgate.gates.run" in run.stderr
    assert "distributed" not in run.stderr
    assert "sixgate.report" not in run.stderr


@pytest.mark.parametrize(
    ("format", "shows"),
    [
        ("text", lambda out: "error[SILENT_FAIL]" in out),
        ("markdown", lambda out: out.startswith("## sixgate test") and "SILENT" in out),
        ("junit", lambda out: ElementTree.fromstring(out).get("failures") == "1"),
    ],
)
def test_a_failure_shows_in_each_format(tmp_path, format, shows):
    run = sixgate_test(tmp_path, unreadable_plugin(tmp_path / "plugin"), "--format", format)
    assert run.returncode == 1
    assert shows(run.stdout)


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ("", "Name a plugin"),
        ("./missing", "does not exist"),
        ("-- -plugin", "write ./-plugin"),
        ("plugin --qiuck", "Did you mean --quick"),
        ("plugin --with ./missing", "does not exist"),
        ("plugin/index.js", "not a usable tarball"),
        ("plugin --show missing", "--show missing is not a folder"),
        ("plugin --dsh newest", "neither a version"),
        ("plugin --out plugin/index.js/results", "Cannot save reports in"),
        ("plugin --installed web", "no specs"),
    ],
)
def test_wrong_usage_is_named_and_leaves_nothing(tmp_path, arguments, says):
    write_plugin(tmp_path / "plugin")
    run = sixgate_test(tmp_path, *arguments.split())
    assert (run.returncode, run.stdout) == (2, "")
    assert says in run.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["plugin"]


def test_a_report_that_cannot_be_saved_is_still_printed(tmp_path):
    unreadable_plugin(tmp_path / "plugin")
    # Files cannot grow past 1 kB, as on a disk that has filled up.
    command = [shutil.which("prlimit"), "--fsize=1024", *COMMAND, "plugin", "--format", "json"]
    assert sixgate_test(tmp_path, "plugin", "--out", "control").returncode == 1
    with started(command, tmp_path, env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}) as process:
        stdout, stderr = process.communicate()
    report = json.loads(stdout)
    assert (report["failure_code"], report["evidence"]) == ("SILENT_FAIL", None)
    assert "Could not save the report" in stderr
    assert not list((tmp_path / "results").iterdir())
