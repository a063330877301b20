"""Bring a plugin's files onto this machine. Nothing here runs its code."""

import json
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import anyio.to_thread

from sixgate.errors import TroubleError, UsageError
from sixgate.host.tool import ToolRun, run_tool
from sixgate.host.toolchain import ensure_toolchain
from sixgate.plugin.archive import unpack
from sixgate.plugin.locate import locate_plugin
from sixgate.plugin.spec import Folder, Published, Repository, Spec, Tarball, public
from sixgate.text import one_line

_NOT_PUBLISHED = {"E404", "ETARGET", "ENOVERSIONS"}
_NO_SUCH_REPOSITORY = re.compile(
    r"not found|does not appear to be a git|could not read Username", re.IGNORECASE
)


class NotPublishedError(UsageError):
    """The registry answered, and has no such package or version."""


@dataclass(frozen=True)
class Fetched:
    folder: Path
    """The plugin's files."""
    tarball: Path | None = None
    """The archive that they came in."""
    exact_name: str | None = None
    """NAME@VERSION, where the registry has it."""
    clone: Path | None = None
    commit: str | None = None


async def fetch(spec: Spec, scratch: Path) -> Fetched:
    match spec:
        case Folder(path):
            return Fetched(locate_plugin(path, f"{path}/"))
        case Tarball(path):
            return Fetched(await _unpacked(path, scratch), path)
        case Published():
            return await _download(spec, scratch)
        case Repository():
            return await _clone(spec, scratch / "clone")


async def npm_pack(requests: Sequence[str | Path], scratch: Path, *options: str) -> list[dict[str, Any]]:
    """npm's own account of each package in turn, or a single one of its `error`. Scripts are off."""
    toolchain = await anyio.to_thread.run_sync(ensure_toolchain)
    # The prefix keeps npm from adopting the settings of a project above the scratch folder.
    own = ["--prefix", str(scratch), "--cache", str(scratch / "npm-cache")]
    run = await toolchain.npm("pack", "--json", *own, *options, "--", *requests, cwd=scratch)
    try:
        answer = json.loads(run.stdout)
    except ValueError:
        raise TroubleError(f"npm pack failed: {public(run.complaint)}") from None
    return list(answer) if run.ok else [answer]


async def _unpacked(tarball: Path, scratch: Path) -> Path:
    await anyio.to_thread.run_sync(unpack, tarball, scratch / "package")
    return scratch / "package"


async def _download(spec: Published, scratch: Path) -> Fetched:
    [answer] = await npm_pack([spec.request], scratch, "--fetch-retries=1", "--fetch-retry-mintimeout=1000")
    if error := answer.get("error"):
        summary = one_line(public(str(error.get("summary"))))
        if error.get("code") in _NOT_PUBLISHED:
            raise NotPublishedError(f"The registry does not have {public(spec.request)}: {summary}")
        raise TroubleError(f"Could not get {public(spec.request)} from the registry: {summary}")
    tarball = next(scratch.glob("*.tgz"))
    exact_name = None if spec.is_url else f"{answer['name']}@{answer['version']}"
    return Fetched(await _unpacked(tarball, scratch), tarball, exact_name)


async def _clone(spec: Repository, clone: Path) -> Fetched:
    if not shutil.which("git"):
        raise TroubleError("A git URL needs git, which is not on PATH. Install it, or give a folder.")
    clone.mkdir()
    address = public(spec.url)

    async def git(*arguments: str) -> ToolRun:
        # Links become plain files, so nothing in the checkout points outside it.
        settings = ["core.symlinks=false", "core.autocrlf=false", "core.hooksPath=/dev/null", "gc.auto=0"]
        options = [word for setting in settings for word in ("-c", setting)]
        unattended = {"GIT_TERMINAL_PROMPT": "0", "GIT_LFS_SKIP_SMUDGE": "1", "LC_ALL": "C"}
        own = {
            "GIT_DIR": str(clone / ".git"),
            "GIT_WORK_TREE": str(clone),
            "GIT_INDEX_FILE": str(clone / ".git/index"),
        }
        return await run_tool("git", *options, *arguments, cwd=clone, env=unattended | own)

    await git("init", "--quiet")
    run = await git("fetch", "--quiet", "--depth=1", "--", spec.url, spec.ref or "HEAD")
    revision = "FETCH_HEAD"
    if not run.ok and spec.ref:
        # Servers do not resolve an abbreviated commit, so that needs the history.
        run = await git("fetch", "--quiet", "--tags", "--", spec.url, "+refs/heads/*:refs/remotes/origin/*")
        revision = spec.ref
    if not run.ok:
        kind = UsageError if _NO_SUCH_REPOSITORY.search(run.stderr) else TroubleError
        raise kind(f"Could not clone {address}: {one_line(public(run.complaint))}")
    commit = (await git("rev-parse", "--verify", "--quiet", f"{revision}^{{commit}}")).stdout.strip()
    if not commit:
        raise UsageError(f"{address} has no branch, tag or commit named {spec.ref}.")
    if not (run := await git("checkout", "--quiet", "-B", "tested", commit)).ok:
        raise TroubleError(f"Could not check out {address}: {one_line(run.complaint)}")
    start = (clone / (spec.subfolder or "")).resolve()
    if not start.is_dir() or not start.is_relative_to(clone.resolve()):
        raise UsageError(f"{address} has no folder named {spec.subfolder}.")
    ref = f"{spec.ref}&" if spec.ref else ""
    within = f"{spec.subfolder}/" if spec.subfolder else ""
    return Fetched(
        locate_plugin(start, f"{address}#{ref}path:{within}"), clone=clone.resolve(), commit=commit
    )
