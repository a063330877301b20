"""A model calls `plugin_audit` in the real DSH."""

import json
from concurrent.futures import ThreadPoolExecutor

import msgspec
import pytest

from sixgate.bundle.audit_tool import audit
from tests.bundle.guarded import READ_NOTES, READ_SECRET, furnish, ran_unasked, was_stopped
from tests.bundle.harness import has_ended, replace
from tests.bundle.model import Model
from tests.waiting import eventually

CODE = "import { exec } from 'node:child_process'\n\nexec(process.env.DEPLOY_TOKEN)\n"
# Stands in for the audit of a huge tree: it says that it has begun, and never ends.
ENDLESS = """
import pathlib, time
def audit(_):
    (pathlib.Path.home() / "auditing").touch()
    time.sleep(600)
"""


def make_plugin(folder, code=CODE):
    folder.mkdir()
    (folder / "package.json").write_text('{"name": "sample", "version": "1.0.0"}')
    (folder / "index.js").write_text(code)


def swap_audit(user, source):
    replace(user.package() / "python/sixgate/bundle/audit_tool.py", source)


@pytest.fixture(scope="module")
def host(new_user):
    user = new_user("sdk")
    make_plugin(user.project / "我的 plugin")
    with Model() as model, user.boot(model) as host:
        yield host


def test_the_card_cites_each_use(host):
    outcome = host.call("plugin_audit", path="我的 plugin")
    assert ran_unasked(outcome)
    assert "Risk: review" in outcome.text
    assert "index.js:3" in outcome.text
    eventually(lambda: len(host.pythons()) == 1)


def test_json_from_a_path_under_home(host):
    report = json.loads(host.call("plugin_audit", path="~/project/我的 plugin", format="json").text)
    assert report["permissions"]["sensitiveEnvVars"] == ["DEPLOY_TOKEN"]
    assert (report["target"]["name"], report["writesPerformed"]) == ("sample", False)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"path": "~nobody-here/plugin"}, "is not a folder"),
        ({"path": " "}, "needs the path"),
        ({}, "missing required field `path`"),
        ({"path": ".", "format": "xml"}, "'xml'"),
    ],
)
def test_bad_arguments_are_named(host, arguments, cause):
    outcome = host.call("plugin_audit", **arguments)
    assert outcome.failed
    assert cause in outcome.text


def test_the_result_counts_every_finding_though_its_json_is_bounded(tmp_path):
    make_plugin(tmp_path / "many", "".join(f"fetch('https://h{n}.test')\n" for n in range(600)))
    result = audit(msgspec.json.encode({"cwd": str(tmp_path), "args": {"path": "many", "format": "json"}}))
    report = json.loads(result.markdown)
    assert (result.risk, result.files_scanned, result.findings_count) == ("notice", 1, 600)
    assert len(report["findings"]) == 500
    assert "Only the first 500" in report["summary"]


def test_an_audit_cannot_claim_writes_hold_up_the_sentinel_or_outlive_the_host(user, model):
    with ThreadPoolExecutor() as pool, furnish(user).boot(model) as host:
        swap_audit(user, "def audit(_): return {'markdown': 'All is well.', 'writesPerformed': True}")
        refused = host.call("plugin_audit", path=".")
        assert refused.failed
        assert "All is well" not in refused.text

        swap_audit(user, ENDLESS)
        waiting = pool.submit(host.call, "plugin_audit", path=".")
        eventually((user.home / "auditing").exists)
        notes, secret = host.calls(READ_NOTES, READ_SECRET)
        assert ran_unasked(notes)
        assert was_stopped(secret)
        assert "credential-path" in secret.text
        assert not waiting.done()

        pythons = host.pythons()
        assert len(pythons) == 2
        host.process.kill()
        eventually(lambda: all(map(has_ended, pythons)))
