import shlex

from hypothesis import given, settings
from hypothesis import strategies as st

from sixgate.syntax.shell import UNKNOWN, effects_of


def test_an_install_script():
    effects = effects_of(
        'V=1; curl -H "Key: $TOKEN" https://dl.test/$V -o bin/a && cat ~/.npmrc | node setup.js'
    )
    assert effects.reads == ["~/.npmrc", "setup.js"]
    assert effects.writes == ["bin/a"]
    assert effects.contacts == [("dl.test", "https://dl.test/1")]
    assert effects.programs == ["curl", "cat", "node"]
    assert effects.variables == ["TOKEN"]
    assert (effects.parsed, effects.limit) == (True, None)


def test_paths_follow_the_folder_and_keep_what_is_known():
    effects = effects_of("A=a B=b; cd $A && touch ~/$B/c ../d-$E.txt", cwd="/work", home="/home/a b")
    assert effects.writes == ["/home/a b/b/c", f"/work/d-{UNKNOWN}.txt"]


def test_languages_nest():
    effects = effects_of("""bash -c 'node -e "execSync(`wget dl.test`)"'""".replace("`", "\\`"), "powershell")
    assert [contact.host for contact in effects.contacts] == ["dl.test"]


def test_trouble_is_data():
    assert not effects_of("echo 'a").parsed
    assert "longer than" in effects_of("a" * 300_000).limit


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.lists(st.text("ab \n\t\"'`\\$(){}[]<>|&;#=*!,中", min_size=1, max_size=12), min_size=1, max_size=4))
def test_quoted_words_come_back_whole(names):
    effects = effects_of(shlex.join(["touch", *names]), cwd="/w")
    assert effects.writes == [f"/w/{name}" for name in names]
    assert effects.parsed
