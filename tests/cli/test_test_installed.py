"""`sixgate test --installed`, on a profile that the real DSH made."""

import json
import os
import sys
import tarfile
from pathlib import Path

import pytest

from sixgate.batch.installed import read_installed
from sixgate.bundle.profile import Profile
from sixgate.errors import UsageError
from tests.batch.running import reports, sixgate_test
from tests.plugins import tool, write_plugin

# Fails if a secret can be found, or if the control in its own package cannot.
SEARCH = """const { execSync } = await import('node:child_process')
  const places = `/w /in /run /tmp /opt/settings.yml /proc/self/environ ${JSON.stringify(DSH_HOME)}`
  const holding = word => execSync(`grep -rlas -D skip ${word} ${places} || true`).toString()
  if (!holding('canary-' + 'control')) throw new Error('the search is blind')
  if (holding('canary-' + 'secret')) throw new Error('exposed: ' + holding('canary-' + 'secret'))
  return 'ok'"""


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("DSH_HOME", str(tmp_path / "dsh 家"))
    return tmp_path / "dsh 家"


def snapshot(folder):
    return {
        path: (path.lstat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in folder.rglob("*")
    }


def test_each_alone_then_together_without_touching_the_profile(tmp_path, home, toolchain, monkeypatch):
    monkeypatch.setenv("PATH", str(toolchain.bin), prepend=os.pathsep)
    search = SEARCH.replace("DSH_HOME", json.dumps(str(home)))
    plugins = {
        "fx-searcher": {"code": tool("fx_shared", search), "files": {"control": "canary-control"}},
        "@fx/rival": {"code": tool("fx_shared")},
        "fx-refused": {},
    }
    tarballs = [str(tmp_path / f"{number}.tgz") for number in range(3)]
    for tarball, (name, parts) in zip(tarballs, plugins.items(), strict=True):
        with tarfile.open(tarball, "w:gz") as archive:
            archive.add(write_plugin(tmp_path / name, name, **parts), "package")
    profile = Profile("mine", Path(sys.executable).with_name("dsh"))
    profile.plugin("add", *tarballs)
    (profile.folder / "node_modules/fx-refused/package.json").unlink()
    (profile.folder / "node_modules/fx-refused/package.json").write_text("{")
    (home / ".credentials.yaml").write_text("DEEPSEEK_API_KEY: canary-secret\n")
    (profile.folder / "cordis.patch.yml").write_text("- {id: fx-searcher, config: {key: canary-secret}}\n")
    before = snapshot(home)

    env = os.environ | {"DEEPSEEK_API_KEY": "canary-secret"}
    run = sixgate_test(tmp_path, "--installed", "mine", "--quick", "--format", "json", env=env)
    found = reports(run.stdout)
    assert {name: report["failure_code"] for name, report in found.items()} == {
        "fx-searcher": None,
        "@fx/rival": None,
        "fx-refused": "SILENT_FAIL",
        "all together": "SLOT_CONFLICT",
    }, run.stderr
    assert found["fx-searcher"]["stages"]["T5"]["pass"] is True
    members = found["all together"]["deviations"][-1].removeprefix("--installed: tested as a whole: ")
    assert sorted(members.split(", ")) == ["@fx/rival", "fx-searcher"]
    assert found["all together"]["input"] == f"--installed {profile.folder}"
    assert run.returncode == 1
    assert snapshot(home) == before


def lay_out(home, dependencies, bundles):
    folder = home / "profiles/web"
    (folder / "node_modules").mkdir(parents=True)
    manifest = {"dependencies": dict.fromkeys(dependencies, "1"), "dsh": {"profile": {"bundles": bundles}}}
    (folder / "package.json").write_text(json.dumps(manifest))
    return folder


def test_only_enabled_plugins_count_in_the_profile_s_order(home):
    folder = lay_out(home, ["a", "b", "off", "sixgate"], ["@deepseek-ai/dsh-base", "b", "sixgate", "a"])
    found = read_installed("web")
    assert ([plugin.name for plugin in found.folders], list(found.left_out)) == (
        ["b", "a"],
        ["off", "sixgate"],
    )
    for answer, approved in ("set this to true or false", False), ("false", False), ("true", True):
        (folder / "pnpm-workspace.yaml").write_text(f"allowBuilds:\n  esbuild: {answer}\n")
        assert read_installed("web").scripts_approved is approved


def test_a_link_to_the_profile_itself_is_never_packed(home):
    (lay_out(home, ["loop"], ["loop"]) / "node_modules/loop").symlink_to(home)
    with pytest.raises(UsageError, match="holds the profile's own settings"):
        read_installed("web")


@pytest.mark.parametrize(
    ("name", "says"), [("wbe", "It has: web"), ("../web", "not a profile's name"), ("web", "no plugins")]
)
def test_a_profile_with_nothing_to_test_says_why(home, name, says):
    lay_out(home, [], ["@deepseek-ai/dsh-base"])
    with pytest.raises(UsageError, match=says):
        read_installed(name)
