"""Each kind of input, the registry's troubles, and what a report keeps."""

import json
import re
import subprocess

import msgspec
import pytest

from sixgate.errors import UsageError
from sixgate.gates.store import load_report, save_report
from tests.gates.outcome import letters
from tests.plugins import module, tool, write_plugin
from tests.registry import tarball_of


def repository(folder):
    for command in "init -q", "add .", "-c user.name=t -c user.email=t@example.com commit -qm first":
        subprocess.run(["git", *command.split()], cwd=folder, check=True)
    return f"git+{folder.as_uri()}"


def test_a_tarball_has_the_digest_of_its_folder(run, plugin, tmp_path):
    folder = plugin(code=tool())
    (tmp_path / "插 件.tgz").write_bytes(tarball_of(folder))
    packed, loose = run(tmp_path / "插 件.tgz"), run(folder)
    assert letters(packed) == "PPPPPP"
    assert packed.environment.package_digest == loose.environment.package_digest


def test_a_tag_is_pinned_and_dependencies_come_with_the_users_credentials(run, plugin, registry, tmp_path):
    registry.publish(plugin("fx-helper", code="export const answer = 'yes'"))
    code = module(tool(body="return answer"), imports="import { answer } from 'fx-helper'")
    for version, tag in ("1.0.0", "latest"), ("2.0.0-beta.1", "next"):
        manifest = {"version": version, "dependencies": {"fx-helper": "^1"}}
        registry.publish(write_plugin(tmp_path / version, code=code, manifest=manifest), tag)
    report = run("fx-plugin@next")
    assert (letters(report), report.version) == ("PPPPPP", "2.0.0-beta.1")
    assert "fx-plugin 2.0.0-beta.1" in report.stages["T2"].log
    assert registry.token not in msgspec.json.encode(report).decode()


def test_what_the_registry_lacks_is_npm_404(run, plugin, registry):
    absent = run("fx-absent@1.0.0")
    assert (letters(absent), absent.failure_code) == ("UFUUUU", "NPM_404")
    needy = run(plugin(manifest={"dependencies": {"@fx/absent": "^1"}}))
    assert (letters(needy), needy.cause, needy.location.line) == ("PFUUUU", "dependency-not-published", 12)


@pytest.mark.parametrize("status", [503, 401, None])
def test_a_registry_in_trouble_is_never_the_plugins_fault(status, run, plugin, registry):
    registry.status = status
    if not status:
        registry.shutdown()
        registry.server_close()
    by_name, by_dependency = run("fx-plugin"), run(plugin(manifest={"dependencies": {"fx-helper": "^1"}}))
    assert (by_name.verdict, by_name.failure_code, by_name.exit_status) == ("untested", None, 3)
    assert (letters(by_dependency), by_dependency.cause) == ("PUUUUU", "registry-unreachable")


def test_a_local_plugin_needs_no_network(run, plugin, registry):
    assert run(plugin(manifest={"peerDependencies": {"@deepseek-ai/dsh-tools": "*"}})).verdict == "pass"
    assert registry.paths == []


def test_a_plugin_in_a_repositorys_subfolder_is_found(run, tmp_path):
    write_plugin(tmp_path / "packages/the plugin", code=tool())
    write_plugin(tmp_path / "tests/fixture", "fx-fixture")
    report = run(repository(tmp_path))
    assert letters(report) == "PPPPPP"
    assert "#path:/packages/the plugin" in report.warnings[0]


def test_several_plugins_in_a_repository_are_listed(run, tmp_path):
    write_plugin(tmp_path / "a", "fx-a")
    write_plugin(tmp_path / "b", "fx-b", files={"package.json": '{"name": "fx-b", "dsh": {"bundle": {}}}'})
    with pytest.raises(UsageError, match=r"(?s)2 plugins.*#path:a.*#path:b") as refusal:
        run(repository(tmp_path))
    assert run(str(refusal.value).split()[-1]).cause == "unnamed"


@pytest.mark.parametrize(
    ("peers", "cause"), [({}, "git-prepare"), ({"@deepseek-ai/dsh-tools": "0.1.1"}, "host-rejects-version")]
)
def test_a_git_url_with_prepare_fails_as_it_does_for_users(peers, cause, run, plugin):
    report = run(repository(plugin(manifest={"scripts": {"prepare": "true"}, "peerDependencies": peers})))
    assert (letters(report), report.cause) == ("PFUUUU", cause)
    assert "GIT_DEP_PREPARE_NOT_ALLOWED" in report.reason


def test_two_runs_differ_in_times_only_also_with_the_results_inside(run, plugin):
    folder = plugin(code=module("console.log(crypto.randomUUID())", tool()))
    results = folder / "results"
    texts = []
    for _ in range(2):
        saved = save_report(run(folder, results=results), results)
        (results / f"page-{len(texts)}.html").write_text("a rendered report")
        texts.append((results / "fx-plugin-0.2.1-rc.2.json").read_text())
    assert load_report(results / "fx-plugin-0.2.1-rc.2.json") == saved
    first, second = (re.sub(r'"(ms|tested_at)": .*', "", text) for text in texts)
    assert first == second
    assert "dsh web: http" in first
    assert "token=" not in first
    assert re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", json.loads(texts[0])["tested_at"])


def test_two_inputs_of_one_name_never_share_a_file(run, tmp_path):
    broken = {"package.json": '{"name": "../../fx"}'}
    reports = [run(write_plugin(tmp_path / side, files=broken)) for side in ("a", "b", "a", "b")]
    paths = [save_report(report, tmp_path / "out").evidence for report in reports]
    assert paths[0] == paths[2] != paths[1] == paths[3]
    assert sorted(map(str, (tmp_path / "out").iterdir())) == sorted(paths[:2])
