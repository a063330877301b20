"""T4: boot, and watch the host for the standard's window."""

import re
import signal
from dataclasses import dataclass, field

import anyio

from sixgate.gates.baseline import HEALTHY_STATES, READY_S
from sixgate.gates.causes import problem
from sixgate.gates.faults import explain_fault
from sixgate.gates.places import cite, of_stack
from sixgate.gates.record import Problem
from sixgate.gates.t1_install import key_line
from sixgate.gates.t4_entries import Subject
from sixgate.gates.version_gate import refusal_in
from sixgate.host.events import Entry, Fault, Tool, Tools
from sixgate.host.probe import Host, HostGoneError, OrderError
from sixgate.sandbox.process import StarvedError

WINDOW_S = 12
RESPOND_S = 10
_POLL_S = 2
_LAST_WORDS_S = 3
# One entry in the report that the host prints when it gives up on starting.
_FAILED_ENTRY = re.compile(r"^  (\S+).*\n    Package: .*\n((?:    .*\n?)+)", re.MULTILINE)
_FATAL_ON_OLD_HOSTS = {
    "failed to import loader entry": "import-failed",
    "failed to apply loader entry": "apply-threw",
}


@dataclass
class Watch:
    host: Host
    subject: Subject
    ready_at: float = 0
    has_agent: bool = False
    tools: list[Tool] = field(default_factory=list)
    """The plugin's, as they are at the window's end."""

    async def start(self) -> Problem | None:
        """Until the host is ready and has an agent, as it has once a person opens a session."""
        host = self.host
        try:
            with host.process.within(READY_S) as deadline:
                await host.ready()
            if deadline.starved:
                raise StarvedError
            if deadline.passed:
                return await self._hang()
            self.ready_at = anyio.current_time()
            with host.process.within(RESPOND_S):
                self.has_agent = await host.try_ask("agent", bool) or False
            return await self._look(final=False)
        except HostGoneError:
            return await explain_end(host, self.subject, "while it started")

    async def window(self, seconds: float) -> Problem | None:
        try:
            while (left := self.ready_at + seconds - anyio.current_time()) > 0:
                await self.host.idle(min(left, _POLL_S))
                if left > _POLL_S and (found := await self._look(final=False)):
                    return found
            return await self._look(final=True)
        except HostGoneError:
            return await explain_end(self.host, self.subject, "after it had started")

    async def _look(self, *, final: bool) -> Problem | None:
        with self.host.process.within(RESPOND_S) as deadline:
            try:
                entries = await self.host.ask("entries", list[Entry])
                found = self.subject.judge_entries(entries, final=final)
                if found and found.cause == "row-stopped":
                    return refusal_in(self.host.process.log.text, self.subject.packages) or found
                if found or not final:
                    return found
                tools = await self.host.ask("tools", Tools)
            except OrderError as error:
                return explain_fault(
                    error.fault, self.subject.packages, "DSH cannot list its entries and tools", "host-harmed"
                )
            self.tools = self.subject.own_tools(tools.visible, entries)
            return self.subject.hidden_tool(tools, entries)
        if deadline.starved:
            raise StarvedError
        return problem(
            "host-blocked", f"DSH stopped responding for {RESPOND_S} s: its event loop is blocked."
        )

    async def _hang(self) -> Problem:
        with self.host.process.within(_LAST_WORDS_S):
            entries = await self.host.try_ask("entries", list[Entry]) or []
            stuck = [entry for entry in entries if self.subject.owns(entry) and entry.state != "pending"]
            if found := self.subject.judge_entries(stuck, final=True):
                return problem(
                    found.cause, f"DSH was not ready within {READY_S} s. {found.reason}", found.location
                )
        return problem(
            "boot-hang", f"DSH was not ready within {READY_S} s with the plugin, and does not respond."
        )


async def explain_end(host: Host, subject: Subject, when: str) -> Problem:
    """Why the host is gone."""
    process, packages = host.process, subject.packages
    with process.within(_LAST_WORDS_S) as deadline:
        status = await process.wait()
    if process.breach:
        return problem("over-limit", f"The sandbox stopped DSH {when}, for using {process.breach}.")
    if host.crash:
        cause = next(
            (cause for words, cause in _FATAL_ON_OLD_HOSTS.items() if words in host.crash.message),
            "host-crashed",
        )
        return explain_fault(host.crash, packages, f"DSH crashed {when}", cause)
    if deadline.passed:
        return problem("host-blocked", f"DSH stopped answering the probe {when}.")
    if not host.exit_stack:
        process.rule_out_our_fault(status)
    if where := of_stack(packages, host.exit_stack):
        return problem(
            "host-exited", f"The plugin called process.exit({status}){cite(where)}, ending DSH {when}.", where
        )
    for entry, said in _FAILED_ENTRY.findall(process.log.text):
        if subject.baseline.states.get(entry, "active") in HEALTHY_STATES:
            message = re.sub(r"(?m)^\s+at .*\n?", "", said).strip()
            return explain_fault(
                Fault(message, stack=said),
                packages,
                f'DSH does not start, because "{entry}" fails',
                "host-harmed",
            )
    if waiting := re.search(r"Plugins waiting for services.*\n.*\n((?:  .*\n)+)", process.log.text):
        return problem("host-harmed", f"DSH does not start. These entries wait for services: {waiting[1]}")
    how = f"signal {signal.Signals(status - 128).name}" if 128 < status <= 128 + 31 else f"status {status}"
    fatal = re.search(r"FATAL ERROR.*", process.log.text)
    said = fatal[0] if fatal else key_line(process.log.text) if status == 1 else ""
    return problem(
        "host-exited" if status != 1 and not fatal else "host-crashed", f"DSH ended with {how} {when}. {said}"
    )
