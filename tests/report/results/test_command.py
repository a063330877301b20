import json
import subprocess
import sys

import msgspec
import pytest

from sixgate.cli.report import report as command
from sixgate.errors import UsageError
from sixgate.report.results import saved
from tests.report.results import samples


def indented(report):
    return msgspec.json.format(msgspec.json.encode(report)) + b"\n"


def lines(*reports):
    return b"".join(msgspec.json.encode(report) + b"\n" for report in reports)


def read(path):
    skipped = []
    return list(saved.read_results(path, skipped.append)), skipped


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "结果 folder").mkdir()
    for report in samples.passing(), samples.failing():
        (folder / f"{report.plugin}.json").write_bytes(indented(report))
    return folder


@pytest.mark.parametrize("encode", [indented, lines])
@pytest.mark.parametrize(
    "resave",
    [
        lambda data: data,
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: b"\n  \n" + data + b"\n\n",
        bytes.rstrip,
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encode, resave):
    (tmp_path / "R.JSON").write_bytes(resave(encode(samples.hostile())))
    assert read(tmp_path) == ([samples.hostile()], [])


@pytest.mark.parametrize(
    ("content", "why", "status"),
    [
        (indented(samples.failing())[:400], "it is damaged", 3),
        (b"", "it is empty", 3),
        (b'{"format_version": 1, "plugin": 4}', "it is damaged", 3),
        (b'{"format_version": 2, "stages": "new"}', "a newer sixgate", 3),
        (indented(samples.failing()).decode().encode("utf-16"), "not UTF-8", 3),
        (b'{"x": ' + b"[" * 100_000, "it is damaged", 3),
        (b'{\n "name": "a package"\n}', "not a sixgate report", 0),
        (b"[\n 1\n]", "not a sixgate report", 0),
    ],
    ids=range(8),
)
def test_a_bad_file_is_named_and_hides_nothing(folder, capsys, content, why, status):
    (folder / "c.json").write_bytes(content)
    assert command(folder) == status
    out, err = capsys.readouterr()
    assert "2 results: 1 passed, 1 failed" in out
    assert len(err.splitlines()) == 1
    assert "c.json" in err
    assert why in err


def test_bad_lines_are_named_once_and_hide_no_others(tmp_path):
    good, bad = samples.passing(), samples.failing()
    (file := tmp_path / "run.jsonl").write_bytes(
        b"Fetching\n" + lines(good) + lines(bad)[:99] + b"\n" + lines(bad)
    )
    reports, (skipped,) = read(file)
    assert reports == [good, bad]
    assert str(skipped).startswith(f"{file}:1: it is damaged")
    assert "2 unreadable lines" in str(skipped)


@pytest.mark.parametrize("encode", [indented, lines])
def test_a_report_past_the_limit_is_refused(folder, monkeypatch, encode):
    monkeypatch.setattr(saved, "LARGEST_REPORT", 2**20)
    (folder / "big.json").write_bytes(encode(samples.failing(log="x" * 2**21)))
    reports, (skipped,) = read(folder)
    assert len(reports) == 2
    assert "over 1 MiB" in str(skipped)


def test_no_results_is_an_error_and_the_output_is_left_alone(tmp_path):
    (page := tmp_path / "page.html").write_text("earlier")
    for source, message in (tmp_path / "missing", "does not exist"), (tmp_path, "no sixgate report"):
        with pytest.raises(UsageError, match=message):
            command(source, out=page)
    assert page.read_text() == "earlier"


def test_one_report_is_shown_in_full_and_many_on_request(folder, capsys):
    for source, full, shown in (folder / "broken.json", False, 1), (folder, False, 0), (folder, True, 1):
        assert command(source, full=full) == 0
        assert capsys.readouterr().out.count("error[ESM_DEFECT]") == shown


@pytest.mark.parametrize(
    ("name", "start"), [("a.html", "<!doctype"), ("a.XML", "<?xml"), ("a.md", "## "), ("a.txt", "FAIL")]
)
def test_the_name_of_the_output_implies_its_format(folder, name, start):
    assert command(folder, out=folder / "site" / name) == 0
    assert (folder / "site" / name).read_text(encoding="utf-8").startswith(start)


def test_results_are_never_written_over(folder):
    report = folder / "good.json"
    for source in folder, report:
        with pytest.raises(UsageError, match="written over"):
            command(source, format="html", out=report)
    assert report.read_bytes() == indented(samples.passing())


def test_against_takes_a_version_among_the_results(folder, capsys):
    (folder / "old.json").write_bytes(indented(samples.passing("broken", "0.1.0-rc.8")))
    assert command(folder, against="0.1.0-rc.8", format="json") == 1
    changes = map(json.loads, capsys.readouterr().out.splitlines())
    assert [(each["plugin"], each["change"]) for each in changes] == [
        ("broken", "regressed"),
        ("good", "new"),
    ]
    with pytest.raises(UsageError, match=r"0\.1\.0-rc\.8, 0\.2\.1-rc\.2"):
        command(folder, against="0.0.1")


def test_the_command_line_compares_and_fails_only_on_a_regression(folder, tmp_path):
    def run(*arguments):
        return subprocess.run([sys.executable, "-m", "sixgate", "report", *arguments], capture_output=True)

    (old := tmp_path / "old.jsonl").write_bytes(lines(samples.passing("broken")))
    regressed, fixed = run(folder, "--against", old), run(old, "--against", folder)
    assert (regressed.returncode, fixed.returncode) == (1, 0)
    assert b"1 regressed, 0 fixed, 1 new" in regressed.stdout
    assert b"0 regressed, 1 fixed, 1 gone" in fixed.stdout
    assert run(folder, "--against", old, "--format", "junit").returncode == 2
