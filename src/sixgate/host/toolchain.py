"""Node 24, pnpm 11 and bubblewrap, fetched into the cache without root."""

import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

import anyio
import msgspec

from sixgate.errors import TroubleError
from sixgate.host.cache import cache_folder, cached, fill_once
from sixgate.host.tool import ToolRun, run_tool

_NODE_ITEM = "node-24-pnpm-11"
_BWRAP_ITEM = "bubblewrap"
# Node starts about a tenth faster when glibc grows its heap in huge pages. Other systems ignore this.
FAST_START = {
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=4194304:glibc.malloc.arena_max=1"
}
_WINDOWS = sys.platform == "win32"


class _Versioned(msgspec.Struct):
    version: str


@dataclass(frozen=True)
class Toolchain:
    prefix: Path

    @property
    def bin(self) -> Path:
        """Holds `node`, `npm` and `pnpm`."""
        return self.prefix if _WINDOWS else self.prefix / "bin"

    @property
    def node_version(self) -> str:
        return _version_in(next((self.prefix / "conda-meta").glob("nodejs-*.json")))

    @property
    def pnpm_version(self) -> str:
        return _version_in(self._modules / "pnpm" / "package.json")

    async def npm(self, *arguments: str | Path, cwd: Path) -> ToolRun:
        quiet = ["--ignore-scripts", "--no-update-notifier", "--logs-max=0", "--loglevel=error"]
        return await self._node("npm/bin/npm-cli.js", *quiet, *arguments, cwd=cwd)

    async def pnpm(self, *arguments: str | Path, cwd: Path) -> ToolRun:
        return await self._node("pnpm/bin/pnpm.mjs", *arguments, cwd=cwd)

    @property
    def _modules(self) -> Path:
        return self.prefix / ("node_modules" if _WINDOWS else "lib/node_modules")

    async def _node(self, script: str, *arguments: str | Path, cwd: Path) -> ToolRun:
        env = {
            "PATH": f"{self.bin}{os.pathsep}{os.environ.get('PATH', '')}",
            "NODE_COMPILE_CACHE": str(cache_folder() / "npm-compiled"),
            **FAST_START,
        }
        return await run_tool(
            self.bin / "node",
            "--min-semi-space-size=64",
            self._modules / script,
            *arguments,
            cwd=cwd,
            env=env,
        )


def _version_in(manifest: Path) -> str:
    return msgspec.json.decode(manifest.read_bytes(), type=_Versioned).version


def cached_toolchain() -> Toolchain | None:
    return Toolchain(prefix) if (prefix := cached(_NODE_ITEM)) else None


def ensure_toolchain() -> Toolchain:
    """Blocks while it downloads, so call it outside an event loop."""
    return Toolchain(fill_once(_NODE_ITEM, "Fetching Node 24 and pnpm 11", lambda at: anyio.run(_fill, at)))


def find_bwrap() -> Path | None:
    if system := shutil.which("bwrap"):
        return Path(system)
    return prefix / "bin" / "bwrap" if (prefix := cached(_BWRAP_ITEM)) else None


def ensure_bwrap() -> Path:
    def fill(prefix: Path) -> None:
        anyio.run(conda_install, "bubblewrap", prefix)

    return find_bwrap() or fill_once(_BWRAP_ITEM, "Fetching bubblewrap", fill) / "bin" / "bwrap"


async def _fill(prefix: Path) -> None:
    await conda_install("nodejs 24.*", prefix)
    run = await Toolchain(prefix).npm("install", "--global", "--prefix", prefix, "pnpm@11", cwd=prefix)
    if not run.ok:
        raise TroubleError(f"Could not fetch pnpm 11. Check npm's registry setting.\n{run.complaint}")


async def conda_install(package: str, prefix: Path) -> None:
    import rattler
    from rattler import exceptions

    channel = os.environ.get("SIXGATE_CONDA_CHANNEL") or "conda-forge"
    downloads = prefix / "downloads"
    try:
        gateway = rattler.Gateway(cache_dir=downloads)
        virtual = rattler.VirtualPackage.detect()
        records = await rattler.solve([channel], [package], gateway=gateway, virtual_packages=virtual)
        await rattler.install(records, prefix, cache_dir=downloads, show_progress=False)
    except (
        exceptions.GatewayError,
        exceptions.SolverError,
        exceptions.InstallerError,
        exceptions.InvalidChannelError,
    ) as error:
        raise TroubleError(
            f"Could not fetch {package} from the conda channel: {error}\n"
            "Check the network, or set SIXGATE_CONDA_CHANNEL to a mirror of conda-forge."
        ) from error
    shutil.rmtree(downloads)
