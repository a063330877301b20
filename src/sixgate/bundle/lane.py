"""The advisor's side of the child: an asyncio loop on its own thread, so the sentinel never waits for it.

`sixgate.bundle.advisor.connect(host)` is called once, on that loop, at the first `advisor.*` message. It
returns handlers by their full method names. Each takes the decoded params. They start in the order in which
messages arrive; one that is `async` then runs beside the others.
"""

import asyncio
import importlib
import inspect
import itertools
import threading
from collections.abc import Callable, Mapping
from functools import cached_property, partial
from typing import Any

import msgspec

from sixgate.bundle.wire import Message, Wire

Handler = Callable[[Any], object]


class HostError(Exception):
    """A JavaScript handler threw, or there is none of that name."""


class Host:
    """The JavaScript handlers, as Python sees them."""

    def __init__(self, wire: Wire) -> None:
        self._wire = wire
        self._ids = itertools.count(1)
        self._waiting: dict[int | None, asyncio.Future[Message]] = {}

    async def call(self, method: str, params: object = None) -> Any:
        """Has no deadline of its own. Cancelling it aborts the handler's signal."""
        number = next(self._ids)
        self._waiting[number] = asyncio.get_running_loop().create_future()
        try:
            self._wire.send(id=number, method=method, params=params)
            answer = await self._waiting[number]
        except asyncio.CancelledError:
            self._wire.send(cancel=number)
            raise
        finally:
            del self._waiting[number]
        if answer.error is not None:
            raise HostError(answer.error)
        return msgspec.json.decode(answer.result)

    def notify(self, method: str, params: object = None) -> None:
        self._wire.send(method=method, params=params)

    def settle(self, answer: Message) -> None:
        if (waiter := self._waiting.get(answer.id)) and not waiter.done():
            waiter.set_result(answer)


class Lane:
    def __init__(self, wire: Wire, module: str) -> None:
        self._wire = wire
        self._module = module
        self._host = Host(wire)
        # The loop keeps only weak references to its tasks.
        self._tasks: set[asyncio.Task[None]] = set()
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()

    def put(self, message: Message) -> None:
        """Called from the reading thread, with a request or with the answer to one of ours."""
        self._loop.call_soon_threadsafe(self._start if message.method else self._host.settle, message)

    @cached_property
    def _handlers(self) -> Mapping[str | None, Handler]:
        return dict(importlib.import_module(self._module).connect(self._host))

    def _start(self, request: Message) -> None:
        task = self._loop.create_task(self._serve(request))
        self._tasks.add(task)
        task.add_done_callback(partial(self._finish, request))

    async def _serve(self, request: Message) -> None:
        result = self._handlers[request.method](msgspec.json.decode(request.params))
        self._wire.answer(request, await result if inspect.isawaitable(result) else result)

    def _finish(self, request: Message, task: asyncio.Task[None]) -> None:
        self._tasks.remove(task)
        if error := asyncio.CancelledError() if task.cancelled() else task.exception():
            self._wire.refuse(request, error)
