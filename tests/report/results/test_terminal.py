import io

import pytest
from msgspec.structs import replace
from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from sixgate.gates.record import Check, Location, Stage
from sixgate.report.results.live import LiveGates
from sixgate.report.results.screen import open_console
from sixgate.report.results.summary import Summary
from sixgate.report.results.tally import version_order
from sixgate.report.results.terminal import print_report, report_line
from tests.report.results import samples


@pytest.fixture(autouse=True)
def _plain_environment(monkeypatch):
    for name in "NO_COLOR", "FORCE_COLOR", "TTY_COMPATIBLE", "TTY_INTERACTIVE":
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TERM", "xterm-256color")


def terminal(width=100):
    return Console(file=io.StringIO(), force_terminal=True, width=width, legacy_windows=False)


def printed(report, console=None):
    console = console or open_console(io.StringIO())
    print_report(report, console)
    return console.file.getvalue()


def test_a_failure_reads_like_a_diagnostic():
    report = samples.failing(warnings=["A range is capped."], deviations=["--quick"], evidence="out/b.json")
    assert printed(report).splitlines() == [
        "FAIL broken 1.0.0 on DSH 0.2.1-rc.2: ESM_DEFECT at T4 Boot",
        "",
        "  ✓ T0 Static      250 ms",
        "  ✓ T1 Install     250 ms",
        "  ✓ T2 Listed      250 ms",
        "  ✓ T3 Mounted     250 ms",
        "  ✗ T4 Boot         1.5 s  ESM_DEFECT",
        "  – T5 Tool call           not reached",
        "",
        "error[ESM_DEFECT]: T4 Boot failed",
        "  SyntaxError: The requested module 'dsh-tools' does not provide an export named 'defineTol'",
        "  --> index.js:3:10",
        "   |",
        " 3 | import { defineTol } from 'dsh-tools'",
        "   |          ^",
        "   = cause: missing-export",
        "   = whose: the plugin's author, or DSH",
        "   = fix: Import a name that this version of the module exports.",
        "",
        "warning: A range is capped.",
        "deviation: --quick",
        "evidence: out/b.json",
    ]


def test_each_failed_gate_is_explained_and_the_one_that_stopped_the_run_comes_first():
    text = printed(samples.failing_twice())
    assert 0 < text.index("error[ESM_DEFECT]: T4") < text.index("error[NPM_404]: T0")
    assert 'Remove "private".' in text


def test_a_failed_check_leads_though_the_verdict_is_pass():
    text = printed(samples.check_failing())
    assert text.startswith("FAIL sly 1.0.0 on DSH 0.2.1-rc.2: the turn check failed;")
    assert "fix: Call `next()`" in text
    assert report_line(samples.check_failing(), width=30).plain == "FAIL     ✓✓✓✓✓✓ sly 1.0.0  turn check"


def test_an_untested_check_says_how_to_run_it():
    check = Check(passed=None, reason="Chromium is missing.", fix="Install chromium.")
    text = printed(samples.passing(checks={"browser": check}))
    assert text.startswith("PASS")
    assert "Chromium is missing." in text
    assert "fix: Install chromium." in text


@pytest.mark.parametrize("report", [samples.untested(), samples.troubled()])
def test_untested_gives_its_reason_and_is_no_error(report):
    text = printed(report)
    assert text.startswith("UNTESTED")
    assert text.count("The registry did not answer.") == 1
    assert "error" not in text


def test_calls_that_were_not_ok_are_listed_with_their_arguments():
    text = printed(samples.tool_failing())
    assert 'error    greet({"name":"世界"})' in text
    assert "It tried the network." in text
    assert "fine(" not in text


@pytest.mark.parametrize("width", [40, 60, 200])
@pytest.mark.parametrize("padding", [0, 3, 200])
def test_chinese_text_fits_and_the_caret_stays_under_its_column(width, padding):
    before = "\t" + "名字();" * padding
    location = Location("库/index.js", 112, len(before) + 1, before + "Xthrow 错误;" + "后面();" * padding)
    problem = replace(samples.IMPORT_ERROR, reason="插件初始化失败，缺少字段。" * 12, location=location)
    text = Text.from_ansi(printed(samples.stopped("中文插件", "T4", problem), terminal(width))).plain
    lines = text.splitlines()
    assert max(map(cell_len, lines)) <= width
    assert problem.reason in "".join(text.split())
    source = next(line for line in lines if line.startswith(" 112 | "))
    assert cell_len(source.partition("X")[0]) == lines[lines.index(source) + 1].index("^")


def test_a_pipe_gets_whole_lines_and_no_colour():
    reason = "word " * 60 + "end"
    text = printed(samples.stopped("long", "T4", replace(samples.IMPORT_ERROR, reason=reason)))
    assert reason in text
    assert "\x1b" not in text


def test_no_color_is_honoured(monkeypatch):
    assert "31m" in printed(samples.failing(), terminal())
    monkeypatch.setenv("NO_COLOR", "1")
    assert "31m" not in printed(samples.failing(), terminal())


def test_a_plugins_text_cannot_steer_the_terminal():
    text = printed(samples.hostile(), terminal(200))
    assert "[bold red]x[/]" in text
    assert not any(code in text for code in ("\x1b[2J", "\x1b]0", "\x07", "\x00", "\u202e"))


def test_the_live_view_ticks_gates_off_and_restores_the_cursor():
    console = terminal()
    with LiveGates("hello", console) as watcher:
        assert console.file.getvalue() == ""
        watcher.began("T0")
        watcher.ended("T0", Stage(passed=True, ms=12))
        watcher.began("turn")
    raw = console.file.getvalue()
    drawn = Text.from_ansi(raw.replace("\r", "\n")).plain
    assert "reading the package" in drawn
    assert "✓ T0 Static       12 ms" in drawn
    assert "running one agent turn" in drawn
    assert raw.rindex("\x1b[?25h") > raw.rindex("\x1b[?25l")


def test_the_live_view_is_silent_in_a_pipe():
    console = open_console(io.StringIO())
    with LiveGates("hello", console) as watcher:
        watcher.began("T0")
    assert console.file.getvalue() == ""


def summary_of(*reports):
    Summary().extend(reports).write(out := io.StringIO())
    return out.getvalue().splitlines()


def test_the_summary_counts_by_code_with_failures_first():
    lines = summary_of(*samples.one_of_each())
    counts = ["2  ESM_DEFECT", "1  T5_ERROR", "1  turn check", "2  untested", "1  NO_TOOL", "1  pass"]
    assert [line[:20].strip() for line in lines[1:7]] == counts
    assert lines[-1] == "8 results: 2 passed, 4 failed, 2 untested"


def test_several_versions_give_a_table_of_plugin_by_version():
    old = "0.1.0-rc.8"
    lines = summary_of(samples.failing("插件"), samples.passing("插件", old), samples.check_failing(dsh=old))
    assert lines[1:4] == [
        "Plugin  0.1.0-rc.8    0.2.1-rc.2",
        "sly     ✗ turn check  not run",
        "插件    ✓ pass        ✗ ESM_DEFECT",
    ]


def test_two_inputs_with_one_name_have_a_row_each():
    lines = summary_of(samples.passing("p", input="p@1"), samples.passing("p", "0.1.0", input="p@2"))
    assert [line.split()[0] for line in lines[2:4]] == ["p@1", "p@2"]


def test_versions_are_ordered_as_releases():
    versions = ["0.1.0-rc.8", "0.2.1-alpha.3", "0.2.1-rc.2", "0.2.1-rc.10", "0.2.1", "0.10.0"]
    assert sorted(versions[3:] + versions[:3], key=version_order) == versions
