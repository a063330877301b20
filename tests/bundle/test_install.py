"""`sixgate install`, `uninstall` and the bundle's part of `doctor`, with the real DSH and pnpm."""

import importlib.util
import json
import os
import shutil
import sys
import sysconfig
import threading
import venv
from functools import partial
from hashlib import sha1
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

import sixgate
from sixgate.bundle import health, installer, pack
from sixgate.bundle.profile import Profile
from sixgate.errors import TroubleError, UsageError
from tests.bundle.guarded import READ_NOTES, READ_SECRET, furnish, names_host, ran_unasked
from tests.bundle.harness import DSH, replace

SETTINGS = (
    "\ufeff# 我的设置\r\n- id: dsh-plugin-audit # the guard\r\n  name: 'dsh-plugin-audit'\r\n"
    "  config:\r\n    allowedHosts: [corp.test]\r\n"
)


@pytest.fixture
def become(monkeypatch):
    """Run in this process as a scratch user, who has dsh on PATH."""

    def switch(user):
        for name, value in user.env().items():
            monkeypatch.setenv(name, value)
        monkeypatch.setenv("PATH", f"{sysconfig.get_path('scripts')}{os.pathsep}{os.environ['PATH']}")
        return user

    return switch


def diagnosis():
    return [(finding.state, f"{finding.detail} {finding.remedy}") for finding in health.check()]


def tarballs(user):
    return [path.name for path in user.profile().glob("*.tgz")]


def throwaway_python(folder):
    """An environment as uvx makes one, with its own, older, sixgate."""
    venv.create(folder, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", {"base": folder, "platbase": folder})
    libraries = Path(paths["purelib"])
    shutil.copytree(Path(sixgate.__file__).parent, libraries / "sixgate")
    (libraries / "sixgate" / "__init__.py").write_text('__version__ = "0.0.1"\n')
    (libraries / "others.pth").write_text(sysconfig.get_path("purelib"))
    return Path(paths["scripts"], "python")


def test_it_outlives_its_environment_and_a_move_and_then_upgrades_and_leaves(
    new_user, become, model, tmp_path
):
    first = new_user()
    done = first.sixgate("install", python=throwaway_python(tmp_path / "env"))
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("Installed sixgate 0.0.1 in profile sdk")
    shutil.rmtree(tmp_path / "env")
    user = become(furnish(new_user()))
    (first.dsh_home).rename(user.dsh_home)
    # The pnpm store stays where it was, as it does when only DSH_HOME moves.
    os.environ["XDG_DATA_HOME"] = first.env()["XDG_DATA_HOME"]

    with user.boot(model) as host:
        secret, notes = host.calls(READ_SECRET, READ_NOTES)
    assert "credential-path" in secret.text
    assert ran_unasked(notes)
    ((state, said),) = diagnosis()
    assert state == "ok"
    assert f"this sixgate is {sixgate.__version__} Run `sixgate install --profile sdk`" in said

    old = tarballs(user)
    assert installer.install(Profile("sdk")) == "replaced"
    assert installer.install(Profile("sdk")) == "unchanged"
    assert len(tarballs(user)) == 1
    assert tarballs(user) != old

    (user.package() / "child.js").unlink()
    assert diagnosis() == [
        ("broken", "its file child.js is missing or changed Run `sixgate install --profile sdk`.")
    ]
    assert installer.install(Profile("sdk")) == "repaired"
    assert (user.package() / "child.js").exists()

    (user.profile() / "cordis.patch.yml").write_bytes(SETTINGS.encode())
    assert [installer.uninstall(Profile("sdk")) for _ in range(2)] == [True, False]
    assert not user.package().exists()
    assert tarballs(user) == []
    assert (user.profile() / "cordis.patch.yml").read_bytes() == SETTINGS.encode()
    assert [state for state, _ in diagnosis()] == ["absent"]


def test_it_refuses_while_a_replaced_plugin_is_there_and_then_takes_over_its_settings(new_user, model):
    user = new_user()
    old = user.home / "old"
    old.mkdir()
    manifest = {"name": "dsh-plugin-audit", "version": "0.1.4", "dsh": {"bundle": {"patch": "./patch.yml"}}}
    (old / "package.json").write_text(json.dumps(manifest))
    (old / "patch.yml").write_text("- insert: [{id: dsh-plugin-audit, name: dsh-plugin-audit}]")
    assert user.run(DSH, "plugin", "--profile", "sdk", "add", old, "--offline").returncode == 0
    patch = user.profile() / "cordis.patch.yml"
    patch.write_bytes(SETTINGS.encode())

    refused = user.sixgate("install")
    assert refused.returncode == 2
    assert "dsh-plugin-audit holds the row id dsh-plugin-audit" in refused.stderr
    assert (tarballs(user), patch.read_bytes()) == ([], SETTINGS.encode())

    remedy = refused.stderr.split("`")[1].split()
    assert user.run(DSH, *remedy[1:]).returncode == 0
    assert user.sixgate("install").returncode == 0
    assert patch.read_bytes() == SETTINGS.replace("'dsh-plugin-audit'", "'sixgate/audit'").encode()
    with user.boot(model) as host:
        done = host.calls(names_host("corp.test"), names_host("github.com"))
    assert [ran_unasked(outcome) for outcome in done] == [True, False]


def test_it_needs_no_registry_beside_a_plugin_that_came_from_one(new_user, tmp_path):
    user = new_user()
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as registry:
        url = f"http://127.0.0.1:{registry.server_port}"
        manifest = {"name": "other", "version": "1.0.0"}
        tarball = pack.Bundle("", {"package.json": json.dumps(manifest).encode()}).tarball()
        (tmp_path / "other.tgz").write_bytes(tarball)
        versions = {
            "1.0.0": manifest | {"dist": {"tarball": f"{url}/other.tgz", "shasum": sha1(tarball).hexdigest()}}
        }
        listing = {"name": "other", "versions": versions, "time": {"1.0.0": "2020-01-01T00:00:00Z"}}
        (tmp_path / "other").write_text(json.dumps(listing | {"dist-tags": {"latest": "1.0.0"}}))
        (user.home / ".npmrc").write_text(f"registry={url}\n")
        threading.Thread(target=registry.serve_forever, daemon=True).start()
        added = user.run(DSH, "plugin", "--profile", "sdk", "add", "other@1.0.0", f"--registry={url}")
        registry.shutdown()
    assert added.returncode == 0, added.stdout
    shutil.rmtree(user.env()["XDG_CACHE_HOME"])
    done = user.sixgate("install")
    assert done.returncode == 0, done.stderr
    assert (user.profile() / "node_modules" / "other").exists()


def test_a_bundle_whose_python_fails_does_not_replace_a_working_one(user, become, monkeypatch):
    become(user)
    before = tarballs(user)
    monkeypatch.setattr(pack, "LIBRARIES", [name for name in pack.LIBRARIES if name != "msgspec"])
    with pytest.raises(TroubleError, match="No module named 'msgspec'"):
        installer.install(Profile("sdk"))
    assert tarballs(user) == before


def test_the_packed_libraries_are_all_that_the_child_can_need(user):
    program = """
import importlib, pkgutil, sys
sys.path.insert(0, sys.argv[1])
for part in ("sentinel", "audit", "advisor", "syntax", "policy"):
    package = importlib.import_module(f"sixgate.{part}")
    for module in pkgutil.walk_packages(package.__path__, f"sixgate.{part}."):
        importlib.import_module(module.name)
for name in sys.argv[2:]:
    importlib.import_module(name)
"""
    entrances = [f"sixgate.bundle.{name}" for name in ("child", "sentinel", "audit_tool", "lane", "advisor")]
    present = filter(importlib.util.find_spec, entrances)
    done = user.run(sys.executable, "-I", "-S", "-c", program, user.package() / "python", *present)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("patch", "state", "words"),
    [
        (
            "- {id: dsh-plugin-audit, config: {allowedHost: [a.test]}}",
            "broken",
            "unknown field `allowedHost`",
        ),
        ("- {id: dsh-plugin-audit, config: {sentinelEnabled: false}}", "absent", "switched off"),
        ("- {id: advisor, name: dsh-advisor, config: {}}", "broken", "Delete the `name`"),
        ("- insert: [{id: advisor, name: other}]", "broken", "other holds the row id advisor"),
        ("- id: [", "broken", "cordis.patch.yml"),
    ],
)
def test_doctor_names_what_is_wrong_in_the_settings(user, become, patch, state, words):
    become(user).configure(patch)
    (finding,) = health.check_rows(Profile("sdk"))
    assert finding.state == state
    assert words in f"{finding.detail} {finding.remedy}"


