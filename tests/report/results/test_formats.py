import io
import tracemalloc
from xml.etree import ElementTree

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from sixgate.gates.record import Check
from sixgate.report.results.junit import JUnit
from sixgate.report.results.markdown import Markdown
from sixgate.report.results.page import Page
from sixgate.report.results.summary import Summary
from tests.report.results import samples

TEXT = st.lists(
    st.sampled_from([*"`|\\<>&*_[]()#\n\r\t \x00\x1b\ufffe中a", "```", "]]>", "<b>", "</details>", "[a](b)"])
).map("".join)
GFM = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def rendered(kind, *reports):
    kind().extend(reports).write(out := io.StringIO())
    return out.getvalue()


def junit(*reports):
    return ElementTree.fromstring(rendered(JUnit, *reports))


def test_junit_has_a_case_for_each_gate_and_explains_the_failure():
    (suite,) = junit(samples.failing())
    cases = suite.findall("testcase")
    assert [[child.tag for child in case] for case in cases] == [
        *[[]] * 4,
        ["failure", "system-out"],
        ["skipped"],
    ]
    assert cases[4].attrib == {"classname": "broken", "name": "T4 Boot on DSH 0.2.1-rc.2", "time": "1.500"}
    failure, log = cases[4]
    assert failure.attrib == {"type": "ESM_DEFECT", "message": samples.IMPORT_ERROR.reason}
    for part in samples.IMPORT_ERROR.reason, samples.IMPORT_ERROR.fix, "index.js:3:10":
        assert part in failure.text
    assert log.text.endswith("the last line of the log")


@pytest.mark.parametrize("report", samples.one_of_each(), ids=lambda report: report.plugin)
def test_junit_is_red_exactly_when_the_exit_status_is(report):
    root = junit(report)
    assert bool(root.findall(".//failure")) == (report.exit_status == 1)
    assert bool(root.findall(".//error")) == (report.exit_status == 3)


def test_junit_totals_match_its_cases():
    root = junit(*samples.one_of_each())
    for element in root, *root:
        for total, tag in ("tests", "testcase"), ("failures", "failure"), ("errors", "error"):
            assert int(element.get(total)) == len(element.findall(f".//{tag}"))
    assert root.get("failures") == "5"


def test_junit_cases_never_share_a_name():
    root = junit(samples.passing("p"), samples.failing("p", input="p@2"), samples.passing("p", "0.1.0"))
    names = [(case.get("classname"), case.get("name")) for case in root.iter("testcase")]
    assert len(names) == len(set(names)) == 20


def test_markdown_puts_failures_first_with_reason_fix_and_log():
    text = rendered(Markdown, samples.passing(), samples.untested(), samples.failing())
    assert text.index("`broken 1.0.0`") < text.index("`offline 1.0.0`") < text.index("`good 1.0.0`")
    for part in samples.IMPORT_ERROR.reason, samples.IMPORT_ERROR.fix, "the last line of the log":
        assert part in text


def test_markdown_shows_a_failed_check_and_the_versions():
    text = rendered(Markdown, samples.check_failing(), samples.passing("sly", "0.1.0-rc.8"))
    assert "| `sly` | ✅ `pass` | ❌ `turn check` |" in text
    assert "TypeError: next is not a function" in text
    assert "Call <code>next()</code>, *always*." in GFM.render(text)


@pytest.mark.parametrize("kind", [Summary, Markdown])
def test_a_check_that_did_not_run_is_explained_once(kind):
    checks = {"browser": Check(passed=None, reason="Chromium is missing.")}
    text = rendered(kind, samples.passing("a", checks=checks), samples.passing("b", checks=checks))
    assert text.count("Chromium is missing.") == 1
    assert "The browser check is untested for 2:" in text


def structure(text):
    tokens = GFM.parse(rendered(Markdown, samples.hostile(f"a{text}a"), samples.passing(dsh="99")))
    inline = {child.type for token in tokens for child in token.children or ()}
    return sorted(token.type for token in tokens), inline


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(TEXT)
@example(samples.HOSTILE)
def test_any_text_stays_text_in_markdown_and_junit(text):
    assert structure(text) == structure("")
    assert len(junit(samples.hostile(text)).findall(".//failure")) == 2


@pytest.mark.parametrize("kind", [Summary, Markdown, JUnit, Page])
def test_reports_are_not_kept(kind):
    def add(numbers):
        rendering.extend(samples.failing(f"p{n}", log=f"line {n}\n" * 1000) for n in numbers)
        return tracemalloc.get_traced_memory()[0]

    rendering = kind()
    tracemalloc.start()
    try:
        early, late = add(range(100)), add(range(100, 400))
    finally:
        tracemalloc.stop()
    assert (late - early) / 300 < 1000
