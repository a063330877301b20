"""The recent messages of a session, redacted and bounded, as reviewers read them."""

import re
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice, starmap

import msgspec

from sixgate.advisor.host import Called, Returned, Said, Text
from sixgate.advisor.redaction import GAP, Redactor, credential_file_of, mentions_credentials
from sixgate.policy.secrets import is_secret_name

MESSAGE_BYTES = 4_000
UPDATE_BYTES = 48_000
_FIRST_REQUEST_BYTES = 2_000
_REQUEST_BYTES = 600
_LATER_REQUESTS = 12
_OPEN_CALLS = 256
# Other sources are the host's own boilerplate, or the advisor's notes.
_SPEAKERS = {
    "user": "user",
    "model": "agent",
    "agent-message": "another agent",
    "subagent-settled": "subagent",
    "goal": "goal",
    "schedule": "schedule",
}
# These return what an earlier call started.
_LATE_OUTPUT = re.compile(r"job_output|terminal_")


def quoted(text: str, limit: int) -> str:
    """At most `limit` bytes, with every line marked so that the text cannot pose as someone else."""
    data = ("> " + text.strip().replace("\n", "\n> ")).encode()
    if len(data) > limit:
        # The end stays too, since errors and conclusions come last.
        gap, tail = GAP.encode(), limit // 3
        data = data[: limit - tail - len(gap)] + gap + data[-tail:]
    return data.decode(errors="ignore")


def _readable(arguments: Text) -> Text:
    """JSON's escapes hide secrets from redaction, and cost tokens."""
    try:
        fields = msgspec.json.decode(arguments.head, type=dict[str, object])
    except (msgspec.DecodeError, RecursionError):
        return arguments
    return Text("\n".join(starmap(_argument, fields.items())))


def _argument(name: str, value: object) -> str:
    if isinstance(value, str) and re.search(r'[\s"]', value) and not is_secret_name(name):
        return f"{name}:\n{value}"
    return f"{name}: {msgspec.json.encode(value).decode()}"


@dataclass(frozen=True)
class _Call:
    name: str
    reads_credentials: bool


class Transcript:
    """Messages are numbered from 0. Only as many are kept as one update can hold."""

    def __init__(self, redactor: Redactor) -> None:
        self.length = 0
        self._redactor = redactor
        self._messages: deque[bytes] = deque()
        self._bytes = 0
        self._first_request = ""
        self._requests: deque[str] = deque(maxlen=_LATER_REQUESTS)
        self._calls: dict[str, _Call] = {}
        self._job_reads_credentials = False

    def recall(self, requests: Iterable[Text]) -> None:
        """Start the list of requests afresh, from those made while the advisor was not listening."""
        self._first_request = ""
        self._requests.clear()
        for request in requests:
            self._add_request(self._redactor.clean_cut(request))

    def add(self, event: Said | Called | Returned) -> None:
        match event:
            case Said() if event.source in _SPEAKERS:
                text = self._redactor.clean_cut(event.text)
                if event.source == "user":
                    self._add_request(text)
                if text.strip():
                    self.append(_SPEAKERS[event.source], text)
            case Called():
                self._add_call(event)
            case Returned():
                self._add_result(event)

    def append(self, speaker: str, text: str) -> None:
        message = f"{speaker}:\n{quoted(text, MESSAGE_BYTES)}".encode()
        self._messages.append(message)
        self._bytes += len(message)
        self.length += 1
        # Twice an update, so that a turn under way does not push out the one that awaits its review.
        while self._bytes > 2 * UPDATE_BYTES:
            self._bytes -= len(self._messages.popleft())

    def requests(self) -> str:
        return "\n\n".join(filter(None, [self._first_request, *self._requests]))

    def between(self, start: int, end: int, most_messages: int, most_bytes: int) -> str:
        """The newest messages in that range that fit."""
        newest_first = islice(reversed(self._messages), self.length - end, self.length - start)
        shown: list[str] = []
        for message in islice(newest_first, most_messages or None):
            most_bytes -= len(message) + 2
            if shown and most_bytes < 0:
                break
            shown.append(message.decode())
        if left_out := end - start - len(shown):
            shown.append(f"[{left_out} earlier messages left out]")
        return "\n\n".join(reversed(shown))

    def _add_request(self, text: str) -> None:
        if not self._first_request:
            self._first_request = quoted(text, _FIRST_REQUEST_BYTES)
        elif (request := quoted(text, _REQUEST_BYTES)) not in self._requests:
            self._requests.append(request)

    def _add_call(self, call: Called) -> None:
        name = re.sub(r"[^\w.-]", "_", call.name[:80])
        written = f"{call.text.head} {call.text.tail}"
        readable = _readable(call.text)
        reads = mentions_credentials(f"{written} {readable.head}")
        self._job_reads_credentials |= reads and ("run_in_background" in written or "terminal" in name)
        reads |= self._job_reads_credentials and bool(_LATE_OUTPUT.match(name))
        self._calls[call.call_id] = _Call(name, reads)
        if len(self._calls) > _OPEN_CALLS:
            del self._calls[next(iter(self._calls))]
        if path := credential_file_of(written):
            readable = Text(f"{path}\n{self._redactor.withhold(readable.head)}")
        self.append(f"agent, calling {name}", self._redactor.clean_cut(readable))

    def _add_result(self, result: Returned) -> None:
        # A result whose call is unknown may be anything.
        call = self._calls.pop(result.call_id, _Call("unknown", reads_credentials=True))
        if call.reads_credentials:
            text = self._redactor.withhold(f"{result.text.head}\n{result.text.tail}")
        else:
            text = self._redactor.clean_cut(result.text)
        self.append(f"tool {call.name}{', failed' if result.failed else ''}", text)
