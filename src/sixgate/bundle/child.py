"""The Python process behind the bridge. It lives exactly as long as its input stays open.

Tool calls are judged on the reading thread, with no hand-over. Each part is imported when it is first used.
"""

import os
import sys
import threading
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, NoReturn

from msgspec import Raw

from sixgate.bundle.wire import Message, Wire

if TYPE_CHECKING:
    from sixgate.bundle.lane import Lane

# How long the advisor's thread may keep the interpreter while a tool call waits.
_SWITCH_INTERVAL_S = 0.0005


def serve(build: str) -> NoReturn:
    sys.setswitchinterval(_SWITCH_INTERVAL_S)
    wire = Wire()
    wire.send(hello=build)
    for message in wire:
        if message.method is None or message.method.startswith("advisor."):
            _advisor(wire).put(message)
        else:
            if message.method == "audit":
                # An audit is this process's only job, and must not outlive the host.
                threading.Thread(target=_leave_after, args=[wire], daemon=True).start()
            _answer(wire, message)
    os._exit(0)


def _answer(wire: Wire, request: Message) -> None:
    try:
        wire.answer(request, _METHODS[request.method](request.params))
    except Exception as error:  # noqa: BLE001 - the host turns it into a question, and the child lives on
        wire.refuse(request, error)


def _judge(params: Raw) -> object:
    from sixgate.bundle.sentinel import decide

    return decide(params)


def _prepare(_: Raw) -> None:
    from sixgate.bundle.sentinel import prepare

    prepare()


def _audit(params: Raw) -> object:
    from sixgate.bundle.audit_tool import audit

    return audit(params)


_METHODS: dict[str | None, Callable[[Raw], object]] = {
    "ping": lambda _: None,
    "sentinel.prepare": _prepare,
    "sentinel.judge": _judge,
    "audit": _audit,
}


@cache
def _advisor(wire: Wire) -> "Lane":
    from sixgate.bundle.lane import Lane

    return Lane(wire, "sixgate.bundle.advisor")


def _leave_after(wire: Wire) -> NoReturn:
    for _ in wire:
        pass
    os._exit(0)
