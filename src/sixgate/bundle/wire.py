"""The bridge's messages: one JSON object a line, in both directions.

A request has `id` and `method`, a notification only `method`, and an answer `id` with `result` or `error`.
Python opens with `hello`, and withdraws a request with `cancel`.
"""

import os
import sys
import threading
from collections.abc import Iterator

import msgspec

from sixgate.errors import TroubleError, UsageError
from sixgate.text import one_line

_NULL = msgspec.Raw(b"null")


class Message(msgspec.Struct):
    id: int | None = None
    method: str | None = None
    params: msgspec.Raw = _NULL
    result: msgspec.Raw = _NULL
    error: str | None = None


class Wire:
    """Takes over standard output, so that no stray `print` can break a message."""

    def __init__(self) -> None:
        self._input = os.fdopen(0, "rb", buffering=1 << 16)
        self._output = os.fdopen(os.dup(1), "wb")
        self._writing = threading.Lock()
        os.dup2(2, 1)

    def __iter__(self) -> Iterator[Message]:
        """Ends when the host does, even in the middle of a line."""
        decode = msgspec.json.Decoder(Message).decode
        return (decode(line) for line in self._input if line.endswith(b"\n"))

    def send(self, **fields: object) -> None:
        line = msgspec.json.encode(fields) + b"\n"
        with self._writing:
            self._output.write(line)
            self._output.flush()

    def answer(self, request: Message, result: object) -> None:
        if request.id is not None:
            self.send(id=request.id, result=result)

    def refuse(self, request: Message, error: BaseException) -> None:
        explained = isinstance(error, UsageError | TroubleError)
        text = one_line(str(error) if explained else f"{type(error).__name__}: {error}")
        if request.id is None:
            print(f"{request.method}: {text}", file=sys.stderr)
        else:
            self.send(id=request.id, error=text)
