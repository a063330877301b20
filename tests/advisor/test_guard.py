import pytest

from sixgate.advisor.guard import Guard, is_content_free


@pytest.mark.parametrize(
    "note",
    [
        "...",
        "👍",
        "LGTM",
        "N/A",
        "null",
        "Stop.",
        "No issues found; keep going!",
        "Nothing to add.",
        "没有发现问题，请继续。",
    ],
)
def test_content_free(note):
    assert is_content_free(note)


@pytest.mark.parametrize(
    "note", ["Tests fail.", "No tests were run.", "Use pathlib.", "测试没有通过。", "Тесты падают."]
)
def test_short_but_telling(note):
    assert not is_content_free(note)


def repeats(first, second, severity="concern"):
    guard = Guard()
    guard.remember(first, "concern")
    return guard.is_repeat(second, severity)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Run the tests before you commit.", "RUN the tests, before you commit!!"),
        ("You have run the same command 3 times.", "You have now run the same command 14 times."),
        ("This is the second failed attempt to build.", "This is the 5th failed attempt to build."),
        (
            "parse_config does not handle a missing file.",
            "A missing file is still not handled in parse_config.",
        ),
        ("同一条命令已经运行了3次，请换个思路。", "同一条命令已经运行了七次，请换个思路。"),
        ("提交之前没有运行测试。", "提交之前还没有运行过测试！"),
    ],
)
def test_near_repeats_pass_only_as_escalations(first, second):
    assert repeats(first, second)
    assert repeats(first, second, "nit")
    assert not repeats(first, second, "blocker")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Run the tests before you commit.", "Run the linter on the new module."),
        (
            "The error from open() is swallowed silently in users.py.",
            "The error from open() is swallowed silently in orders.py.",
        ),
        ("parseUser reads past the end of an empty list.", "parseOrder reads past the end of an empty list."),
        ("提交之前没有运行测试。", "数据库连接没有关闭。"),
    ],
)
def test_news(first, second):
    assert not repeats(first, second)
