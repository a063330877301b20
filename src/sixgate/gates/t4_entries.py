"""T4's judgement of the running host's entries and tools. Pure."""

from collections.abc import Sequence
from dataclasses import dataclass

from sixgate.gates.baseline import HEALTHY_STATES, Baseline, key_of
from sixgate.gates.causes import problem
from sixgate.gates.faults import explain_fault
from sixgate.gates.places import cite, of_row, of_stack
from sixgate.gates.record import Problem
from sixgate.host.dump import DumpedRow
from sixgate.host.events import Entry, Tool, Tools
from sixgate.host.profile import MODULES
from sixgate.plugin.package import Package

_DEAD = ("failed", "import-failed", "not-a-plugin")


@dataclass(frozen=True)
class Subject:
    """The plugin under test, as it can be told from the rest of the host."""

    packages: Sequence[Package]
    rows: Sequence[DumpedRow]
    baseline: Baseline
    has_company: bool = False

    def owns(self, entry: Entry) -> bool:
        return key_of(entry) not in self.baseline.states

    def own_tools(self, tools: Sequence[Tool], entries: Sequence[Entry]) -> list[Tool]:
        rows = [entry.id for entry in entries if self.owns(entry)]
        folders = [f"{MODULES}/{package.name}/" for package in self.packages]
        # A tool registered on an agent's context belongs to a host row, so the caller's file counts too.
        return [
            tool
            for tool in tools
            if tool.row in rows
            or any(folder in tool.stack for folder in folders)
            or (MODULES in tool.stack and tool.name not in self.baseline.tools)
        ]

    def judge_entries(self, entries: Sequence[Entry], *, final: bool) -> Problem | None:
        """Before the window ends, only what cannot mend by itself is a problem."""
        own = [entry for entry in entries if self.owns(entry)]
        theirs = [entry for entry in entries if self.baseline.states.get(key_of(entry)) in HEALTHY_STATES]
        suspects = [*own, *theirs]
        for entry in suspects:
            if found := self._dead(entry):
                return found
        could_provide = self.has_company or any(entry.state not in ("pending", "disabled") for entry in own)
        for entry in suspects:
            if entry.state not in HEALTHY_STATES and (
                final or (entry.state == "pending" and not could_provide)
            ):
                return self._unsettled(entry)
        enabled = {row.id for row in self.rows if row.state == "enabled"}
        stopped = next((entry for entry in own if entry.state == "disabled" and entry.id in enabled), None)
        return self._unsettled(stopped) if stopped else None

    def hidden_tool(self, tools: Tools, entries: Sequence[Entry]) -> Problem | None:
        visible = self.own_tools(tools.visible, entries)
        others = [tool.name for tool in tools.visible if tool not in visible]
        for tool in self.own_tools(tools.registered, entries):
            if tool.name in others:
                where = of_stack(self.packages, tool.stack)
                reason = f'The tool "{tool.name}"{cite(where)} is hidden by a built-in tool of that name.'
                return problem("duplicate-tool", reason, where)
        return None

    def _title(self, entry: Entry) -> str:
        return (
            f'Row "{key_of(entry)}"'
            if self.owns(entry)
            else f'With the plugin, the entry "{key_of(entry)}" ({entry.name})'
        )

    def _dead(self, entry: Entry) -> Problem | None:
        thrown = [child.error for child in entry.children if child.state == "failed" and child.error]
        if entry.state not in _DEAD and len(thrown) <= self.baseline.failed_callbacks.get(key_of(entry), 0):
            return None
        title, near = self._title(entry), of_row(self.packages, entry.id)
        if entry.state == "not-a-plugin":
            return problem(
                "not-a-plugin", f"{title} loads {entry.name}, which exports no `apply` function.", near
            )
        fault, how, cause = {
            "failed": (entry.error, "failed to start", "apply-threw"),
            "import-failed": (entry.error, "failed to import", "import-failed"),
        }.get(entry.state) or (
            thrown[0],
            "has a ctx.inject callback or nested plugin that threw",
            "callback-threw",
        )
        cause = cause if self.owns(entry) else "host-harmed"
        if not fault:
            return problem(cause, f"{title} {how}.", near)
        return explain_fault(fault, self.packages, f"{title} {how}", cause, near)

    def _unsettled(self, entry: Entry) -> Problem:
        title, near = self._title(entry), of_row(self.packages, entry.id)
        if entry.state == "pending":
            reason = f"{title} never starts: it waits for the service {', '.join(entry.missing)}."
            return problem(
                "service-missing" if self.owns(entry) else "host-harmed",
                reason + self._host_defect(entry),
                near,
            )
        if entry.name in ("", "null", "undefined"):
            fix = "Give the row a `name`: the package or the file to load."
            return problem("row-stopped", f"{title} has no `name`, so DSH disables it.", near, fix=fix)
        if entry.state in ("loading", "importing"):
            return problem("boot-hang", f"{title} never finishes {entry.state}.", near)
        return problem(
            "row-stopped" if self.owns(entry) else "host-harmed",
            f"{title} is {entry.state} after boot.",
            near,
        )

    def _host_defect(self, entry: Entry) -> str:
        missing = {service.lower() for service in entry.missing}
        broken = (key for key, state in self.baseline.states.items() if state not in HEALTHY_STATES)
        provider = next((key for key in broken if key.replace("-", "").lower() in missing), None)
        return (
            f' The entry "{provider}" fails on this build of DSH even without the plugin.' if provider else ""
        )
