"""Times `sixgate audit` beside @nodesecure/js-x-ray, as whole processes, and measures its memory.

Packages and the peer are fetched into a temporary folder. The peer only parses them; nothing of theirs runs.
usage: audit.py [PACKAGE...]
"""

import compileall
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import anyio
import psutil

import sixgate
from sixgate.host.toolchain import ensure_toolchain
from sixgate.plugin.source import unpacked
from sixgate.syntax.javascript.project import ENDINGS

PEER = "@nodesecure/js-x-ray@16.0.0"
PACKAGES = ["dsh-pet@0.2.11", "prettier@3.3.3", "typescript@5.6.3", "three@0.169.0", "date-fns@3.6.0"]
RUNS = 5
SPEED_TARGET = 3
MEMORY_TARGET_MB = 300
TREE_MB = 25

# The same files as the audit reads, each with the peer's parser for its language.
DRIVER = r"""
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { AstAnalyser, TsSourceParser } from '@nodesecure/js-x-ray'

const analyser = new AstAnalyser()
const typed = { customParser: new TsSourceParser() }
for (const entry of readdirSync(process.argv[2], { recursive: true, withFileTypes: true })) {
  if (entry.isFile() && /\.[cm]?[jt]sx?$/.test(entry.name) && !/\.d\.[cm]?ts$/.test(entry.name)) {
    try {
      analyser.analyseFileSync(join(entry.parentPath, entry.name), /tsx?$/.test(entry.name) ? typed : {})
    } catch {}
  }
}
"""


def ours(folder):
    return [sys.executable, "-m", "sixgate", "audit", folder, "--format", "json"]


def timed(command):
    """Wall and CPU seconds."""
    before, start = os.times(), time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    wall, after = time.perf_counter() - start, os.times()
    return wall, after.children_user + after.children_system - before.children_user - before.children_system


def best(*commands):
    """The commands take turns, so that a busy spell slows them alike."""
    rounds = [[timed(command) for command in commands] for _ in range(RUNS)]
    return [tuple(map(min, zip(*runs, strict=True))) for runs in zip(*rounds, strict=True)]


def peak_mb(command):
    """Resident memory, summed over the process and its workers."""
    process = psutil.Popen(command, stdout=subprocess.DEVNULL)
    peak = 0
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children()]))
        time.sleep(0.01)
    return peak / 1e6


def code_mb(folder):
    files = (path for path in folder.rglob("*") if path.name.endswith(ENDINGS) and ".d." not in path.name)
    return sum(path.stat().st_size for path in files if path.is_file()) / 1e6


def fetched(spec, folder):
    with unpacked(spec) as source:
        return shutil.copytree(source, folder)


def compare(specs, scratch):
    toolchain = ensure_toolchain()
    (scratch / "package.json").write_text("{}")
    (scratch / "peer.mjs").write_text(DRIVER)
    if not anyio.run(lambda: toolchain.npm("install", PEER, cwd=scratch)).ok:
        sys.exit(f"Could not install {PEER}.")
    print(f"Best of {RUNS}, wall (CPU) seconds, on {os.cpu_count()} cores. Target: {SPEED_TARGET}x.")
    for number, spec in enumerate(specs):
        folder = fetched(spec, scratch / f"package-{number}")
        (wall, cpu), (peer_wall, peer_cpu) = best(
            ours(folder), [toolchain.bin / "node", scratch / "peer.mjs", folder]
        )
        print(
            f"{spec:<20}{code_mb(folder):5.1f} MB  sixgate {wall:.2f} ({cpu:.2f})  "
            f"js-x-ray {peer_wall:.2f} ({peer_cpu:.2f})  {peer_wall / wall:.1f}x ({peer_cpu / cpu:.1f}x)  "
            f"peak {peak_mb(ours(folder)):.0f} MB"
        )


def scale(scratch):
    print(f"Copies of {PACKAGES[0]}. Target: under {MEMORY_TARGET_MB} MB at {TREE_MB} MB, and linear time.")
    plugin = fetched(PACKAGES[0], scratch / "plugin")
    not_code = shutil.ignore_patterns("assets")
    for size in (TREE_MB / 10, TREE_MB):
        tree = scratch / f"tree-{size}"
        for copy in range(round(size / code_mb(plugin))):
            shutil.copytree(plugin, tree / str(copy), ignore=not_code)
        wall, cpu = timed(ours(tree))
        print(f"{code_mb(tree):5.1f} MB  {wall:.2f} ({cpu:.2f}) s  peak {peak_mb(ours(tree)):.0f} MB")


if __name__ == "__main__":
    # As an installation does. A checkout would otherwise be compiled on each run, where caching is off.
    compileall.compile_dir(Path(sixgate.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as temporary:
        compare(sys.argv[1:] or PACKAGES, Path(temporary))
        scale(Path(temporary))
