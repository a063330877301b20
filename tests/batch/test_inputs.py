import pytest

from sixgate.batch import inputs
from sixgate.batch.inputs import read_specs
from sixgate.errors import UsageError

CLEAN = "dsh-pet@0.2.11\ngithub:owner/repo#v2\n./插件 one\n"
SPECS = ["dsh-pet@0.2.11", "github:owner/repo#v2", "./插件 one"]
FORMS = {
    "clean": CLEAN.encode(),
    "no last newline": CLEAN.strip().encode(),
    "BOM": CLEAN.encode("utf-8-sig"),
    "PowerShell": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "CR": CLEAN.replace("\n", "\r").encode(),
    "joined files": b"".join(line.encode("utf-8-sig") for line in CLEAN.splitlines(keepends=True)),
    "blank and padded": CLEAN.replace("\n", " \t\n\n\u3000\u00a0").encode(),
    "comments": ("# ours\n" + CLEAN.replace("\n", "  # it's new\n  #dsh-old\n")).encode(),
    "quoted": "".join(f'"{spec}" # "why"\n' for spec in SPECS).encode(),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_list_reads_the_same_however_it_was_saved(tmp_path, form):
    (tmp_path / "list").write_bytes(FORMS[form])
    assert read_specs(tmp_path / "list") == SPECS


def test_a_folder_with_a_hash_in_its_name_is_no_comment(tmp_path):
    (tmp_path / "try #2").mkdir()
    (tmp_path / "list").write_text(f"{tmp_path}/try #2\n")
    assert read_specs(tmp_path / "list") == [f"{tmp_path}/try #2"]


@pytest.mark.parametrize(
    ("content", "says"),
    [
        (None, "No such file"),
        (b"# nothing yet\n\n", "names no plugin"),
        (CLEAN.encode("gbk"), "Line 3 .* not UTF-8"),
        (b"a\n" * (1 << 20), "over 1 MB"),
    ],
    ids=["missing", "empty", "gbk", "huge"],
)
def test_a_list_that_cannot_be_used_says_why(tmp_path, monkeypatch, content, says):
    monkeypatch.setattr(inputs, "MAX_BYTES", 1 << 20)
    if content:
        (tmp_path / "list").write_bytes(content)
    with pytest.raises(UsageError, match=says):
        read_specs(tmp_path / "list")
