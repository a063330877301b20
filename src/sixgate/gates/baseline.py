"""How the host is before the plugin is added: what the plugin's effect is measured against."""

import re

from msgspec import Struct

from sixgate.errors import TroubleError
from sixgate.gates.t1_install import key_line
from sixgate.gates.turn import take_turn
from sixgate.host.dump import DumpedRow, read_dump
from sixgate.host.events import Entry, Tools
from sixgate.host.probe import HostGoneError, OrderError, boot
from sixgate.host.profile import Profile
from sixgate.sandbox.process import StarvedError

READY_S = 30
HEALTHY_STATES = ("active", "disabled")


class Baseline(Struct, frozen=True):
    dsh_version: str
    node: str
    """The Node inside the host."""
    rows: list[DumpedRow]
    states: dict[str, str]
    """By `key_of` each entry."""
    failed_callbacks: dict[str, int]
    tools: list[str]
    has_agent: bool
    turn_works: bool


def key_of(entry: Entry) -> str:
    """A row without an id gets a random one at each boot."""
    return entry.name if re.fullmatch("[0-9a-f]{8}", entry.id) else entry.id


async def observe(profile: Profile, what: str) -> Baseline:
    version, dump = await profile.version(), await profile.dump_config()
    if not version.ok or not dump.ok:
        raise TroubleError(f"{what} does not start: {key_line(version.log + dump.log)}")
    async with boot(profile) as host:
        with host.process.within(READY_S) as deadline:
            try:
                await host.ready()
                has_agent = await host.ask("agent", bool)
                entries = await host.ask("entries", list[Entry])
                tools = await host.ask("tools", Tools)
                turn_works = has_agent and (await take_turn(host, [], set())).passed is True
                # Old hosts check their entries just after they are ready, and end if one is not active.
                await host.idle(0 if has_agent else 0.5)
                # Ending by itself, it writes its compiled code.
                await host.tell("quit")
                await host.process.wait()
            except (HostGoneError, OrderError) as error:
                await host.stop()
                said = str(error) or (host.crash.message if host.crash else key_line(host.process.log.text))
                raise TroubleError(f"{what} does not boot: {said}") from error
    if deadline.passed:
        raise StarvedError if deadline.starved else TroubleError(f"{what} was not ready within {READY_S} s.")
    return Baseline(
        dsh_version=version.stdout.strip(),
        node=host.node,
        rows=read_dump(dump.stdout),
        states={key_of(entry): entry.state for entry in entries},
        failed_callbacks={
            key_of(e): n for e in entries if (n := sum(c.state == "failed" for c in e.children))
        },
        tools=sorted(str(tool.name) for tool in tools.visible),
        has_agent=has_agent,
        turn_works=turn_works,
    )
