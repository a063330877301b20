import pytest

from sixgate.plugin.patch import parse_patch
from sixgate.syntax.yaml import Js, YamlError, load

LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40))


def test_scalars_are_read_as_dsh_reads_them():
    text = "[off, no, 12:30, 2027-01-02, 1e3, 7, true, ~, !!js 'a + b']"
    assert load(text) == ["off", "no", "12:30", "2027-01-02", 1000.0, 7, True, None, Js("a + b")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_editors_save_it(encoding):
    assert load("\r\na: 插件\r\n".encode(encoding)) == {"a": "插件"}


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("a: [", "line 2"),
        ("- " * 100_000, "nest"),
        (LAUGHS, "counting aliases"),
        ("&a [*a]", "counting aliases"),
        ("!!python/object/apply:os.getcwd []", "constructor"),
        ("!!int x", "tag"),
        (b"a: \xff\xfe\xfd", "character|UTF-8"),
    ],
    ids=range(7),
)
def test_bad_yaml_is_refused_with_its_cause(text, says):
    with pytest.raises(YamlError, match=says):
        load(text)


def test_a_patch_knows_the_lines_of_rows_and_scripts():
    patch = parse_patch(
        "- insert:\n    - id: a\n      config:\n        b: !!js |\n          1 + 1\n- id: c\n"
    )
    assert [(row.id, row.line, row.inserted) for row in patch.rows] == [("a", 2, True), ("c", 6, False)]
    assert [(script.line, script.code) for script in patch.scripts] == [(5, "1 + 1\n")]
