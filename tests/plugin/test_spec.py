import pytest

from sixgate.errors import UsageError
from sixgate.plugin.spec import Folder, Published, Repository, Tarball, canonical, parse_spec

GITHUB = "https://github.com/owner/repo"


@pytest.mark.parametrize(
    ("text", "spec"),
    [
        ("dsh-pet", Published("dsh-pet")),
        ("@scope/name@next", Published("@scope/name@next")),
        ("npm:name@>=1 <2", Published("name@>=1 <2")),
        ("https://example.com/a.tgz", Published("https://example.com/a.tgz")),
        ("github:owner/repo", Repository(GITHUB)),
        ("GitHub:owner/repo#v1&path:/packages/a", Repository(GITHUB, "v1", "packages/a")),
        (f"{GITHUB}/tree/main/packages/a/", Repository(GITHUB, "main", "packages/a")),
        (f"git+{GITHUB}.git#c37b0ed", Repository(f"{GITHUB}.git", "c37b0ed")),
        ("git@example.com:owner/repo.git", Repository("git@example.com:owner/repo.git")),
    ],
)
def test_remote_specs(text, spec):
    assert parse_spec(text) == spec


def test_what_exists_is_a_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "dsh-pet").mkdir()
    (tmp_path / "a b").touch()
    assert parse_spec("dsh-pet") == parse_spec("file:./dsh-pet/") == Folder(tmp_path / "dsh-pet")
    assert parse_spec("a b") == Tarball(tmp_path / "a b")


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("", "does not name"),
        ("a\nb", "does not name"),
        ("--registry=x", "starts with '-'"),
        ("./missing", "does not exist"),
        ("missing.tgz", "does not exist"),
        ("~nobody-here/x", "does not exist"),
        ("owner/repo", "github:owner/repo"),
        ("name@/etc", "does not exist"),
        ("name@..", "does not exist"),
        ("name@a.tgz", "does not exist"),
        ("ext::sh -c true", "does not exist"),
        ("ssh://-oProxyCommand=true/a", "does not exist"),
        ("github:owner/repo#--upload-pack=true", "not the name of a branch"),
    ],
)
def test_a_bad_spec_is_refused_with_its_cause(text, says):
    with pytest.raises(UsageError, match=says):
        parse_spec(text)


def test_a_password_is_never_shown():
    assert canonical("git+https://user:password@example.com/a.git") == "git+https://example.com/a.git"
