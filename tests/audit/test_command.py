import json
import os
import subprocess
import sys
import tarfile

import pytest

from sixgate.cli.audit import audit
from tests.audit.support import lay_out

NOTICE = {"src/a.js": "fetch('https://a.example.com')"}
REVIEW = {"src/a.js": "fetch('https://a.example.com'); eval(x)"}


@pytest.mark.parametrize(
    ("files", "fail_on", "status"),
    [
        (REVIEW, None, 0),
        (REVIEW, "review", 1),
        (NOTICE, "review", 0),
        (NOTICE, "notice", 1),
        ({}, "notice", 0),
    ],
)
def test_the_exit_status(tmp_path, files, fail_on, status):
    assert audit(str(lay_out(tmp_path, files)), fail_on=fail_on) == status


@pytest.mark.parametrize(("older", "status"), [(NOTICE, 1), (REVIEW, 0)])
def test_against_an_older_version_only_gains_fail(tmp_path, older, status):
    new, old = lay_out(tmp_path / "new", REVIEW), lay_out(tmp_path / "old", older)
    assert audit(str(new), against=str(old), fail_on="review") == status


def test_a_tarball_gives_its_folders_findings(tmp_path, capsys):
    folder = lay_out(tmp_path / "plugin", REVIEW)
    with tarfile.open(tmp_path / "p.tgz", "w:gz") as archive:
        archive.add(folder, "package")
    reports = []
    for spec in (folder, tmp_path / "p.tgz"):
        audit(str(spec), format="json")
        reports.append(json.loads(capsys.readouterr().out))
    assert len(reports[0]["findings"]) == 2
    assert reports[1]["findings"] == reports[0]["findings"]
    assert reports[1]["target"]["dir"] == str(tmp_path / "p.tgz")


def test_sarif_paths_start_from_the_working_directory(tmp_path, capsys, monkeypatch):
    lay_out(tmp_path / "packages/my pet", NOTICE)
    monkeypatch.chdir(tmp_path)
    audit("packages/my pet", format="sarif")
    [result] = json.loads(capsys.readouterr().out)["runs"][0]["results"]
    assert (
        result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "packages/my%20pet/src/a.js"
    )


def test_a_folder_needs_no_other_program(tmp_path):
    command = [
        sys.executable,
        "-m",
        "sixgate",
        "audit",
        str(lay_out(tmp_path, NOTICE)),
        "--format",
        "markdown",
    ]
    run = subprocess.run(command, capture_output=True, text=True, env={**os.environ, "PATH": ""}, check=True)
    assert "`src/a.js:1`" in run.stdout
