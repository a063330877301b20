"""All the sessions of one host, under one set of settings."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec

from sixgate.advisor.host import Host
from sixgate.advisor.session import Session, Shared
from sixgate.advisor.settings import Hindrance, read_settings


class Whereabouts(msgspec.Struct, frozen=True):
    """The host keeps the switch, so that it outlives this process and never reaches the disk."""

    id: str
    cwd: str
    parent: str | None = None
    switch: bool | None = None


class Sessions:
    def __init__(self, host: Host, home: Path, environment: Mapping[str, str]) -> None:
        self._shared = Shared(host, home, environment, *read_settings({}))
        self._open: dict[str, Session] = {}

    def configure(self, config: Mapping[str, Any]) -> None:
        shared, old = self._shared, self._shared.settings
        shared.settings, shared.fault = read_settings(config)
        is_rerouted = (old.provider, old.model) != (shared.settings.provider, shared.settings.model)
        for session in self._open.values():
            is_left_out = session.parent and not shared.settings.subagents
            if is_rerouted or is_left_out or shared.fault or not session.is_on:
                session.abandon("the settings changed")
                for reviewer in session.reviewers.values():
                    reviewer.forgive()

    def at(self, where: Whereabouts) -> Session:
        if where.id not in self._open:
            self._open[where.id] = Session(self._shared, where.id, Path(where.cwd), where.parent)
            self._open[where.id].switch = where.switch
        session = self._open[where.id]
        session.cwd = Path(where.cwd)
        return session

    def turn_off(self, session: Session) -> None:
        session.switch = False
        session.abandon("the advisor was turned off")
        for child in self._open.values():
            if child.parent == session.name:
                self.turn_off(child)

    async def close(self, name: str) -> None:
        if session := self._open.get(name):
            await session.close()
            self._open.pop(name, None)

    def hindrance(self) -> Hindrance | None:
        """The settings' fault, or else the trouble of the newest session that has any."""
        troubles = (
            trouble
            for session in reversed(self._open.values())
            if session.is_on
            for trouble in (session.hindrance(), *(r.trouble for r in session.reviewers.values()))
        )
        return self._shared.fault or next(filter(None, troubles), None)
