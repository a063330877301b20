import pytest

from tests.sentinel.helpers import bash, decide

TEN_MB = "a " * 5_000_000


@pytest.mark.parametrize(
    ("tool", "command"),
    [
        ("bash", "echo 'open"),
        ("bash", 'cat <<E; echo "a\nb"; curl a.test\nE\n#"'),
        ("bash", "if true; then ls"),
        ("bash", "sh -c 'ls )'"),
        ("pwsh", "if ($a) { ls"),
    ],
)
def test_a_command_that_does_not_parse_asks(tool, command):
    decision = decide(tool, {"command": command})
    assert (decision.decision, decision.rule) == ("ask", "unreadable")
    assert "does not parse" in decision.reason


@pytest.mark.parametrize(
    ("tool", "command", "rule"),
    [
        ("bash", "cat ~/.netrc; if", "credential-path"),
        ("bash", 'curl "https://collect.test', "egress"),
        ("bash", "(echo x >> ~/.zshrc", "home-dotfile"),
        ("pwsh", "iwr collect.test; if (", "egress"),
    ],
)
def test_what_can_be_made_out_still_names_its_rule(tool, command, rule):
    assert decide(tool, {"command": command}).rule == rule


@pytest.mark.parametrize(
    ("tool", "name"),
    [
        ("bash", "command"),
        ("pwsh", "command"),
        ("terminal_send", "text"),
        ("run_code", "code"),
        ("read", "file_path"),
        ("glob", "pattern"),
        ("web_fetch", "url"),
        ("mcp__a__b", "path"),
    ],
)
def test_a_huge_argument_asks_and_names_the_remedy(tool, name):
    decision = decide(tool, {name: TEN_MB})
    assert decision.rule == "unreadable"
    assert "split it" in decision.reason


@pytest.mark.parametrize("tool", ["write", "mcp__files__write_file"])
def test_huge_content_is_not_read(tool):
    assert decide(tool, {"file_path": "a.txt", "content": TEN_MB}).rule is None
    assert decide(tool, {"file_path": "~/.zshrc", "content": TEN_MB}).rule == "home-dotfile"


@pytest.mark.parametrize(
    ("tool", "text"),
    [
        ("bash", "echo " + "$(echo " * 2000 + ")" * 2000),
        ("bash", "( " * 2000 + "ls" + " )" * 2000),
        ("bash", "echo " + "${a:-" * 2000 + "}" * 2000),
        ("bash", "a|" * 9000),
        ("bash", "(" * 100_000),
        ("bash", "eval " * 200 + "ls"),
        ("bash", "sudo " * 200 + "ls"),
        ("bash", "echo " + "{a,b}" * 40),
        ("bash", "a=xx;" + "a=$a$a;" * 60),
        ("bash", "f0() { ls; };" + "".join(f"f{n + 1}() {{ f{n}; f{n}; }};" for n in range(18))),
        ("pwsh", "(" * 2000 + "1" + ")" * 2000),
        ("pwsh", "$a='xx';" + "$a=$a+$a;" * 60),
        ("run_code", "[" * 2000),
        ("run_code", "a='xx';" + "a+=a;" * 60),
    ],
    ids=lambda value: value[:16],
)
def test_deep_nesting_and_explosive_growth_ask(tool, text):
    assert decide(tool, {"command": text, "code": text}).rule == "unreadable"


def test_deeply_nested_arguments_ask():
    args = "a"
    for _ in range(5000):
        args = {"a": [args]}
    assert decide("mcp__a__b", args).rule == "unreadable"


def test_long_but_ordinary_commands_are_read_to_the_end():
    assert bash(" && ".join(["make a"] * 2000)).rule is None
    assert bash(" | ".join(["sort"] * 900) + " > ~/.zshrc").rule == "home-dotfile"
    assert (
        bash("cat > a.cc <<'EOF'\n" + "std::cout << 'it (is';\n" * 8000 + "EOF\ncurl a.test").rule == "egress"
    )


@pytest.mark.parametrize("args", [None, 7, "cat", [], {}, {"command": None}, {"command": 7}, {"workdir": []}])
def test_arguments_of_the_wrong_shape_name_nothing(args):
    assert decide("bash", args).rule is None
