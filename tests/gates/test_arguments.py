import anyio
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from sixgate.gates import invention, samples
from sixgate.gates.arguments import arguments_for
from sixgate.host.events import Tool
from tests.registry import Registry

SEEDED = settings(derandomize=True, max_examples=200, deadline=None, database=None)


def needing(**properties):
    return {"type": "object", "properties": properties, "required": list(properties)}


@pytest.mark.parametrize(
    ("rule", "value"),
    [
        ({"type": "string"}, "test"),
        ({"type": "string", "format": "uri"}, "https://example.com/"),
        ({"type": "string", "minLength": 8}, "testxxxx"),
        ({"type": "string", "maxLength": 2}, "te"),
        ({"type": "string", "description": "Absolute path of the folder"}, samples.FOLDER),
        ({"type": "string", "description": "Path to a PNG image"}, f"{samples.FOLDER}/picture.png"),
        ({"type": ["null", "string"], "default": "given"}, "given"),
        ({"type": "string", "description": "6位股票代码, 如 600519"}, "600519"),
        ({"type": "string", "description": "6位股票代码"}, "111111"),
        ({"type": "string", "description": "The 4-digit PIN"}, "1111"),
        ({"type": "string", "description": "A city (e.g., 'New York')."}, "New York"),
        ({"type": "string", "description": "Start, as HH:mm"}, "12:00"),
        ({"type": "string", "description": "Path to read, e.g. /etc/motd"}, samples.FILE),
        ({"enum": ["add", "list"]}, "add"),
        ({"type": "integer", "exclusiveMinimum": 5, "multipleOf": 4}, 8),
        ({"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 1}, 0.5),
        ({"type": "integer", "default": 0, "minimum": 1}, 1),
        ({"type": "array", "items": {"type": "integer"}, "minItems": 3, "uniqueItems": True}, [1, 2, 0]),
        ({"type": "array", "items": {"type": "string"}}, ["test"]),
        ({"type": "array", "prefixItems": [{"const": 1}, {"type": "boolean"}], "items": False}, [1, False]),
        ({"oneOf": [needing(a=False), needing(b={"type": "null"})]}, {"b": None}),
        ({"allOf": [needing(a={"type": "integer"}), needing(a={"minimum": 3})]}, {"a": 3}),
        ({"type": "object", "properties": {"optional": {}}}, {}),
    ],
)
def test_the_smallest_plausible_value(rule, value):
    assert arguments_for(needing(q=rule)) == {"q": value}


def test_references_are_followed_and_recursion_ends():
    node = needing(children={"type": "array", "items": {"$ref": "#/$defs/node"}})
    schema = {**needing(tree={"$ref": "#/$defs/node"}), "$defs": {"node": node}}
    assert Draft202012Validator(schema).is_valid(arguments_for(schema))
    assert arguments_for(needing(again={"$ref": "#"})) is None


def test_a_remote_reference_is_never_fetched():
    with Registry() as server:
        assert arguments_for(needing(q={"not": {"$ref": f"{server.url}schema"}})) is None
        assert server.paths == []
        server.shutdown()


def test_a_pattern_that_backtracks_without_end_is_given_up(monkeypatch):
    monkeypatch.setattr(invention, "_SEARCH_S", 3)
    endless = needing(q={"type": "string", "minLength": 90, "pattern": "^test(x+x+)+y"})
    tools = [Tool("fx_endless", endless), Tool("fx_plain", needing(q={"type": "boolean"}))]
    assert anyio.run(invention.invent_arguments, tools) == [None, {"q": False}]


def bounded(kind, low_key, high_key, lows, spans):
    return st.builds(lambda low, span: {"type": kind, low_key: low, high_key: low + span}, lows, spans)


LEAVES = st.one_of(
    bounded("string", "minLength", "maxLength", st.integers(0, 60), st.integers(0, 9)),
    bounded("integer", "minimum", "maximum", st.integers(-999, 999), st.integers(0, 9)),
    bounded("number", "exclusiveMinimum", "exclusiveMaximum", st.floats(-99, 99), st.floats(0.01, 9)),
    st.builds(lambda choices: {"enum": choices}, st.lists(st.integers() | st.text(), min_size=1)),
    st.sampled_from([{"type": "boolean"}, {}, {"type": "string", "pattern": r"^v\d+\.\d+$"}]),
)
SATISFIABLE = st.recursive(
    LEAVES,
    lambda inner: st.one_of(
        st.builds(
            lambda item, least: {"type": "array", "items": item, "minItems": least}, inner, st.integers(0, 3)
        ),
        st.builds(
            lambda rules: needing(**rules), st.dictionaries(st.sampled_from(["path", "url", "n"]), inner)
        ),
        st.builds(lambda rules: {"anyOf": rules}, st.lists(inner, min_size=1, max_size=2)),
    ),
    max_leaves=5,
)


@SEEDED
@given(SATISFIABLE)
def test_a_satisfiable_schema_is_satisfied_the_same_way_each_time(rule):
    schema = needing(q=rule)
    arguments = arguments_for(schema)
    Draft202012Validator(schema).validate(arguments)
    assert arguments == arguments_for(schema)


KEYWORDS = "type properties required items enum const minimum multipleOf minLength minItems allOf oneOf $ref if default".split()  # noqa: SIM905
JUNK = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-2, 10**9)
    | st.sampled_from(["q", "#", "array", "object", "number"]),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from([*KEYWORDS, "q"]), inner, max_size=4)
    ),
    max_leaves=12,
)


@SEEDED
@given(JUNK)
def test_junk_for_a_schema_gives_arguments_or_none(junk):
    assert isinstance(arguments_for(needing(q=junk)), dict | None)
    assert isinstance(arguments_for(junk), dict | None)
