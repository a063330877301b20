"""Output kept within a bound."""

LOG_BYTES = 32 << 10


class BoundedLog:
    """Keeps the start and the end, which is where programs say what went wrong."""

    def __init__(self, limit: int = LOG_BYTES) -> None:
        self._half = limit // 2
        self._head = bytearray()
        self._tail = bytearray()
        self.overflowed = False

    def write(self, data: bytes) -> None:
        room = self._half - len(self._head)
        self._head += data[:room]
        self._tail += data[room:]
        self.overflowed |= len(self._tail) > self._half
        del self._tail[: -self._half]

    def take(self) -> str:
        """The text so far, after which the log starts anew."""
        text = self.text
        self._head, self._tail, self.overflowed = bytearray(), bytearray(), False
        return text

    @property
    def text(self) -> str:
        gap = b"\n[output dropped]\n" if self.overflowed else b""
        return (self._head + gap + self._tail).decode(errors="replace")
