"""One DSH build, ready to test plugins on."""

import hashlib
import io
import json
import tarfile
from dataclasses import dataclass, field, replace
from pathlib import Path

import anyio
import msgspec

from sixgate import __version__
from sixgate.errors import TroubleError
from sixgate.gates.baseline import Baseline, observe
from sixgate.gates.t1_install import key_line
from sixgate.host.builds import ensure_build, requested_version
from sixgate.host.cache import fill_once
from sixgate.host.machine import SCRIPTS, Machine, working_sandbox
from sixgate.host.profile import Profile
from sixgate.host.scratch import scratch_folder
from sixgate.host.toolchain import ensure_toolchain
from sixgate.plugin.packlist import Packlists


@dataclass(frozen=True)
class Rig:
    dsh_version: str
    dsh_build: str
    ready: tuple[Machine, Baseline] | None = None
    trouble: str = ""
    packlists: Packlists = field(default_factory=Packlists, compare=False)

    def require(self) -> tuple[Machine, Baseline]:
        if not self.ready:
            raise TroubleError(self.trouble)
        return self.ready


def prepare_rig(dsh: str) -> Rig:
    """Blocks while it downloads, so call it outside an event loop."""
    rig = Rig(requested_version(dsh) or "unknown", dsh)
    try:
        sandbox = working_sandbox()
        build, toolchain = ensure_build(dsh), ensure_toolchain()
        rig = replace(rig, dsh_build=build.label)
        facts = [
            __version__,
            build.label,
            toolchain.pnpm_version,
            *map(Path.read_text, sorted(SCRIPTS.iterdir())),
        ]
        name = f"empty-host-{hashlib.sha256(ascii(facts).encode()).hexdigest()[:16]}"

        def warm_up(folder: Path) -> None:
            anyio.run(_warm_up, Machine(sandbox, toolchain, build, folder / "warm", warming=True), folder)

        folder = fill_once(name, f"Booting the empty DSH {rig.dsh_version}", warm_up)
        baseline = msgspec.json.decode((folder / "baseline.json").read_bytes(), type=Baseline)
    except (TroubleError, OSError) as error:
        return replace(rig, trouble=str(error))
    return Rig(
        baseline.dsh_version, build.label, (Machine(sandbox, toolchain, build, folder / "warm"), baseline)
    )


async def _warm_up(machine: Machine, folder: Path) -> None:
    machine.warm.mkdir()
    async with scratch_folder() as scratch:
        profile = Profile(machine, scratch / "w", {"/in/empty.tgz": _empty_package(scratch)})
        profile.create()
        baseline = await observe(profile, f"The empty DSH ({machine.build.label})")
        # Also shows that installing works here, before a plugin could be blamed.
        for outcome in await profile.add(["/in/empty.tgz"]), await profile.list_plugins():
            if not outcome.ok:
                raise TroubleError(f"DSH cannot install even an empty package here: {key_line(outcome.log)}")
    (folder / "baseline.json").write_bytes(msgspec.json.encode(baseline))


def _empty_package(scratch: Path) -> Path:
    manifest = json.dumps({"name": "empty", "version": "1.0.0"}).encode()
    member = tarfile.TarInfo("package/package.json")
    member.size = len(manifest)
    with tarfile.open(scratch / "empty.tgz", "w:gz") as archive:
        archive.addfile(member, io.BytesIO(manifest))
    return scratch / "empty.tgz"
