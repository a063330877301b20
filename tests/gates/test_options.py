"""The options that depart from the standard."""

import json

import msgspec
import pytest

from sixgate.errors import UsageError
from sixgate.gates.config import Config, load_config
from tests.gates.outcome import letters
from tests.plugins import module, tool, write_plugin

FS = "import fs from 'node:fs'"


def test_with_finds_a_row_that_both_take(run, plugin):
    patch = "- insert:\n    - id: shared\n      name: {}\n"
    first, second = (plugin(name, patch=patch.format(name)) for name in ("fx-a", "fx-b"))
    report = run(second, others=(str(first),))
    assert (letters(report), report.failure_code) == ("PPPFUU", "SLOT_CONFLICT")
    assert "fx-a has already" in report.reason


def test_with_finds_a_tool_that_both_take(run, plugin):
    report = run(plugin("fx-b", code=tool()), others=(str(plugin("fx-a", code=tool())),))
    assert (letters(report), report.cause) == ("PPPPFU", "duplicate-tool")


def test_with_gives_a_service_and_keeps_the_others_faults_apart(run, plugin):
    other = plugin("fx-a", code=module("ctx.provide('fxShared', {})", tool("fx_theirs", "throw 1")))
    dead = plugin("fx-dead", code="throw new Error('no')")
    code = module(tool("fx_ours")).replace("['tools']", "['tools', 'fxShared']")
    report = run(plugin("fx-b", code=code), others=(str(other), str(dead)))
    assert (letters(report), [call.tool for call in report.calls]) == ("PPPPPP", ["fx_ours"])
    assert any("fx-dead" in warning for warning in report.warnings)


def test_an_other_plugin_that_does_not_install_leaves_it_untested(run, plugin):
    report = run(plugin(), others=(str(plugin("fx-old", manifest={"engines": {"dsh": "<0.1.0"}})),))
    assert (letters(report), report.cause) == ("PUUUUU", "other-plugin-failed")


def test_the_version_gate_can_be_waived(run, plugin):
    report = run(
        plugin(manifest={"peerDependencies": {"@deepseek-ai/dsh-tools": "^0.1.1"}}), ignore_version_gate=True
    )
    assert letters(report) == "PPPPPU"
    assert any("--ignore-version-gate" in deviation for deviation in report.deviations)


def test_install_scripts_run_when_allowed_and_stay_offline(run, plugin, registry):
    script = f"fetch('{registry.url}script').catch(() => require('fs').writeFileSync('made.js', ''))"
    manifest = {"scripts": {"postinstall": "node install.cjs"}}
    folder = plugin(
        code=module(imports="import './made.js'"), manifest=manifest, files={"install.cjs": script}
    )
    assert letters(run(folder, allow_scripts=True)) == "PPPPPU"
    assert registry.paths == []


def test_a_failing_install_script_fails_t1(run, plugin):
    report = run(
        plugin(manifest={"scripts": {"postinstall": "echo fixture broke; exit 1"}}), allow_scripts=True
    )
    assert (letters(report), report.cause) == ("PFUUUU", "install-script-failed")
    assert "fixture broke" in report.reason


def test_build_runs_offline_on_a_copy_with_its_tools(run, plugin, registry):
    compiler = f"""#!/usr/bin/env node
import fs from 'node:fs'
await fetch('{registry.url}build').catch(() => fs.copyFileSync('source.js', 'index.js'))"""
    registry.publish(plugin("fx-compiler", manifest={"bin": {"fxc": "bin.js"}}, files={"bin.js": compiler}))
    manifest = {
        "scripts": {"prepack": "fxc"},
        "devDependencies": {"fx-compiler": "^1", "fx-lost-types": "^1"},
    }
    hook = f"require('child_process').execSync('node -e \"fetch(`{registry.url}hook`)\"')"
    folder = plugin(
        manifest=manifest, files={"index.js": None, "source.js": module(tool()), ".pnpmfile.cjs": hook}
    )
    assert letters(run(folder, build=True)) == "PPPPPP"
    assert not {"build", "hook"} & set(registry.paths)
    assert not (folder / "index.js").exists()


def test_a_build_that_fails_is_untested_with_its_log(run, plugin):
    report = run(plugin(manifest={"scripts": {"build": "echo 'error: fixture'; exit 1"}}), build=True)
    assert (report.verdict, report.cause) == ("untested", "build-failed")
    assert "error: fixture" in report.stages["T0"].log


def test_workspace_ranges_pack_as_pnpm_publishes_them(run, registry, tmp_path):
    root = tmp_path / "workspace"
    registry.publish(write_plugin(root / "packages/helper", "fx-helper", manifest={"version": "1.2.0"}))
    folder = write_plugin(root / "packages/plugin", manifest={"dependencies": {"fx-helper": "workspace:^"}})
    (root / "pnpm-workspace.yaml").write_text("packages:\n  - packages/*\n")
    assert letters(run(folder)) == "PPPPPU"
    assert "fx-helper" in registry.paths


def test_the_config_gives_settings_and_arguments_and_skips_tools(run, plugin):
    code = module(
        "console.log(config.apiKey)",
        tool("fx_a", "if (args.id !== 7 || !config.apiKey) throw 1; return ''"),
        tool("fx_b", "throw 1"),
    )
    rows = {"fx-plugin": {"apiKey": "key-of-the-test"}, "typo": {}}
    report = run(plugin(code=code), config=Config(rows, {"fx_a": {"id": 7}}, ["fx_b", "fx_typo"]))
    assert (letters(report), [call.tool for call in report.calls]) == ("PPPPPP", ["fx_a"])
    assert [warning for warning in report.warnings if "typo" in warning] == report.warnings != []
    assert len(report.deviations) == 4
    assert "[REDACTED]" in report.stages["T4"].log
    assert b"key-of-the-test" not in msgspec.json.encode(report)


def test_show_gives_one_folder_to_read_and_not_to_write(run, plugin, tmp_path):
    (shown := tmp_path / "shown").mkdir()
    (shown / "a").write_text("text")
    path = json.dumps(str(shown / "a"))
    code = module(
        tool("fx_read", f"return fs.readFileSync({path}, 'utf8')"),
        tool("fx_write", f"fs.writeFileSync({path}, '')"),
        imports=FS,
    )
    report = run(plugin(code=code), show=(shown,))
    assert [call.outcome for call in report.calls] == ["ok", "error"]
    assert "EROFS" in report.reason


@pytest.mark.parametrize("text", ["skips: [a]", "skip: a", "rows: [", "rows:\n  a:\n    b: !!js c"])
def test_a_bad_config_is_refused_by_name(text, tmp_path):
    (tmp_path / "config.yml").write_text(text)
    with pytest.raises(UsageError, match=r"config\.yml"):
        load_config(tmp_path / "config.yml")
