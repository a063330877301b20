"""The probe shares a process with the plugin, which can write anything to it."""

import json

from hypothesis import given, settings
from hypothesis import strategies as st

from sixgate.host.events import Crash, Event, read_event
from sixgate.host.model import read_prompt

KEYS = [
    "id",
    "error",
    "result",
    "message",
    "cause",
    "stack",
    "node",
    "call",
    "body",
    "path",
    "tools",
    "messages",
    "content",
]
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=4),
    max_leaves=12,
)
SEEDED = settings(derandomize=True, max_examples=300, deadline=None, database=None)


@SEEDED
@given(
    st.sampled_from(["ready", "crash", "exit", "activity", "request", "reply", "x"]),
    st.dictionaries(st.sampled_from(KEYS), JSON),
    st.binary(max_size=3),
)
def test_any_line_is_an_event_or_nothing(kind, fields, junk):
    line = json.dumps({"event": kind, **fields}).encode()
    for variant in line, line[:9] + junk + line[9:], line[:-2]:
        assert isinstance(read_event(variant), Event | None)
    assert all(isinstance(error, str | None) for error in read_prompt(line.decode()).tool_errors)


def test_a_bottomless_chain_of_causes_does_no_harm():
    def crash(depth):
        return read_event(
            b'{"event": "crash", "error": ' + b'{"cause": ' * depth + b"{}" + b"}" * (depth + 1)
        )

    assert crash(100_000) is None
    assert isinstance(crash(600), Crash)
    assert len(crash(600).error.chain) < 20
