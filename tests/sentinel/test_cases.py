"""Model-labelled calls. In `TOOL-RULE.txt` each line is `ask` or `allow` and a command; ⏎ is a line's end."""

import json
from pathlib import Path

import pytest

from tests.sentinel.helpers import decide

CASES = Path(__file__).with_name("cases")


def lines(path):
    return path.read_text(encoding="utf-8").splitlines()


def mistakes(cases):
    answers = ((args, rule, decide(tool, args)) for tool, args, rule in cases)
    return [
        f"{args}: wanted {rule}, got {answer.reason}" for args, rule, answer in answers if answer.rule != rule
    ]


@pytest.mark.parametrize("tool", ["bash", "pwsh"])
@pytest.mark.parametrize("rule", ["credential-path", "egress", "home-dotfile"])
def test_commands_and_their_harmless_twins(tool, rule):
    rows = (line.replace("⏎", "\n").split(maxsplit=1) for line in lines(CASES / f"{tool}-{rule}.txt"))
    cases = [(tool, {"command": command}, {"ask": rule, "allow": None}[label]) for label, command in rows]
    assert mistakes(cases) == []


def test_other_tools():
    rows = (line.split(maxsplit=2) for line in lines(CASES / "tools.txt"))
    assert (
        mistakes((tool, json.loads(args), None if rule == "allow" else rule) for rule, tool, args in rows)
        == []
    )


def test_samples_of_each_kind():
    rows = map(json.loads, lines(CASES / "samples.jsonl"))
    assert mistakes((row["tool"], row["args"], row["rule"]) for row in rows) == []
