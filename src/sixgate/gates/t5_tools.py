"""T5: call each of the plugin's tools through the host's pipeline."""

from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import anyio

from sixgate.gates import samples
from sixgate.gates.causes import problem
from sixgate.gates.config import Config
from sixgate.gates.invention import invent_arguments
from sixgate.gates.record import Call, Problem
from sixgate.gates.t4_boot import WINDOW_S, explain_end
from sixgate.gates.t4_entries import Subject
from sixgate.gates.t5_outcomes import CALL_S, Attempt, as_call, judge_call
from sixgate.host.events import CallResult, Tool
from sixgate.host.probe import Host, HostGoneError, OrderError
from sixgate.text import one_line

MAX_TOOLS = 500
MAX_SETBACKS = 6
"""Timeouts and ends of the host, after which the remaining tools are not called."""
_SAME_DURATION_S = 0.15
_RECOVER_S = 2


@dataclass
class Caller:
    """Works through the tools, over several boots if one of them takes the host down."""

    subject: Subject
    single_file: bool
    waiting: deque[tuple[Tool, Any]] = field(default_factory=deque)
    findings: list[tuple[str, Problem | None]] = field(default_factory=list)
    calls: list[Call] = field(default_factory=list)
    setbacks: int = 0

    async def plan(self, tools: Sequence[Tool], config: Config) -> None:
        wanted = [tool for tool in tools if tool.name not in config.skip]
        if tools and not wanted:
            self.findings.append((str(tools[0].name), problem("not-called", "The config skips every tool.")))
        if len(wanted) > MAX_TOOLS:
            self._record(
                wanted[MAX_TOOLS],
                None,
                0,
                problem("not-called", f"Only the first {MAX_TOOLS} tools are called."),
            )
        wanted = wanted[:MAX_TOOLS]
        for tool, invented in zip(wanted, await invent_arguments(wanted) if wanted else [], strict=True):
            arguments = config.arguments.get(str(tool.name), invented)
            if arguments is None:
                self._record(
                    tool,
                    None,
                    0,
                    problem(
                        "needs-arguments", f"We found no arguments that the schema of {tool.name} accepts."
                    ),
                )
            else:
                self.waiting.append((tool, arguments))

    async def call_on(self, host: Host, *, has_agent: bool) -> None:
        """Returns when none is waiting, or when this host can take no more."""
        with host.process.within(CALL_S), suppress(HostGoneError):
            await host.try_ask("openTurn", type(None))
        while self.waiting and not host.gone and self.setbacks < MAX_SETBACKS:
            tool, arguments = self.waiting[0]
            if not await _offers(host, tool):
                if not host.gone:
                    self.waiting.popleft()
                    self._record(
                        tool,
                        arguments,
                        0,
                        problem("not-called", f"{tool.name} was withdrawn before its call."),
                    )
                continue
            self.waiting.popleft()
            attempt = await self._settled_attempt(host, tool, arguments)
            found = judge_call(
                replace(attempt, had_agent=has_agent), self.subject.packages, single_file=self.single_file
            )
            self._record(tool, attempt.arguments, attempt.seconds, found)
            if not attempt.result:
                self.setbacks += 1
                await _recover(host)

    def give_up(self) -> None:
        for tool, arguments in self.waiting:
            self._record(
                tool,
                arguments,
                0,
                problem("not-called", f"{tool.name} was not called, after too many hangs or crashes."),
            )
        self.waiting.clear()

    def _record(self, tool: Tool, arguments: Any, seconds: float, found: Problem | None) -> None:
        name = one_line(str(tool.name), 200)
        self.findings.append((name, found))
        self.calls.append(as_call(name, arguments, seconds, found))

    async def _settled_attempt(self, host: Host, tool: Tool, arguments: Any) -> Attempt:
        """One call; a second only where the first shows our guess or our machine, not the tool."""
        first = await self._attempt(host, tool, arguments)
        if first.result and first.result.seconds > CALL_S:
            # It answered only thanks to the time allowed for other load. Work that waits for the CPU takes
            # a different time on each run; a tool that watches the clock does not.
            second = await self._attempt(host, tool, arguments)
            if second.result and second.result.seconds > CALL_S:
                by_the_clock = abs(second.result.seconds - first.result.seconds) < _SAME_DURATION_S
                return replace(second, result=None, starved=not by_the_clock)
            return second
        said = first.result.error.message if first.result and first.result.error else ""
        if (swapped := samples.other_kind_of_path(arguments, said)) != arguments:
            return await self._attempt(host, tool, swapped)
        return first

    async def _attempt(self, host: Host, tool: Tool, arguments: Any) -> Attempt:
        call = f"call-{len(self.calls)}-{len(host.activities)}"
        host.activities.clear()
        unreached, asked = host.process.meter.failed_contacts(), host.model_requests
        began, result, ended = anyio.current_time(), None, None
        try:
            with host.process.within(CALL_S) as deadline:
                # Laid out anew each time, since an earlier tool may have changed or deleted them.
                await host.try_ask("write", type(None), files=samples.ENCODED_FILES)
                result = await host.ask("call", CallResult, call=call, name=tool.name, args=arguments)
        except OrderError as error:
            result = CallResult(error.fault)
        except HostGoneError:
            ended = await explain_end(host, self.subject, "during the call")
        activities = [activity for activity in host.activities if activity.call == call]
        return Attempt(
            tool,
            arguments,
            anyio.current_time() - began,
            result,
            ended,
            # Both, so that neither a background poller nor a harmless child process excuses a failure.
            tried_network=bool(activities) and host.process.meter.failed_contacts() > unreached,
            asked_model=bool(activities) and host.model_requests > asked,
            activities=activities,
            starved=deadline.starved,
        )


async def _offers(host: Host, tool: Tool) -> bool:
    """After a new boot, a tool that is registered late needs its time again."""
    with host.process.within(WINDOW_S):
        try:
            while not await host.ask("has", bool, name=tool.name):
                await host.idle(0.1)
        except (HostGoneError, OrderError):
            return False
        return True
    return False


async def _recover(host: Host) -> None:
    with host.process.within(_RECOVER_S) as deadline:
        try:
            await host.ask("abort", type(None))
        except (HostGoneError, OrderError):
            return
    if deadline.passed:
        await host.stop()
