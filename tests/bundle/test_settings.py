"""The row's settings, and carrying them over from the plugins that the bundle replaces."""

import pytest

from sixgate.bundle.home import dsh_home
from sixgate.bundle.rows import adopt_settings
from sixgate.bundle.settings import Settings, read_settings
from sixgate.errors import UsageError


@pytest.mark.parametrize("config", [None, {}, {"allowedHosts": None, "sentinelEnabled": None}])
def test_what_is_left_out_has_its_default(config):
    assert read_settings(config) == Settings()


def test_an_empty_list_allows_no_host():
    assert read_settings({"allowedHosts": []}).allowed_hosts == ()


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ({"sentinelEnabled": "no"}, "Expected `bool`, got `str` - at `sentinelEnabled`"),
        ({"allowedHosts": "a.test"}, "Expected `array`, got `str` - at `allowedHosts`"),
        ({"allowedHosts": ["a.test", 7]}, "allowedHosts[1]"),
        ({"allowedHosts": ["https://a.test/"]}, "'https://a.test/' in allowedHosts"),
        ({"allowedHosts": ["*"]}, "'*' in allowedHosts"),
        ({"allowedhosts": []}, "unknown field `allowedhosts`"),
        (["a.test"], "Expected `object`"),
    ],
)
def test_invalid_settings_are_named(config, cause):
    with pytest.raises(UsageError, match=r"cordis\.patch\.yml") as refusal:
        read_settings(config)
    assert cause in str(refusal.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_adopting_settings_changes_the_names_and_no_other_byte(tmp_path, encoding, newline):
    def saved(advisor, audit):
        lines = [
            "# 顾问: dsh-advisor",
            f'- {{id: advisor, name: "{advisor}", config: {{model: !!js process.env.MODEL}}}}',
            "",
            f"- name: {audit}  # 审计",
            "  id: dsh-plugin-audit",
            "- {id: other, name: dsh-advisor}",
        ]
        return newline.join(lines).encode(encoding)

    patch = tmp_path / "cordis.patch.yml"
    patch.write_bytes(saved("dsh-advisor", "dsh-plugin-audit"))
    assert [adopt_settings(patch), adopt_settings(patch)] == [True, False]
    assert patch.read_bytes() == saved("sixgate", "sixgate/audit")


@pytest.mark.parametrize(("value", "folder"), [("", ".dsh"), ("  ", ".dsh"), ("~/我的 dsh", "我的 dsh")])
def test_the_dsh_home_is_found_by_dshs_rule(tmp_path, monkeypatch, value, folder):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("DSH_HOME", value)
    assert dsh_home() == tmp_path / folder
