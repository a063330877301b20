"""What to test, and how. A job is plain data, so it can travel to another machine."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from sixgate import __version__
from sixgate.gates.config import Config
from sixgate.host.builds import DEFAULT_DSH
from sixgate.plugin.package import Parcel
from sixgate.plugin.spec import canonical


@dataclass(frozen=True)
class Options:
    others: tuple[str, ...] = ()
    """Specs of plugins to install first."""
    quick: bool = False
    browser: bool | None = None
    """None runs the check for a plugin with a client half."""
    build: bool = False
    allow_scripts: bool = False
    ignore_version_gate: bool = False
    show: tuple[Path, ...] = ()
    config: Config = field(default_factory=Config)

    @property
    def deviations(self) -> list[str]:
        config = self.config
        notes = {
            "--quick: the 12 s window was skipped": self.quick,
            "--build: the plugin's own build ran first": self.build,
            "--allow-scripts: install scripts ran": self.allow_scripts,
            "--ignore-version-gate: the host's version check was waived": self.ignore_version_gate,
            f"--config: settings for the rows {', '.join(config.rows)}": config.rows,
            f"--config: arguments for the tools {', '.join(config.arguments)}": config.arguments,
            f"--config: skipped the tools {', '.join(config.skip)}": config.skip,
        }
        return [
            *(note for note, applies in notes.items() if applies),
            *(f"--with: {canonical(other)} was installed first" for other in self.others),
            *(f"--show: {folder} was readable" for folder in self.show),
        ]


@dataclass(frozen=True)
class Job:
    specs: tuple[str, ...]
    """One plugin, or several to be tested as a whole in one profile."""
    dsh: str = DEFAULT_DSH
    options: Options = field(default_factory=Options)
    results: Path | None = None
    """Where reports are saved, so that a folder is packed without them."""
    known_fingerprint: str | None = None
    """Skip the test if it would have this fingerprint."""
    parcels: dict[str, Parcel] = field(default_factory=dict)
    """Local specs that are packed already."""
    input: str = ""
    """The report's `input`. It is worked out here, because paths mean nothing on another machine."""

    def __post_init__(self) -> None:
        if not self.input:
            subjects = " + ".join(map(canonical, self.specs))
            others = "".join(f" --with {canonical(other)}" for other in self.options.others)
            object.__setattr__(self, "input", subjects + others)

    def fingerprint(self, dsh_build: str, digests: Sequence[str]) -> str:
        """`digests` are those of `specs`, then of `others`."""
        options = self.options
        flags = (
            options.quick,
            options.browser,
            options.build,
            options.allow_scripts,
            options.ignore_version_gate,
        )
        facts = __version__, dsh_build, digests, flags, list(map(str, options.show)), options.config
        return hashlib.sha256(msgspec.json.encode(facts, order="sorted")).hexdigest()
