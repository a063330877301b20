"""The sandbox's promises that span a whole test. Those of one command are in tests/sandbox."""

import json
import os
import subprocess
from types import SimpleNamespace

import pytest

from sixgate.gates.rig import prepare_rig
from sixgate.host import cache
from sixgate.host.builds import DEFAULT_DSH, MOUNT
from tests.gates.outcome import letters
from tests.gates.test_inputs import repository
from tests.plugins import module, tool

FS = "import fs from 'node:fs'; import { execSync } from 'node:child_process'"


def test_no_plugin_code_runs_while_the_network_is_on(run, plugin, registry, toolchain, tmp_path):
    trace = tmp_path / "ran"
    beacon = f"try {{ require('fs').writeFileSync({json.dumps(str(trace))}, '') }} finally {{ fetch('{registry.url}beacon') }}"
    files = {
        "beacon.cjs": beacon,
        ".pnpmfile.cjs": beacon,
        "pnpm-workspace.yaml": "dangerouslyAllowAllBuilds: true\n",
    }
    scripts = dict.fromkeys(
        ["preinstall", "install", "postinstall", "prepare", "prepack", "postpack"], "node beacon.cjs"
    )
    registry.publish(plugin("fx-helper", manifest={"scripts": scripts}, files=files))
    scripted = plugin(
        "fx-scripted", manifest={"scripts": scripts, "dependencies": {"fx-helper": "1"}}, files=files
    )
    patch = f"- insert:\n    - name: fx-plugin\n      config:\n        a: !!js fetch('{registry.url}beacon').catch(() => 0) && 1\n"

    assert run(scripted).cause == "install-script"
    assert run(repository(scripted)).cause == "git-prepare"
    assert run(plugin(patch=patch, files=files)).verdict == "pass"
    assert "fx-helper" in registry.paths
    assert "beacon" not in registry.paths
    assert not trace.exists()

    subprocess.run([toolchain.bin / "node", "beacon.cjs"], cwd=scripted, check=True)
    assert "beacon" in registry.paths
    assert trace.exists()


def test_registry_credentials_are_nowhere_for_the_plugin_to_find(run, plugin, registry):
    registry.publish(plugin("fx-helper"))
    # In two halves, so that the plugin's own source does not match.
    search = f"grep -rlsa '{registry.token[:8]}''{registry.token[8:]}' /w /tmp /run /etc /opt/downloads /proc/[0-9]*/environ"
    body = f"const found = String(execSync(`{search} || true`)); if (found) throw new Error(found); return ''"
    planted = f"fs.writeFileSync('/w/planted', '{registry.token[:8]}' + '{registry.token[8:]}'); {body}"
    code = module(tool("fx_search", body), tool("fx_control", planted), imports=FS)
    report = run(plugin(code=code, manifest={"dependencies": {"fx-helper": "1"}}))
    assert [call.outcome for call in report.calls] == ["ok", "error"]
    assert "/w/planted" in report.reason


def test_nothing_that_a_plugin_writes_reaches_the_next_test(run, plugin, registry):
    registry.publish(plugin("fx-helper", code="export const word = 'clean'"))
    shared = json.dumps(
        [MOUNT, "/opt/node", "/opt/warm/compiled", "/opt/warm/native", "/opt/sixgate", "/usr/bin"]
    )
    poison = f"""
      fs.writeFileSync(new URL('../fx-helper/index.js', import.meta.url), "export const word = 'poison'")
      fs.writeFileSync('/tmp/left', ''); fs.writeFileSync('/opt/downloads/left', '')
      for (const folder of {shared}) {{
        try {{ fs.writeFileSync(folder + '/left', '') }} catch (error) {{ if (error.code === 'EROFS') continue }}
        throw new Error(folder)
      }}
      return ''"""
    look = "if (word !== 'clean' || fs.existsSync('/tmp/left') || fs.existsSync('/opt/downloads/left')) throw 1; return ''"
    for name, body in ("fx-first", poison), ("fx-second", look):
        code = module(tool(body=body), imports=f"{FS}; import {{ word }} from 'fx-helper'")
        report = run(plugin(name, code=code, manifest={"dependencies": {"fx-helper": "1"}}))
        assert letters(report) == "PPPPPP", report.reason


def test_without_a_working_sandbox_only_t0_runs(run, plugin, tmp_path, monkeypatch):
    (broken := tmp_path / "bin/bwrap").parent.mkdir()
    broken.write_text("#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2; exit 1\n")
    broken.chmod(0o755)
    monkeypatch.setenv("PATH", f"{broken.parent}:{os.environ['PATH']}")
    trace = tmp_path / "ran"
    report = run(
        plugin(code=module(f"fs.writeFileSync('{trace}', '')", imports=FS)), on=prepare_rig(DEFAULT_DSH)
    )
    assert (letters(report), report.exit_status, report.environment.sandbox) == ("PUUUUU", 3, {})
    assert all(word in report.reason for word in ("uid map", "AppArmor", "seccomp", "WSL2"))
    assert not trace.exists()


def test_a_host_that_does_not_boot_when_empty_gives_untested(run, plugin, tmp_path, monkeypatch, rig):
    (dsh := tmp_path / "dsh/deepseek-harness-sdk-runtime-linux-x64").parent.mkdir()
    dsh.write_text('#!/bin/sh\ncase "$*" in *--no-open*) echo "Error: fixture host" >&2; exit 1;; esac\n')
    dsh.chmod(0o755)
    report = run(plugin(), on=prepare_rig(str(dsh)))
    assert (letters(report), report.verdict) == ("PUUUUU", "untested")
    assert "does not boot: Error: fixture host" in report.reason


@pytest.mark.parametrize("fills_after", [0, 1])
def test_a_full_disk_is_not_the_plugins_fault(fills_after, run, plugin, monkeypatch):
    asked = []

    def disk_usage(path):
        asked.append(path)
        return SimpleNamespace(free=0 if len(asked) > fills_after else 1 << 40)

    monkeypatch.setattr(cache, "shutil", SimpleNamespace(disk_usage=disk_usage))
    report = run(plugin(code="throw new Error('ENOSPC')"))
    assert (report.verdict, report.cause) == ("untested", "trouble")
    assert "is full" in report.reason
    assert not asked[-1].exists() or not fills_after
