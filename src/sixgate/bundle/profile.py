"""One profile of the user's own DSH, changed only through the user's own `dsh`."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from sixgate.bundle.home import dsh_home
from sixgate.bundle.pack import PACKAGE
from sixgate.errors import TroubleError, UsageError
from sixgate.host.toolchain import cached_toolchain
from sixgate.syntax import yaml
from sixgate.text import one_line

# DSH itself waits up to two minutes for a profile's lock.
_TIMEOUT_S = 300
# Nothing is downloaded and no script is run. Without `trust-lockfile`, pnpm 11 wants the registry's
# metadata for every plugin that the profile already has.
_PNPM_OPTIONS = (
    "--config.offline=true",
    "--config.trust-lockfile=true",
    "--config.ignore-scripts=true",
    "--config.update-notifier=false",
)


class _Layers(msgspec.Struct):
    bundles: list[str] = []


class _DshField(msgspec.Struct):
    profile: _Layers = msgspec.field(default_factory=_Layers)


class Manifest(msgspec.Struct):
    dependencies: dict[str, str] = {}
    dsh: _DshField = msgspec.field(default_factory=_DshField)


@dataclass(frozen=True)
class Composed:
    """A profile as DSH composes it from all its layers."""

    rows: list[dict[str, Any]]
    warnings: list[str]


@dataclass(frozen=True)
class Profile:
    name: str
    dsh: Path | None = None
    """The program. None means the one on PATH."""

    def __post_init__(self) -> None:
        if self.name in ("", ".", "..", "node_modules") or {"/", "\\"} & set(self.name):
            raise UsageError(f"{self.name!r} is not a profile's name. Give one such as web or headless.")

    @property
    def folder(self) -> Path:
        return dsh_home() / "profiles" / self.name

    @property
    def package(self) -> Path:
        """Where the bundle is, once installed."""
        return self.folder / "node_modules" / PACKAGE

    @property
    def exists(self) -> bool:
        return (self.folder / "package.json").exists()

    def manifest(self) -> Manifest:
        path = self.folder / "package.json"
        try:
            return msgspec.json.decode(path.read_bytes(), type=Manifest) if self.exists else Manifest()
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise UsageError(f"{path} must be JSON in UTF-8 without a BOM, as DSH needs: {error}") from error

    def compose(self) -> Composed:
        """No plugin's code runs for this."""
        dump = self._run("--profile", self.name, "--dump-config")
        if dump.returncode:
            raise UsageError(f"DSH cannot read profile {self.name}:\n{_complaint(dump.stderr)}")
        try:
            return Composed(list(_flattened(yaml.load(dump.stdout))), dump.stderr.splitlines())
        except yaml.YamlError as error:
            raise TroubleError(f"`dsh --dump-config` did not print a profile: {error}") from error

    def plugin(self, *arguments: str) -> None:
        done = self._run("plugin", "--profile", self.name, *arguments, *_PNPM_OPTIONS)
        if done.returncode:
            # pnpm complains on stdout, and dsh on stderr.
            complaint = _complaint(f"{done.stdout}\n{done.stderr}")
            raise TroubleError(f"`dsh plugin {arguments[0]}` failed in profile {self.name}:\n{complaint}")

    def dsh_version(self) -> str:
        """As `dsh` prints it; anything at all if the program is something else."""
        done = self._run("--version")
        return one_line(done.stdout or done.stderr, 200)

    def _program(self) -> str:
        if found := shutil.which(str(self.dsh.expanduser().absolute()) if self.dsh else "dsh"):
            return found
        if self.dsh:
            raise UsageError(f"--dsh {self.dsh} is not a program.")
        raise TroubleError(
            "dsh is not on PATH. Install DeepSeek Harness, or name its program with --dsh PATH."
        )

    def _run(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        # The PyPI build of DSH has no default home, and brings no pnpm.
        env = os.environ | {"DSH_HOME": str(dsh_home())}
        if not shutil.which("pnpm") and (toolchain := cached_toolchain()):
            # First, because our pnpm needs our Node.
            env["PATH"] = os.pathsep.join([str(toolchain.bin), *os.get_exec_path()])
        try:
            return subprocess.run(
                [self._program(), *arguments],
                env=env,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=_TIMEOUT_S,
            )
        except subprocess.TimeoutExpired as error:
            raise TroubleError(f"dsh did not finish within {_TIMEOUT_S} s. Try again.") from error


def _complaint(output: str) -> str:
    """Without blank lines and JavaScript's stack."""
    lines = (line for line in output.splitlines() if line.strip() and not line.startswith("    at "))
    return "\n".join(lines)[-1500:]


def _flattened(rows: object) -> Iterator[dict[str, Any]]:
    for row in rows if isinstance(rows, list) else ():
        if isinstance(row, dict):
            yield row
            if row.get("group"):
                yield from _flattened(row.get("config"))
