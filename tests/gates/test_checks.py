"""The checks beyond the six gates."""

import re
import shutil

import pytest

from tests.gates.test_boot import CLIENT
from tests.plugins import tool

needs_chromium = pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")

TURNS = {
    "a step throws": (
        "ctx.on('agent/pre-step', () => { throw new Error('fixture step') })",
        "fixture step at index.js:4",
    ),
    "a step hangs": ("ctx.on('agent/pre-step', () => new Promise(() => {}))", "did not end"),
    "every tool is denied": (
        "ctx.on('tools/pre-execute', () => ({ kind: 'deny', reason: 'fixture guard' }))",
        "fixture guard",
    ),
    "a listener forgets next": ("ctx.on('tools/post-execute', () => {})", "Every built-in tool fails"),
    "the host dies": (
        "ctx.on('agent/pre-step', (_, next) => { Promise.reject(new Error('fixture')); return next() })",
        "DSH ended.*fixture",
    ),
    "a schema has no root": (tool(parameters={"q": {"type": "string"}}), 'fx_tool.*"type": "object"'),
    "a schema is invalid": (
        tool(parameters={"type": "object", "properties": {"q": {"type": "str"}}}),
        "not a valid",
    ),
    "a name has a dot": (tool("fx.tool"), "fx.tool.*letters"),
}


@pytest.mark.parametrize("name", TURNS)
def test_a_broken_turn_fails_the_check_and_leaves_the_verdict(name, run, plugin):
    code, says = TURNS[name]
    report = run(plugin(code=code))
    assert (report.verdict, report.checks["turn"].passed, report.exit_status) == ("pass", False, 1)
    assert re.search(says, report.checks["turn"].reason), report.checks["turn"].reason


def test_a_guard_that_refuses_one_tool_breaks_no_turn(run, plugin):
    guard = "ctx.on('tools/pre-execute', (call, next) => call.name === 'read' ? { kind: 'deny', reason: 'no' } : next())"
    assert run(plugin(code=guard)).checks["turn"].passed


def client(body):
    return {
        "client.js": f"window.__ModuleLoader__.load({{ id: 'fx-plugin', factory: require => ({{ apply() {{ {body} }} }}) }})"
    }


@needs_chromium
@pytest.mark.parametrize(
    ("files", "says"),
    [
        ({"client.js": "this is not javascript ("}, "SyntaxError: Unexpected identifier"),
        (client("throw new RangeError('fixture client')"), "RangeError: fixture client"),
    ],
)
def test_a_client_half_that_takes_the_page_down_is_quoted(files, says, run, plugin):
    report = run(plugin(manifest=CLIENT, files=files), browser=None)
    check = report.checks["browser"]
    assert (report.verdict, check.passed, report.exit_status) == ("pass", False, 1)
    assert says in check.reason
    assert check.location.file == "client.js"


@needs_chromium
@pytest.mark.parametrize("host", ["rig", "old_rig"])
def test_a_sound_client_half_loads(host, request, run, plugin):
    report = run(plugin(manifest=CLIENT, files=client("")), on=request.getfixturevalue(host), browser=None)
    assert report.checks["browser"].passed, report.checks["browser"]


def test_without_chromium_the_check_is_untested_and_says_how_to_get_it(run, plugin, monkeypatch):
    monkeypatch.setenv("SIXGATE_CHROMIUM", "no-such-browser")
    report = run(plugin(manifest=CLIENT, files=client("")), browser=None)
    assert (report.checks["browser"].passed, report.exit_status) == (None, 0)
    assert "apt install chromium" in report.checks["browser"].reason
