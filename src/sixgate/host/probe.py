"""A running DSH, seen through the probe."""

import itertools
import json
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any, TypeVar

import anyio
import anyio.lowlevel
import msgspec
from anyio.abc import UNIXSocketStream
from anyio.streams.buffered import BufferedByteReceiveStream

from sixgate.host import model
from sixgate.host.events import Activity, Crash, Exit, Fault, Ready, Reply, Request, read_event
from sixgate.host.profile import Profile
from sixgate.sandbox.process import Confined

T = TypeVar("T")
_LINE_BYTES = 16 << 20
_KEPT_ACTIVITIES = 200


class HostGoneError(Exception):
    """The host has ended, or no longer talks to us."""


class OrderError(Exception):
    """The host threw while it carried out an order."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault.message)
        self.fault = fault


class Host:
    def __init__(self, process: Confined, orders: UNIXSocketStream) -> None:
        self.process = process
        self.crash: Fault | None = None
        self.exit_stack = ""
        self.activities: list[Activity] = []
        self.model_requests = 0
        self.model: Callable[[model.Prompt], str | model.ToolUse] = lambda _prompt: "OK"
        self.gone = False
        self.node = ""
        """Its version, once the host is ready."""
        self._orders = orders
        self._sending = anyio.Lock()
        self._ids = itertools.count(1)
        self._replies: dict[int, Reply | None] = {}
        self._news = anyio.Event()

    async def ready(self) -> None:
        await self._until(lambda: bool(self.node))

    async def idle(self, seconds: float) -> None:
        """Sleep, but raise at once if the host goes."""
        with anyio.move_on_after(seconds):
            await self._until(lambda: False)

    async def ask(self, order: str, kind: type[T], **fields: Any) -> T:
        number = next(self._ids)
        self._replies[number] = None
        try:
            await self.tell(order, id=number, **fields)
            await self._until(lambda: self._replies[number] is not None)
        finally:
            reply = self._replies.pop(number)
        assert reply
        if reply.error:
            raise OrderError(reply.error)
        try:
            return msgspec.convert(reply.result, kind)
        except (msgspec.ValidationError, RecursionError) as error:
            raise OrderError(Fault(f"the probe's answer to {order!r} is malformed: {error}")) from error

    async def try_ask(self, order: str, kind: type[T], **fields: Any) -> T | None:
        """For orders that a plugin may well break, and without which the test goes on."""
        with suppress(OrderError):
            return await self.ask(order, kind, **fields)
        return None

    async def stop(self) -> None:
        self.gone = True
        await self.process.stop()
        await self.process.wait()

    def take_log(self) -> str:
        """What the host has printed since the last time."""
        return self.process.log.take()

    async def tell(self, order: str, **fields: Any) -> None:
        async with self._sending:
            with suppress(anyio.BrokenResourceError):
                await self._orders.send(json.dumps({"id": 0, "order": order, **fields}).encode() + b"\n")

    async def listen(self, events: UNIXSocketStream) -> None:
        lines = BufferedByteReceiveStream(events)
        with suppress(anyio.IncompleteRead, anyio.DelimiterNotFound, anyio.BrokenResourceError):
            for count in itertools.count():
                if line := await lines.receive_until(b"\n", _LINE_BYTES):
                    await self._hear(line)
                if count % 64 == 0:
                    # Buffered lines never yield, and a flood of them must not stall other tests.
                    await anyio.lowlevel.checkpoint()
        self.gone = True
        self._news.set()

    async def _hear(self, line: bytes) -> None:
        match event := read_event(line):
            case Ready(node):
                self.node = node
            case Crash(error):
                self.crash = self.crash or error
            case Exit(stack):
                self.exit_stack = stack
            case Activity() if len(self.activities) < _KEPT_ACTIVITIES:
                self.activities.append(event)
            case Request(number, body):
                self.model_requests += 1
                answer = model.stream_answer(self.model(model.read_prompt(body)), number)
                await self.tell("answer", request=number, body=answer)
            case Reply(number) if number in self._replies:
                self._replies[number] = event
        self._news.set()

    async def _until(self, done: Callable[[], bool]) -> None:
        while not done():
            if self.gone:
                raise HostGoneError
            if self._news.is_set():
                self._news = anyio.Event()
            await self._news.wait()


@asynccontextmanager
async def boot(profile: Profile) -> AsyncIterator[Host]:
    """Start the profile's web app offline, with the probe in it."""
    (events, their_events), (orders, their_orders) = socket.socketpair(), socket.socketpair()
    fds = their_events.fileno(), their_orders.fileno()
    walls = profile.walls(env={"SIXGATE_FDS": ",".join(map(str, fds)), **model.ENVIRONMENT})
    with their_events, their_orders:
        async with (
            await UNIXSocketStream.from_socket(events) as event_stream,
            await UNIXSocketStream.from_socket(orders) as order_stream,
            profile.machine.sandbox.start(profile.web_command("probe.yml"), walls, fds=fds) as process,
        ):
            their_events.close()
            their_orders.close()
            host = Host(process, order_stream)
            process.accompany(host.listen, event_stream)
            yield host
