import pytest

from sixgate.syntax.javascript import nodes, scopes, source
from sixgate.syntax.javascript.callers import Tracer
from sixgate.syntax.javascript.limits import Clock
from sixgate.syntax.javascript.project import Project
from sixgate.syntax.javascript.source import Source
from sixgate.syntax.javascript.values import HOLE, MAX_TEXT, Site


def parsed(code, name="a.js"):
    return Source(name, code.encode(), Clock())


def probed(code):
    """What the argument of `probe(...)` may be, with `?` for holes."""
    project = Project({"a.js": len(code)}, [], lambda _name: code.encode(), {})
    file = project.source("a.js")
    [argument] = nodes.arguments(file.parent(next(file.tokens("probe"))))
    return sorted(text.replace(HOLE, "?") for text in Tracer(project).strings(Site(file, argument)))


@pytest.mark.parametrize(
    ("code", "values"),
    [
        (r"probe('\x61\u0062\u{63}\144\n\q')", ["abcd\nq"]),
        ("probe(`a${1}${b}` + 'c')", ["a1?c"]),
        ("probe((x ? 'a' : 'b') + (y ?? 'c'))", ["a?", "ac", "b?", "bc"]),
        ("let a = 'x'; a = 'y'; probe(a)", ["x", "y"]),
        ("const a = 'outer'; { const a = 'inner'; probe(a) }", ["inner"]),
        ("const [, b] = ['x', 'y']; probe(b)", ["y"]),
        ("const f = s => s + '!'; f('a'); probe(f('b'))", ["b!"]),
        ("const f = s => probe(s); f('a'); f('b')", ["a", "b"]),
        ("export const f = s => probe(s); f('a')", ["?", "a"]),
        ("const a = b, b = a; probe(a)", ["?"]),
        ("const f = s => f(s); probe(f('a'))", ["?"]),
        ("probe(require('path').join('a', '..', 'b', x))", ["b/?"]),
        ("probe(new URL('../c', 'https://h.example/a/b/').href)", ["https://h.example/a/c"]),
        ("probe(Buffer.from('not hex', 'hex'))", ["?"]),
        ("probe(String.fromCharCode(99999999999))", ["?"]),
        ("const a = { join: () => 'own' }; probe(a.join('x'))", ["own"]),
    ],
)
def test_folding(code, values):
    assert probed(code) == values


def test_doubling_a_string_stays_bounded():
    doublings = "".join(f"const a{n + 1} = a{n} + a{n};" for n in range(15))
    [text] = probed(f"const a0 = 'x'; {doublings} probe(a15)")
    assert text == "x" * MAX_TEXT + "?"


def test_the_index_finds_what_the_search_does(monkeypatch):
    code = "a; $a; a$; ab; b.a; 'a'; /* a */ [...a]; (a => a)(a); ({ a })"

    def mentions():
        return [node.start_byte for node in scopes.references(parsed(code), None, "a")]

    searched = mentions()
    monkeypatch.setattr(source, "_SEARCHES_BEFORE_INDEX", -1)
    assert searched == mentions() == [0, 37, 50, 57]


def test_a_parse_that_runs_out_of_time_is_an_error(monkeypatch):
    monkeypatch.setattr(source, "_PARSE_SECONDS", -1.0)
    assert parsed("a()").first_error() == 1


@pytest.mark.parametrize(("code", "line"), [("a()\n\nb(]", 3), ("a()\n// end\n", None), ("", None)])
def test_the_first_error(code, line):
    assert parsed(code).first_error() == line


@pytest.mark.parametrize(
    ("specifier", "file"),
    [("./b.js", "src/b.ts"), ("./b", "src/b.ts"), ("./c", "src/c/index.js"), ("..", "index.js"), ("b", None)],
)
def test_resolving_imports(specifier, file):
    project = Project(dict.fromkeys(["index.js", "src/b.ts", "src/c/index.js"], 0), [], bytes, {})
    assert project.resolve("src/a.js", specifier) == file
