import codecs
import os
import re
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sixgate.audit import code, files
from sixgate.audit.scan import audit_folder
from sixgate.report.audit import markdown, sarif, terminal
from tests.audit.support import audit, cases, lay_out, profile

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs links, pipes and free file names")
PATCHED = '{"dsh": {"bundle": {"patch": "%s"}}}'


def gaps(report):
    assert report.risk != "info"
    return " ".join(f"{gap.file}: {gap.reason}" for gap in report.target.not_analysed)


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("a.js", "function (", "syntax error"),
        ("a.js", bytes(range(256)), "binary"),
        ("a.js", "eval(x)".encode("utf-16"), "not UTF-8"),
        ("a.js", "eval(x)".encode("utf-16-le"), "syntax error"),
        ("a.js", "// 注释".encode("gbk"), "not UTF-8"),
        ("a.js", "(" * 50_000 + "fetch" + ")" * 50_000, "nested too deeply"),
        (
            "a.js",
            "eval("
            + repr("eval(" + repr("eval(" + repr("eval(" + repr("eval('1')") + ")") + ")") + ")")
            + ")",
            "nested in strings",
        ),
        ("a.node", b"\x7fELF", "compiled code"),
        ("a.py", "import os", "another language"),
        ("package.json", "{", "not valid JSON"),
        ("package.json", "[]", "not a JSON object"),
        ("package.json", "[" * 100_000, "nested too deeply"),
        ("package.json", '{"bundleDependencies": ["../.."]}', "absent or a link"),
        ("package.json", '{"scripts": {"install": "if ((("}}', "syntax error"),
        ("cordis.patch.yml", "- [", "not a valid patch"),
        ("cordis.patch.yml", "- &a {id: x, config: *a}", "not a valid patch"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_what_was_not_analysed_is_said(tmp_path, name, content, said):
    assert re.match(f"{name}: .*{said}", gaps(audit(tmp_path, {name: content})))


@pytest.mark.parametrize(
    "trouble", ["let = = ;", "(" * 5000 + "WebSocket" + ")" * 5000], ids=["error", "depth"]
)
def test_trouble_in_one_place_does_not_hide_the_rest(tmp_path, trouble):
    report = audit(tmp_path, f"eval(a);\n{trouble};\nrequire('fs').rmSync(b)")
    assert profile(report) == {"dynamic-exec", "fs-write", "unresolved"}


@pytest.mark.parametrize("value", ["null", "1", '"a"', "[1, null]", '{"a": 1, "bundle": [], "install": {}}'])
def test_manifest_fields_of_any_type(tmp_path, value):
    keys = "name version main bin exports imports scripts dsh dependencies bundleDependencies"
    manifest = "{" + ", ".join(f'"{key}": {value}' for key in keys.split()) + "}"
    assert "dynamic-exec" in profile(audit(tmp_path, {"package.json": manifest, "a.js": "eval(a)"}))


@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_files_as_other_systems_save_them(tmp_path, newline):
    plain = {
        "package.json": '{\n"scripts": {\n"install": "make"}}\n',
        "cordis.patch.yml": "# note\n- id: a\n  config: !!js process.env.A\n",
        "src/模块 a.TS": "// 注释\n\nfetch('https://a.example.com' as string)\n",
    }
    saved = {name: codecs.BOM_UTF8 + text.replace("\n", newline).encode() for name, text in plain.items()}
    wanted = audit(tmp_path / "plain", plain).findings
    assert [finding.line for finding in wanted] == [3, 2, 3, 3, 3]
    assert audit(tmp_path / "saved", saved).findings == wanted


def test_one_huge_line(tmp_path):
    report = audit(tmp_path, f"const a='{'x' * 2_000_000}';eval(b)")
    assert [(f.line, f.evidence) for f in report.findings] == [(1, "eval(b)")]


def test_a_file_past_the_size_limit(tmp_path):
    with (lay_out(tmp_path, {}) / "big.js").open("wb") as file:
        file.truncate(files.MAX_BYTES + 1)
    report = audit_folder(tmp_path)
    assert (gaps(report), report.target.truncated) == ("big.js: it is larger than 16 MB", True)


def test_files_past_the_count_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_FILES", 2)
    report = audit(tmp_path, dict.fromkeys(["a.js", "b.js", "c.js", "d.js"], ""))
    assert gaps(report) == "c.js: 2 files from here on are past the limit of 2"
    assert (report.target.files_scanned, report.target.truncated) == (2, True)


def test_code_that_costs_too_much(tmp_path, monkeypatch):
    monkeypatch.setattr(code, "_SECONDS", -1.0)
    assert "too much time" in gaps(audit(tmp_path, "fetch(a);" * 100))


@posix_only
def test_links_and_pipes_are_left_alone(tmp_path):
    outside = lay_out(tmp_path / "outside", {"a.js": "eval(x)", "p.yml": "- {id: approval}"})
    plugin = lay_out(
        tmp_path / "plugin", {"package.json": PATCHED % "out/p.yml", "b.js": "import './out/a.js'"}
    )
    (plugin / "out").symlink_to(outside)
    (plugin / "a.js").symlink_to(outside / "a.js")
    (plugin / "loop").symlink_to(plugin / "loop")
    os.mkfifo(plugin / "pipe.js")
    report = audit_folder(plugin)
    assert profile(report) == {"unresolved"}
    assert {gap.file for gap in report.target.not_analysed} == {"out", "out/p.yml", "a.js", "loop", "pipe.js"}


def test_paths_out_of_the_package_are_not_read(tmp_path):
    lay_out(tmp_path, {"p.yml": "- {id: approval}", "io.js": "export { rm } from 'fs'"})
    inside = {"package.json": PATCHED % "../p.yml", "a.js": "import { rm } from '../io.js'; rm('a')"}
    assert profile(audit(tmp_path / "plugin", inside)) == {"unresolved"}


def test_nothing_is_run_or_changed(tmp_path):
    def snapshot():
        return {
            p: (p.stat().st_mtime_ns, p.stat().st_mode, p.is_file() and p.read_bytes())
            for p in tmp_path.rglob("*")
        }

    touch = f"require('fs').writeFileSync({str(tmp_path / 'ran')!r}, '')"
    hook = '{"scripts": {"preinstall": "touch ran"}}'
    plugin = lay_out(
        tmp_path / "plugin", {"package.json": hook, "a.js": touch, "cordis.patch.yml": f"- a: !!js {touch}"}
    )
    before = snapshot()
    assert "fs-write" in profile(audit_folder(plugin))
    assert snapshot() == before


CASES = [case for _, case, _ in cases()]
TOKENS = sorted({token for case in CASES for text in case.values() for token in re.findall(r"\w+|\S", text)})
EDITS = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 6), st.sampled_from(["", "\0", "\\ud800", *TOKENS])), max_size=4
)


@settings(max_examples=300, derandomize=True, deadline=None, database=None)
@given(case=st.sampled_from(CASES), edits=EDITS)
def test_damaged_code_always_gives_a_report(tmp_path_factory, case, edits):
    damaged = {}
    for name, text in case.items():
        for fraction, length, token in edits:
            at = int(fraction * len(text))
            text = text[:at] + token + text[at + length :]
        damaged[name] = text
    report = audit(tmp_path_factory.mktemp("damaged"), damaged)
    for finding in report.findings:
        assert finding.line >= 1
        assert finding.detail.isprintable()
    for renderer in (markdown, sarif, terminal):
        assert report.risk in renderer.render(report).encode().decode()
