"""Everything that needs the plugin running: T4, T5 and the turn."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from sixgate.gates.excuses import harmless_mismatches, reconsider
from sixgate.gates.job import Options
from sixgate.gates.record import Check
from sixgate.gates.sheet import Sheet
from sixgate.gates.syntax_errors import pinpoint
from sixgate.gates.t4_boot import WINDOW_S, Watch
from sixgate.gates.t4_entries import Subject
from sixgate.gates.t5_outcomes import judge_calls
from sixgate.gates.t5_tools import MAX_SETBACKS, Caller
from sixgate.gates.turn import take_turn
from sixgate.host.probe import boot
from sixgate.host.profile import Profile


@dataclass
class Live:
    profile: Profile
    subject: Subject
    options: Options
    sheet: Sheet
    caller: Caller = field(init=False)

    async def run(self, became_idle: Callable[[], Awaitable[object]]) -> bool:
        """Returns whether the boot was good."""
        sheet, packages, node = self.sheet, self.subject.packages, self.subject.baseline.node
        self.caller = Caller(self.subject, self.profile.machine.build.single_file)
        sheet.begin("T4")
        async with boot(self.profile) as host:
            watch = Watch(host, self.subject)
            found = await watch.start()
            await became_idle()
            found = found or await watch.window(0 if self.options.quick else WINDOW_S)
            if found:
                await host.stop()
                found = await pinpoint(found, self.profile, packages)
            if not sheet.end("T4", reconsider(found, packages, node), host.take_log()):
                return False
            sheet.warn(*harmless_mismatches(packages, node), *self._unknown_tools(watch))
            async with sheet.watcher.busy():
                sheet.begin("T5")
                await self.caller.plan(watch.tools, self.options.config)
                await self._carry_on(watch)
        for _ in range(MAX_SETBACKS + 1):
            if "turn" not in sheet.checks:
                await self._boot_again()
        self._end_t5("")
        if "turn" not in sheet.checks:
            sheet.end_check("turn", Check(passed=None, reason="DSH did not boot again after the tool calls."))
        return True

    async def _boot_again(self) -> None:
        """A tool took the host down. The other tools and the turn still get their chance."""
        async with self.sheet.watcher.busy(), boot(self.profile) as host:
            watch = Watch(host, self.subject)
            if not await watch.start():
                await self._carry_on(watch)

    async def _carry_on(self, watch: Watch) -> None:
        host, baseline = watch.host, self.subject.baseline
        await self.caller.call_on(host, has_agent=watch.has_agent)
        if host.gone and self.caller.waiting and self.caller.setbacks < MAX_SETBACKS:
            return
        self._end_t5(host.take_log())
        if not baseline.turn_works:
            why = (
                "does not work here even without the plugin"
                if baseline.has_agent
                else "needs an agent, and this DSH gives the probe none"
            )
            self.sheet.end_check("turn", Check(passed=None, reason=f"A scripted turn {why}."))
        elif not host.gone:
            self.sheet.begin("turn")
            check = await take_turn(host, self.subject.packages, baseline.tools)
            self.sheet.end_check("turn", check, host.take_log())

    def _end_t5(self, log: str) -> None:
        if "T5" not in self.sheet.stages:
            self.caller.give_up()
            found, tool = judge_calls(self.caller.findings)
            self.sheet.calls = self.caller.calls
            self.sheet.end(
                "T5", reconsider(found, self.subject.packages, self.subject.baseline.node), log, tool
            )

    def _unknown_tools(self, watch: Watch) -> list[str]:
        config, names = self.options.config, [tool.name for tool in watch.tools]
        named = [*config.arguments, *config.skip]
        return [
            f"The config names the tool {name}, which the plugin does not have."
            for name in named
            if name not in names
        ]
