import io
import json
import os
import subprocess
import sys

import pytest

from sixgate.cli.sentinel import sentinel
from sixgate.errors import UsageError


def fetch(host):
    return json.dumps({"tool": "web_fetch", "args": {"url": f"https://{host}"}}).encode()


@pytest.fixture
def rules(monkeypatch, capsys):
    def run(data, **options):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        assert sentinel(**options) == 0
        return [json.loads(line)["rule"] for line in capsys.readouterr().out.splitlines()]

    return run


def test_each_line_is_answered_before_the_next_is_sent():
    world = {**os.environ, "HOME": "/home/李 雷", "DSH_HOME": "/srv/dsh"}
    command = [
        sys.executable,
        "-m",
        "sixgate",
        "sentinel",
        "--allow-host",
        "a.test",
        "--allow-host",
        "*.b.test",
    ]
    write = {"tool": "write", "args": {"file_path": "../.zshrc"}, "cwd": "/home/李 雷/app"}
    answers = []
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=world) as process:
        for line in (fetch("a.test"), fetch("x.b.test"), json.dumps(write).encode()):
            process.stdin.write(line + b"\n")
            process.stdin.flush()
            answers.append(json.loads(process.stdout.readline()))
    allowed = {"decision": "allow", "rule": None, "reason": None}
    reason = 'This write call writes a dotfile under home: "~/.zshrc" [home-dotfile].'
    assert answers == [allowed, allowed, {"decision": "ask", "rule": "home-dotfile", "reason": reason}]
    assert process.returncode == 0


def test_allowed_hosts_replace_the_defaults(rules):
    assert rules(fetch("github.com")) == [None]
    assert rules(fetch("github.com"), allow_host=["a.test"]) == ["egress"]


def test_a_file_saved_on_windows(rules):
    assert rules(b"\xef\xbb\xbf" + fetch("a.test") + b"\r\n\r\n  " + fetch("localhost")) == ["egress", None]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (fetch("a.test") + b"\nls\n", "line 2 is not a tool call"),
        (b'{"args": {}}', "missing required field `tool`"),
        (b'{"tool": "bash", "args": "ls"}', "Expected `object`"),
        (b'{"tool": "bash", "args": {"command": "\xff"}}', "UTF-8"),
        (b'{"tool": "a", "args": {"a": ' + b"[" * 100_000, "line 1"),
        (fetch("a.test").decode().encode("utf-16"), "save it as UTF-8"),
        (b" " * 2**25 + b"x", "longer than 32 MB"),
    ],
    ids=range(7),
)
def test_bad_lines_name_their_cause(rules, data, cause):
    with pytest.raises(UsageError, match=cause):
        rules(data)


@pytest.mark.parametrize("entry", ["https://a.test", "a.test:443", "*", ""])
def test_a_bad_allowed_host_is_refused(rules, entry):
    with pytest.raises(UsageError, match="--allow-host"):
        rules(b"", allow_host=[entry])
