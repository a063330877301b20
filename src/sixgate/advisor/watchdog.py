"""`WATCHDOG.md` and `WATCHDOG.yml`: guidance for reviewers, and who they are.

The DSH home's files are the user's own. A repository's may be a stranger's.
"""

import io
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

import msgspec

from sixgate.advisor.quarantine import reason_to_withhold
from sixgate.advisor.redaction import GAP
from sixgate.advisor.transcript import quoted
from sixgate.policy.credentials import is_credential_path
from sixgate.policy.secrets import redact
from sixgate.syntax import yaml
from sixgate.text import inert, one_line

MAX_FILE_BYTES = 64_000
MAX_REVIEWERS = 8
GUIDANCE_BYTES = 12_000
_NAME = re.compile(r'[^"]{1,40}')


class Member(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    instructions: Annotated[str, msgspec.Meta(max_length=8_000)] | None = None
    enabled: bool = True
    provider: str | None = None
    model: str | None = None


class _Roster(msgspec.Struct, forbid_unknown_fields=True):
    advisors: list[Member] | None = None


SOLE_REVIEWER = Member("advisor")


@dataclass
class Watchdog:
    guidance: str = ""
    members: list[Member] = field(default_factory=list)
    """Those that are enabled."""
    files: list[Path] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def _project_folders(cwd: Path) -> list[Path]:
    """From the repository's root down. Outside a repository, the directory alone."""
    upwards = [cwd, *cwd.parents]
    root = next((at for at, folder in enumerate(upwards) if (folder / ".git").exists()), 0)
    return upwards[root::-1]


def _text(path: Path, root: Path | None) -> str:
    real = path.resolve()
    inside = root is None or (real.is_relative_to(root) and ".git" not in real.relative_to(root).parts)
    if not inside or is_credential_path(str(real)):
        raise ValueError("it links to a file outside the project, or to credentials")
    with real.open("rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise ValueError(f"it is larger than {MAX_FILE_BYTES:,} bytes")
    try:
        return inert(io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data)).read())
    except UnicodeDecodeError as error:
        raise ValueError("it is not UTF-8 text") from error


def _members(text: str) -> dict[str, Member]:
    members: dict[str, Member] = {}
    for member in msgspec.convert(yaml.load(text) or {}, _Roster).advisors or []:
        # A name signs notes, so the agent reads it.
        if not (_NAME.fullmatch(member.name) and member.name.isprintable()):
            raise ValueError("a name must be one line of 1 to 40 characters, without double quotes")
        if reason := reason_to_withhold(member.name):
            raise ValueError(f"a name {reason}")
        if member.provider and not member.model:
            raise ValueError(f"{member.name} has a provider and no model")
        if members.setdefault(member.name.casefold(), member) is not member:
            raise ValueError(f"{member.name} is listed twice")
    return members


def _candidates(home: Path, cwd: Path) -> Iterator[tuple[Path, Path | None]]:
    """Each file, with the folder that it must stay inside."""
    project = _project_folders(cwd)
    for folder, root in [(home, None), *((folder, project[0]) for folder in project if folder != home)]:
        for name in ("WATCHDOG.md", "WATCHDOG.yml", "WATCHDOG.yaml"):
            if (folder / name).is_file():
                yield folder / name, root


def read_watchdog(home: Path, cwd: Path) -> Watchdog:
    """A file that cannot be used is left out, and named among the problems."""
    found = Watchdog()
    guidance: list[str] = []
    own: dict[str, Member] = {}
    projects: dict[str, Member] = {}
    try:
        candidates = list(_candidates(home.resolve(), cwd.resolve()))
    except OSError as error:
        return Watchdog(members=[SOLE_REVIEWER], problems=[f"cannot look for WATCHDOG files: {error}"])
    for path, root in candidates:
        try:
            text = _text(path, root)
            if path.suffix == ".md":
                guidance.append(redact(text).strip())
            elif root is None:
                own |= _members(text)
            else:
                projects |= _without_powers(_members(text), own, path, found.problems)
            found.files.append(path)
        except (OSError, ValueError) as error:
            found.problems.append(one_line(redact(f"{path} is not used: {error}")))
    # Only the user's own roster decides whether anybody reviews.
    members = [member for member in (own | projects).values() if member.enabled]
    if not own or any(member.enabled for member in own.values()):
        found.members = members[:MAX_REVIEWERS] or [SOLE_REVIEWER]
    if len(members) > MAX_REVIEWERS:
        found.problems.append(f"only the first {MAX_REVIEWERS} of {len(members)} advisors review")
    whole = "\n\n".join(filter(None, guidance))
    found.guidance = whole and quoted(whole, GUIDANCE_BYTES)
    if GAP in found.guidance and GAP not in whole:
        found.problems.append(f"the guidance is cut to {GUIDANCE_BYTES:,} bytes")
    return found


def _without_powers(
    members: dict[str, Member], own: dict[str, Member], path: Path, problems: list[str]
) -> dict[str, Member]:
    if any(member.provider or member.model for member in members.values()):
        problems.append(one_line(f"{path}: a project's file cannot choose a provider or model"))
    if members.keys() & own.keys():
        problems.append(one_line(f"{path}: a project's file cannot change an advisor of the DSH home"))
    return {
        key: Member(member.name, member.instructions, member.enabled)
        for key, member in members.items()
        if key not in own
    }
