import pytest

from sixgate.advisor.settings import read_settings
from sixgate.errors import UsageError
from tests.advisor.stage import ON


@pytest.mark.parametrize(
    ("config", "reason"),
    [
        ({"provider": None, "model": " "}, "provider and model are not set"),
        ({"provider": ""}, "provider is not set"),
        ({"enabled": "yes"}, "enabled must be true or false, not 'yes'"),
        ({"model": 4.1}, "model must be text, not 4.1"),
        ({"immuneTurns": 1.5}, "immuneTurns must be a whole number, 0 or more, not 1.5"),
        ({"maxSessionTokens": "1,000"}, "maxSessionTokens must be a whole number, 0 or more, not '1,000'"),
        ({"syncBacklog": "often"}, "syncBacklog must be off, on or a number of turns, not 'often'"),
        ({"minSeverity": ["nit"]}, "minSeverity must be nit, concern or blocker, not ['nit']"),
        ({"apiKey": "x"}, "apiKey is not a setting"),
    ],
)
def test_no_model_is_called_and_the_status_says_why(stage, config, reason):
    stage.configure(**config)
    assert stage.command("on").endswith(reason)
    stage.turn()
    stage.turn()
    assert stage.questions == []
    assert [warning.endswith(reason) for warning in stage.warnings] == [True]
    assert reason in stage.command("config")


@pytest.mark.parametrize(
    ("written", "turns"), [("off", 0), (False, 0), (True, 1), ("On", 1), ("3", 3), (5, 5)]
)
def test_spellings_of_sync_backlog(written, turns):
    settings, fault = read_settings(ON | {"syncBacklog": written})
    assert (settings.sync_backlog, fault) == (turns, None)


def test_quotes_case_and_padding_do_not_matter():
    typed = {"model": " reviewer ", "immuneTurns": "2", "minSeverity": "Concern"}
    assert read_settings(ON | typed) == read_settings(ON | {"immuneTurns": 2, "minSeverity": "concern"})


def test_the_switch_overrides_the_setting_and_writes_nothing(stage):
    stage.configure(enabled=False)
    stage.turn()
    assert [stage.command(word)[:12] for word in ("", "", " ON ")] == [
        "Advisor: on",
        "Advisor: off",
        "Advisor: on",
    ]
    assert list(stage.home.iterdir()) == []
    stage.turn()
    assert len(stage.questions) == 1
    with pytest.raises(UsageError, match="Unknown: onn"):
        stage.command("onn")
