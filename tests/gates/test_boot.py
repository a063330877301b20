"""T4 on the real host: one tiny plugin for each outcome."""

from dataclasses import replace

import pytest

from sixgate.sandbox.limits import Limits
from tests.gates.outcome import case, letters
from tests.plugins import module, tool

APPLY = "export function apply() {}\n"
SPIN = "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)"
CLIENT = {
    "dsh": {"bundle": {"patch": "./cordis.patch.yml"}, "client": {"platform": "web"}},
    "exports": {".": "./index.js", "./client": "./client.js", "./package.json": "./package.json"},
}
TWO_ROWS = "- insert:\n    - {id: a, name: fx-plugin}\n    - {id: b, name: ./late.js}\n"


def defect(cause, says="", **rest):
    return case("PPPPFU", "ESM_DEFECT", cause, says, **rest)


CASES = {
    "require": defect(
        "commonjs-in-esm", "require is not defined", at="index.js:1", code="require('fs')\n" + APPLY
    ),
    "removed export": defect(
        "export-missing",
        "gone",
        at="index.js:1",
        code="import { gone } from '@deepseek-ai/dsh-tools'\n" + APPLY,
    ),
    "syntax": defect(
        "syntax-error",
        at="lib/b.js:2",
        code="import './lib/b.js'\n" + APPLY,
        files={"lib/b.js": "\nlet x = ;"},
    ),
    "undeclared package": defect(
        "package-missing", "fx-absent", at="index.js:2", code="\nimport 'fx-absent'\n" + APPLY
    ),
    "not packed": defect(
        "file-not-packed",
        "helper.js",
        at="index.js:1",
        code="import './helper.js'\n" + APPLY,
        files={"helper.js": ""},
        manifest={"files": ["index.js", "cordis.patch.yml"]},
    ),
    "no main": defect(
        "file-missing", "lib/main.js", manifest={"main": "lib/main.js"}, files={"index.js": None}
    ),
    "not built": case(
        "PPPPUU",
        None,
        "not-built",
        "lib/main.js.*prepack",
        manifest={"main": "lib/main.js", "scripts": {"prepack": "true"}},
        files={"index.js": None},
    ),
    "broken though it has a build": defect(
        "apply-threw", code="throw new Error('no')", manifest={"scripts": {"prepare": "true"}}
    ),
    "no name": defect("row-stopped", "no `name`", at="cordis.patch.yml:2", patch="- insert:\n    - id: a\n"),
    "no apply": defect("not-a-plugin", "apply", at="cordis.patch.yml:2", code="export const name = 'x'"),
    "apply throws": defect(
        "apply-threw", "RangeError: fixture", at="index.js:4", code="throw new RangeError('fixture')"
    ),
    "callback throws": defect(
        "callback-threw",
        "fixture",
        at="index.js:4",
        code="ctx.inject(['tools'], () => { throw new Error('fixture') })",
    ),
    "callback waits": case("PPPPPU", "NO_TOOL", "no-tool", code="ctx.inject(['someOtherPlugin'], () => {})"),
    "missing service": defect(
        "service-missing", "noSuchService", code="export const inject = ['noSuchService']\n" + APPLY
    ),
    "service that comes late": case(
        "PPPPPU",
        "NO_TOOL",
        "no-tool",
        quick=False,
        patch=TWO_ROWS,
        code="export const inject = ['fxLate']\n" + APPLY,
        files={"late.js": module("setTimeout(() => ctx.provide('fxLate', {}), 4000)")},
    ),
    "required setting": defect(
        "bad-config",
        "apiKey",
        code="import z from '@deepseek-ai/schemastery'\nexport const Config = z.object({ apiKey: z.string().required() })\n"
        + APPLY,
    ),
    "apply hangs": defect(
        "boot-hang", "fx-plugin", code="export async function apply() { await new Promise(() => {}) }"
    ),
    "blocks later": defect("host-blocked", quick=False, code=f"setTimeout(() => {SPIN}, 9000)"),
    "throws later": defect(
        "host-crashed",
        "fixture",
        at="index.js:4",
        quick=False,
        code="setTimeout(() => { throw new Error('fixture') }, 9000)",
    ),
    "rejects": defect(
        "host-crashed",
        "fixture",
        quick=False,
        code="setTimeout(() => Promise.reject(new Error('fixture')), 2000)",
    ),
    "exits": defect("host-exited", r"process.exit\(0\)", at="index.js:4", code="process.exit(0)"),
    "kills the host": defect("host-exited", "SIGKILL", code="process.kill(process.pid, 'SIGKILL')"),
    "missing client": defect("file-missing", "client.js", manifest=CLIENT),
    "turns off what others need": defect("host-harmed", "tools", patch="- id: tools\n  disabled: true\n"),
    "a global tool's name": case(
        "PPPPFU", "SLOT_CONFLICT", "duplicate-tool", "working_directory", code=tool("working_directory")
    ),
    "a hidden tool": case(
        "PPPPFU", "SLOT_CONFLICT", "duplicate-tool", "bash", at="index.js:4", code=tool("bash")
    ),
    "newer Node": case(
        "PPPPFU",
        "ENV_MISMATCH",
        "node-too-old",
        ">=99",
        code="import 'node:future'\n" + APPLY,
        manifest={"engines": {"node": ">=99"}},
    ),
    "other platform": case(
        "PPPPUU",
        "ENV_MISMATCH",
        "other-platform",
        "win32",
        code="throw new Error('no')",
        manifest={"os": ["win32"]},
    ),
    "noisy": case(
        "PPPPPU", "NO_TOOL", "no-tool", code="console.error('bwrap: Error: fatal, failed to import')"
    ),
    "forks": defect(
        "over-limit",
        "processes",
        quick=False,
        code=module(
            "spawn('sh', ['-c', 'for i in $(seq 400); do sleep 60 & done; wait'])",
            imports="import { spawn } from 'node:child_process'",
        ),
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_outcome(name, run, plugin):
    CASES[name].verify(run(plugin(**CASES[name].parts), quick=CASES[name].quick))


def test_a_flood_of_output_is_dropped_and_changes_no_verdict(run, plugin):
    flood = "for (let i = 0; i < 3000; i++) console.log('\\x1b]0;title\\x07' + 'x'.repeat(10000))"
    report = run(plugin(code=module(flood, tool())))
    assert letters(report) == "PPPPPP"
    log = report.stages["T4"].log
    assert "[output dropped]" in log
    assert len(log) < 40_000
    assert "\x1b" not in log


def test_a_memory_hog_is_stopped(run, plugin, rig):
    machine, baseline = rig.ready
    small = replace(machine, sandbox=replace(machine.sandbox, limits=Limits(memory=900 << 20)))
    code = "const kept = []; setInterval(() => kept.length < 30 && kept.push(Buffer.alloc(50e6, 1)), 20)"
    report = run(plugin(code=code), on=replace(rig, ready=(small, baseline)), quick=False)
    assert (report.cause, report.environment.sandbox["memory"][:6]) == ("over-limit", "900 MB")


@pytest.mark.parametrize("name", ["removed export", "apply throws", "missing service", "not built"])
def test_an_old_host_dies_of_it_and_the_cause_is_the_same(name, run, plugin, old_rig):
    report = run(plugin(**CASES[name].parts), on=old_rig, quick=False)
    CASES[name].verify(report)
    assert report.dsh_version == "0.1.0-rc.8"
