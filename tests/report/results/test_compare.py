import io

import pytest
from msgspec.structs import replace

from sixgate.gates.record import Check, Stage
from sixgate.report.results.changes import write_changes_markdown, write_changes_text
from sixgate.report.results.compare import compare, side_of
from tests.report.results import samples

OLD = "0.1.0-rc.8"
PRIVATE = Stage(passed=False, problem=samples.PRIVATE)
RESULTS = {
    "pass": samples.passing("p"),
    "no tools": samples.toolless("p"),
    "T4": samples.failing("p"),
    "T1": samples.stopped("p", "T1", samples.PRIVATE),
    "T0": replace(
        samples.stopped("p", "T0", samples.PRIVATE), stages=samples.passing().stages | {"T0": PRIVATE}
    ),
    "T0 and T4": samples.failing_twice("p"),
    "T5": samples.tool_failing("p"),
    "T5 untested": samples.stopped("p", "T5", samples.OFFLINE, passed=None),
    "check": samples.check_failing("p"),
    "check untested": samples.passing("p", checks={"turn": Check(passed=None, reason="No agent.")}),
    "untested": samples.untested("p"),
}


def changes(new, old):
    return compare(map(side_of, new), map(side_of, old))


def kinds(new, old):
    return [(change.plugin, change.change) for change in changes(new, old)]


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [
        ("pass", "T4", "regressed"),
        ("pass", "check", "regressed"),
        ("no tools", "T5", "regressed"),
        ("T5 untested", "T5", "regressed"),
        ("T0", "T0 and T4", "regressed"),
        ("T4", "T1", "regressed"),
        ("T4", "pass", "fixed"),
        ("T4", "no tools", "fixed"),
        ("T5", "no tools", "fixed"),
        ("check", "pass", "fixed"),
        ("pass", "no tools", "still passing"),
        ("T4", "T4", "still failing"),
        ("T1", "T4", "still failing"),
        ("pass", "untested", "untested"),
        ("untested", "T4", "untested"),
        ("T4", "untested", "untested"),
        ("untested", "pass", "untested"),
        ("T5", "T5 untested", "untested"),
        ("check", "check untested", "untested"),
        ("check untested", "check", "untested"),
    ],
)
def test_what_a_change_is_called(old, new, kind):
    assert kinds([RESULTS[new]], [replace(RESULTS[old], dsh_version=OLD)]) == [("p", kind)]


def test_new_and_gone():
    assert kinds([samples.failing("a")], [samples.passing("b")]) == [("a", "new"), ("b", "gone")]


def test_a_plugin_is_followed_to_its_next_version_or_another_folder():
    assert kinds([samples.failing("p", input="p@2")], [samples.passing("p", input="p@1")]) == [
        ("p", "regressed")
    ]


def test_a_test_beside_another_plugin_is_not_compared_with_one_alone():
    new = samples.failing("p", input="p --with q")
    assert kinds([new], [samples.passing("p")]) == [("p", "new"), ("p", "gone")]


def test_namesakes_are_matched_by_input_and_never_guessed():
    old = [samples.passing("p", input="a"), samples.failing("p", input="b")]
    assert {kind for _, kind in kinds(old[::-1], old)} == {"still passing", "still failing"}
    assert {kind for _, kind in kinds([samples.failing("p", input="c")], old)} == {"new", "gone"}


def test_each_version_is_compared_with_itself_where_both_sides_have_it():
    both = [samples.passing("p", OLD), samples.failing("p")]
    assert kinds(both, both) == [("p", "still failing"), ("p", "still passing")]


def test_the_last_of_repeated_runs_counts():
    retried = [samples.passing("p", tested_at="2026-06-01T00:00:00Z"), samples.untested("p")]
    assert kinds(retried, [samples.failing("p")]) == [("p", "fixed")]


@pytest.mark.parametrize("write", [write_changes_text, write_changes_markdown])
def test_a_regression_comes_first_with_its_reason_and_fix(write):
    new = [samples.passing("a"), samples.check_failing("z")]
    write(changes(new, [samples.passing("a", OLD), samples.passing("z", OLD)]), out := io.StringIO())
    text = out.getvalue()
    parts = (
        "0.1.0-rc.8 → 0.2.1-rc.2",
        "Regressed (1)",
        "turn check",
        "not a function",
        "always",
        "Still passing",
    )
    assert sorted(parts, key=text.index) == list(parts)
    assert "1 regressed, 0 fixed, 1 still passing" in text
