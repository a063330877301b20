"""The gates in their order."""

import importlib
import os
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import anyio
import anyio.to_thread

from sixgate.errors import TroubleError, UsageError
from sixgate.gates import t0_static, t1_install, t2_listed, t3_mounted
from sixgate.gates.browser import check_browser
from sixgate.gates.build import build
from sixgate.gates.causes import problem
from sixgate.gates.company import already_broken, install_first
from sixgate.gates.excuses import reconsider
from sixgate.gates.job import Job
from sixgate.gates.live import Live
from sixgate.gates.rig import Rig
from sixgate.gates.sheet import Sheet
from sixgate.gates.t4_entries import Subject
from sixgate.host.profile import Profile
from sixgate.plugin.fetch import NotPublishedError
from sixgate.plugin.pack import Packer, packable_manifest
from sixgate.plugin.package import Package, get_package
from sixgate.plugin.spec import Folder, parse_spec
from sixgate.sandbox.runner import Outcome


@dataclass(frozen=True)
class Trial:
    job: Job
    rig: Rig
    sheet: Sheet
    scratch: Path

    async def package(self, spec: str) -> Package:
        folder = self.scratch / f"package-{os.urandom(4).hex()}"
        builder = partial(build, self.rig.require()[0], folder / "build") if self.job.options.build else None
        return await get_package(
            self.job.parcels.get(spec) or parse_spec(spec),
            folder,
            Packer(self.rig.packlists, self.job.results),
            builder,
        )

    async def run(self) -> None:
        job, sheet = self.job, self.sheet
        async with AsyncExitStack() as busy:
            busy.enter_context(self.rig.packlists.expecting(self._folders()))
            await busy.enter_async_context(sheet.watcher.busy())
            sheet.begin("T0")
            try:
                sheet.packages += [await self.package(spec) for spec in job.specs]
            except NotPublishedError as error:
                sheet.end("T0", problem("not-called", "There is no package to read."))
                sheet.end("T1", problem("not-published", str(error)))
                return
            others = [await self.package(spec) for spec in job.options.others]
            packages = [*sheet.packages, *others]
            if len({package.name for package in packages}) < len(packages):
                raise UsageError("Two of the plugins have one name, and a profile can hold only one of them.")
            sheet.fingerprint = job.fingerprint(self.rig.dsh_build, [package.digest for package in packages])
            if sheet.fingerprint != job.known_fingerprint and self._static():
                await self._on_the_host(others, busy.aclose)

    def _folders(self) -> list[Path]:
        specs = [parse_spec(spec) for spec in self.job.specs if spec not in self.job.parcels]
        folders = [spec.path for spec in specs if isinstance(spec, Folder)]
        return [] if self.job.options.build else list(filter(packable_manifest, folders))

    def _static(self) -> bool:
        """T0. Returns whether the later gates can run."""
        packages = self.sheet.packages
        if unreadable := next(filter(None, map(t0_static.unreadable, packages)), None):
            return self.sheet.end("T0", unreadable)
        problems = [found for package in packages for found in t0_static.problems(package)]
        self.sheet.warn(*(f"Also fails T0: {found.reason}" for found in problems[1:]))
        self.sheet.warn(*(warning for package in packages for warning in t0_static.warnings(package)))
        self.sheet.end("T0", problems[0] if problems else None)
        return True

    async def _on_the_host(self, others: list[Package], became_idle: Callable[[], Awaitable[object]]) -> None:
        machine, baseline = self.rig.require()
        sheet, options, packages = self.sheet, self.job.options, self.sheet.packages
        shown = {
            inside: outside for package in [*others, *packages] for inside, outside in package.mounts.items()
        }
        profile = Profile(
            machine, self.scratch / "w", shown | {str(folder): folder for folder in options.show}
        )
        profile.create()
        without_plugin = Profile(machine, self.scratch / "without", profile.shown)
        sheet.begin("T1")
        if others:
            try:
                empty, baseline = (
                    baseline,
                    await install_first(others, profile, without_plugin, options, baseline),
                )
            except TroubleError as error:
                sheet.end("T1", problem("other-plugin-failed", str(error)))
                return
            sheet.warn(*already_broken(empty, baseline))
        found, log = await t1_install.install(profile, packages, options, baseline.dsh_version)
        if not found and options.allow_scripts:
            found, script_log = await t1_install.run_scripts(profile)
            log += script_log
        if not sheet.end("T1", reconsider(found, packages, baseline.node), log):
            return

        sheet.begin("T2")
        sheet.begin("T3")
        listing, dump = await _list_and_dump(profile)
        if not sheet.end("T2", *t2_listed.judge(listing, packages)):
            return
        mount = t3_mounted.judge(dump, packages, baseline.rows)
        unknown = sorted(set(options.config.rows) - {row.id for row in [*baseline.rows, *mount.added]})
        sheet.warn(
            *mount.warnings, *(f"The config names the row {row}, which is not there." for row in unknown)
        )
        if not sheet.end("T3", mount.problem, mount.log):
            return

        profile = profile.with_settings(options.config.rows)
        subject = Subject(packages, mount.added, baseline, has_company=bool(others))
        if await Live(profile, subject, options, sheet).run(became_idle):
            await check_browser(profile, without_plugin, options.browser, sheet)


async def _list_and_dump(profile: Profile) -> tuple[Outcome, Outcome]:
    """Side by side, since listing takes four times as long."""
    listings: list[Outcome] = []

    async def list_plugins() -> None:
        listings.append(await profile.list_plugins())

    try:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(list_plugins)
            dump = await profile.dump_config()
            # T5 needs this slow import, and now we are only waiting.
            importlib.import_module("sixgate.gates.arguments")
    except ExceptionGroup as group:
        raise group.exceptions[0] from None
    return listings[0], dump
