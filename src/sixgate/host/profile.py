"""A clean `web` profile in a scratch folder, and the `dsh` commands that work on it."""

import json
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from sixgate.host.machine import DSH_HOME, HOME, SCRIPTS_MOUNT, Machine
from sixgate.sandbox.runner import Outcome
from sixgate.sandbox.walls import SCRATCH, Walls

INSTALL_S = 180
_COMMAND_S = 60
MODULES = f"{DSH_HOME}/profiles/web/node_modules"
PROJECT = f"{SCRATCH}/project"
_SETTINGS = "/opt/settings.yml"


@dataclass(frozen=True)
class Profile:
    machine: Machine
    folder: Path
    """Seen as /w. Once plugin code has run in it, nothing outside the sandbox reads or writes here."""
    shown: Mapping[str, Path] = field(default_factory=dict)

    def create(self) -> None:
        for path in HOME, PROJECT:
            self.outside(path).mkdir(parents=True)

    def copy_to(self, other: "Profile") -> None:
        shutil.copytree(self.folder, other.folder, symlinks=True)

    def with_settings(self, rows: Mapping[str, Any]) -> "Profile":
        if not rows:
            return self
        patch = self.folder.with_name("settings.yml")
        patch.write_text(json.dumps([{"id": row, "config": config} for row, config in rows.items()]))
        return replace(self, shown={**self.shown, _SETTINGS: patch})

    def outside(self, path: str) -> Path:
        return self.folder / Path(path).relative_to(SCRATCH)

    def walls(self, env: Mapping[str, str] | None = None, shown: Mapping[str, Path] | None = None) -> Walls:
        return self.machine.offline(self.folder, PROJECT, env or {}, {**self.shown, **(shown or {})})

    def web_command(self, patch: str) -> list[str]:
        patches = [*([_SETTINGS] if _SETTINGS in self.shown else []), f"{SCRIPTS_MOUNT}/{patch}"]
        options = [word for path in patches for word in ("--patch", path)]
        return [*self.machine.build.command, "--profile", "web", *options, "--no-open", "--port", "0"]

    async def add(self, arguments: Sequence[str]) -> Outcome:
        with self.machine.online(self.walls()) as walls:
            return await self.machine.sandbox.run(self._plugin("add", *arguments), walls, seconds=INSTALL_S)

    async def run_install_scripts(self) -> Outcome:
        command = self._plugin("rebuild", "--config.dangerously-allow-all-builds=true")
        return await self.machine.sandbox.run(command, self.walls(), seconds=INSTALL_S)

    async def waive_version(self, package: str, dsh_version: str) -> Outcome:
        return await self._ask(
            self._plugin("allow-version", package, "--dsh-version", dsh_version, "--accept-risk")
        )

    async def list_plugins(self) -> Outcome:
        return await self._ask(self._plugin("list", "--json"))

    async def dump_config(self) -> Outcome:
        return await self._ask([*self.machine.build.command, "--profile", "web", "--dump-config"])

    async def version(self) -> Outcome:
        return await self._ask([*self.machine.build.command, "--version"])

    def _plugin(self, *arguments: str) -> list[str]:
        return [*self.machine.build.command, "plugin", "--profile", "web", *arguments]

    async def _ask(self, command: Sequence[str]) -> Outcome:
        return await self.machine.sandbox.run(command, self.walls(), seconds=_COMMAND_S, capture=True)