def test_doctor_covers_every_profile_that_has_the_bundle(user, become):
    become(user)
    for name in ("off", "other", "torn"):
        shutil.copytree(user.profile(), user.profile(name), copy_function=os.link)
    replace(user.profile("off") / "package.json", '{"dependencies": {"sixgate": "file:x.tgz"}}')
    replace(user.profile("other") / "package.json", "{}")
    replace(user.profile("torn") / tarballs(user)[0], "torn")
    assert [(finding.subject.split()[-1], finding.state) for finding in health.check()] == [
        ("off", "absent"),
        ("sdk", "ok"),
        ("torn", "broken"),
    ]


def test_bad_input_is_named_and_nothing_is_made(new_user, become, monkeypatch):
    user = become(new_user())
    with pytest.raises(UsageError, match="not a profile's name"):
        Profile("../elsewhere")
    with pytest.raises(UsageError, match="is not a program"):
        installer.install(Profile("web", user.project))
    monkeypatch.setenv("PATH", str(user.project))
    with pytest.raises(TroubleError, match="--dsh PATH"):
        installer.install(Profile("web"))
    assert not installer.uninstall(Profile("web"))
    assert not user.dsh_home.exists()


@pytest.mark.skipif(os.name == "nt", reason="the stand-in is a shell script")
@pytest.mark.parametrize("says", ["0.1.0-rc.8", "Distributed Shell / Dancer's shell version 0.25.10"])
def test_an_old_dsh_or_another_program_of_that_name_is_refused(new_user, become, says):
    user = become(new_user())
    program = user.project / "dsh"
    program.write_text(f'#!/bin/sh\necho "{says}"\n')
    program.chmod(0o755)
    with pytest.raises(TroubleError, match=f"needs DeepSeek Harness >=0.2.1, .* says: {says}"):
        installer.install(Profile("web", program))
    assert not user.dsh_home.exists()


@pytest.mark.skipif(sys.platform != "linux", reason="the sandbox needs Linux")
def test_the_bundle_passes_sixgate_test(user):
    tarball = user.profile() / tarballs(user)[0]
    options = "--quick", "--no-browser", "--show", sys.base_prefix
    done = user.run(sys.executable, "-m", "sixgate", "test", tarball, *options)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "plugin_audit" in done.stdout
    assert "deviation: --show" in done.stdout
