"""Everything that a sandboxed DSH needs, mounted in one way for every step."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import anyio

from sixgate.errors import TroubleError
from sixgate.host import builds
from sixgate.host.cache import cache_folder
from sixgate.host.registry import registry_access
from sixgate.host.scratch import scratch_folder, sweep_scratch
from sixgate.host.toolchain import FAST_START, Toolchain, ensure_bwrap
from sixgate.sandbox.runner import REMEDY, Sandbox
from sixgate.sandbox.walls import SCRATCH, Walls

SCRIPTS = Path(__file__).with_name("js")
SCRIPTS_MOUNT = "/opt/sixgate"
HOME = f"{SCRATCH}/home"
DSH_HOME = f"{HOME}/.dsh"
DOWNLOAD_MS = 45_000
"""The limit for one download, and the shortest of any before the boot."""
_NODE = "/opt/node"
_WRAPPERS = "/opt/wrappers"
_WARM = "/opt/warm"
_UNPACKED = f"{_WARM}/native"
_DOWNLOADS = "/opt/downloads"

ENVIRONMENT = {
    **FAST_START,
    "PATH": f"{_WRAPPERS}:{_NODE}/bin:/usr/bin:/bin",
    "HOME": HOME,
    "LANG": "C.UTF-8",
    "NO_COLOR": "1",
    "DSH_HOME": DSH_HOME,
    "DSH_TELEMETRY_DISABLED": "1",
    "NODE_COMPILE_CACHE": f"{_WARM}/compiled",
    "SIXGATE_UNPACKED": _UNPACKED,
    "npm_config_update_notifier": "false",
    "pnpm_config_update_notifier": "false",
    "pnpm_config_store_dir": f"{_DOWNLOADS}/store",
    "pnpm_config_cache_dir": f"{_DOWNLOADS}/metadata",
    # A hard link into the shared store would let a plugin write to it.
    "pnpm_config_package_import_method": "copy",
    "pnpm_config_fetch_retries": "1",
    "pnpm_config_fetch_retry_mintimeout": "1000",
    "pnpm_config_fetch_timeout": str(DOWNLOAD_MS),
}


def working_sandbox() -> Sandbox:
    """Raises `TroubleError` with the remedy. Blocks, so call it outside an event loop."""
    if sys.platform != "linux":
        raise TroubleError(f"The sandbox runs on Linux only. {REMEDY}")
    sweep_scratch()
    sandbox = Sandbox(ensure_bwrap())

    async def check() -> None:
        async with scratch_folder() as scratch:
            (scratch / "w").mkdir()
            await sandbox.check(scratch / "w")

    anyio.run(check)
    return sandbox


@dataclass(frozen=True)
class Machine:
    sandbox: Sandbox
    toolchain: Toolchain
    build: builds.Build
    warm: Path
    """Compiled code and unpacked addons, which the empty host wrote before any plugin ran."""
    warming: bool = False
    """True only while the empty host writes them."""

    def offline(self, scratch: Path, cwd: str, env: Mapping[str, str], shown: Mapping[str, Path]) -> Walls:
        """For steps that may run plugin code. pnpm gets an empty store of its own."""
        programs = {
            _NODE: self.toolchain.prefix,
            builds.MOUNT: self.build.root,
            SCRIPTS_MOUNT: SCRIPTS,
            _WRAPPERS: SCRIPTS.with_name("bin"),
        }
        store = scratch.with_name(f"{scratch.name}-store")
        store.mkdir(exist_ok=True)
        readable, writable = {**programs, **self._inner_sandbox(), **shown}, {_DOWNLOADS: store}
        variables = ENVIRONMENT | dict(env)
        if self.warming:
            writable[_WARM] = self.warm
            # Otherwise DSH unpacks in its home: a plugin may need an addon that the empty host never loaded.
            variables["PKG_NATIVE_CACHE_PATH"] = _UNPACKED
        else:
            readable[_WARM] = self.warm
        return Walls(scratch, cwd, variables, readable, writable)

    def _inner_sandbox(self) -> dict[str, Path]:
        """Without it, every tool that uses DSH's shell would fail."""
        bwrap = self.sandbox.bwrap.resolve()
        # conda-forge's build finds this library beside itself.
        libraries = {
            f"/opt/bwrap/lib/{file.name}": file for file in bwrap.parent.parent.glob("lib/libcap.so.*")
        }
        return {"/opt/bwrap/bin/bwrap": bwrap, **libraries}

    @contextmanager
    def online(self, walls: Walls) -> Iterator[Walls]:
        """For steps that run no plugin code: the network, the user's credentials and the shared store."""
        downloads = cache_folder() / "downloads"
        downloads.mkdir(exist_ok=True)
        with registry_access(walls.scratch.parent) as (env, files):
            yield replace(
                walls,
                env={**walls.env, **env},
                readable={**walls.readable, **files},
                writable={**walls.writable, _DOWNLOADS: downloads},
                network=True,
            )
