import stat
import sys
from pathlib import Path

import pytest

from sixgate.advisor.history import History, history_path
from tests.advisor.stage import note

# Written by the first release. Never change it: add a file for each later version.
VERSION_1 = Path(__file__).with_name("history-v1.jsonl")


@pytest.mark.parametrize(
    "saved", [lambda data: data, lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n\r\n")]
)
def test_version_1_opens_whole(stage, saved):
    path = stage.session.history.path
    path.parent.mkdir()
    path.write_bytes(saved(VERSION_1.read_bytes()))
    stage.restart()
    history = stage.session.history
    assert (history.tokens, history.woke, history.steered_turn, history.problem) == (6000, 41, 3, "")
    counts = (
        "reviews 6, notes 2, silences 1, unreadable 1, suppressed 1, quarantined 1, dropped 1, failed calls 1"
    )
    assert counts in stage.command()
    assert "turn 2, style: injected [nit] 变量名 tmp2 不够清楚。" in stage.command("history")


def test_a_resumed_session_keeps_its_guard_and_cooldown(stage):
    stage.answers = [*[note("blocker", "The lock is never released.")] * 2, note("blocker")]
    stage.turn()
    stage.restart()
    stage.turn()
    stage.turn()
    assert stage.manners == ["steer", "inject"]


@pytest.mark.parametrize(
    "damage", [b'{"v":1,"note":"\xe5\x8f', b'{"v":2,"shape":"new"}\n', b"[" * 100_000, b"\0" * 9]
)
def test_a_bad_last_line_costs_only_itself(stage, damage):
    stage.turn()
    path = stage.session.history.path
    path.write_bytes(before := path.read_bytes() + damage)
    stage.restart()
    stage.turn()
    assert path.read_bytes().startswith(before)
    assert History(path).counts == {"silent": 2}
    assert "torn, or from a later release: 1" in stage.command()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes")
def test_only_the_owner_can_read_it(stage):
    stage.turn()
    path = stage.session.history.path
    assert [stat.S_IMODE(each.stat().st_mode) for each in (path, path.parent)] == [0o600, 0o700]


def test_reviews_go_on_when_it_cannot_be_saved(stage):
    (stage.home / "advisor").write_text("in the way")
    stage.restart()
    stage.answers = [note("nit")]
    stage.turn()
    assert stage.manners == ["inject"]
    assert "the history cannot be saved" in stage.command()


def test_any_session_name_gives_a_file_of_its_own_in_the_folder(tmp_path):
    names = ["../../up", "a/b", "Chat-1", "chat-1", "nul", "x" * 999, "会话", ""]
    paths = [history_path(tmp_path, name) for name in names]
    assert {path.parent for path in paths} == {tmp_path / "advisor"}
    assert len({path.name.lower() for path in paths}) == len(names)
