"""Batches: speed beside single tests, memory at ten times the size, and resuming a large folder.

usage: bench/batch.py [speed] [memory] [resume]
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec
import psutil

from sixgate.gates.job import Job
from sixgate.gates.store import load_report

PLUGINS = 60
DIRECTORY = 26_000
_CODE = """export const inject = ['tools']
export function apply(ctx) {
  ctx.tools.register({
    name: 'greet', description: 'Greets.', parameters: { type: 'object', properties: {} },
    output: { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] },
    execute: async () => 'hello',
  })
}
"""


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    """The peak of sixgate's own process."""
    cpu_busy: float
    """The share of the machine's CPU that anyone used."""
    reports: list[dict[str, object]]


def write_plugin(folder: Path, *, readable: bool = True) -> str:
    folder.mkdir(parents=True)
    manifest = {"name": folder.name, "version": "1.0.0", "type": "module", "main": "index.js"}
    text = json.dumps(manifest | {"dsh": {"bundle": {"patch": "./patch.yml"}}})
    (folder / "package.json").write_text(text if readable else text[:-1])
    (folder / "patch.yml").write_text(f"- insert:\n    - {{id: {folder.name}, name: {folder.name}}}\n")
    (folder / "index.js").write_text(_CODE)
    return str(folder)


def run(folder: Path, specs: list[str], verdict: str, *options: str) -> Run:
    (folder / "list").write_text("\n".join(specs))
    inputs = specs if len(specs) == 1 else ["--from", "list"]
    command = [sys.executable, "-m", "sixgate", "test", *inputs, "--format", "json", *options]
    peak, began = 0, time.monotonic()
    psutil.cpu_percent()
    with (folder / "stdout").open("w") as stdout:
        process = psutil.Popen(command, cwd=folder, stdout=stdout, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.05)
    seconds, busy = time.monotonic() - began, psutil.cpu_percent() / 100
    reports = [json.loads(line) for line in (folder / "stdout").read_text().splitlines()]
    if [report["verdict"] for report in reports] != [verdict] * len(specs):
        sys.exit(f"Not every verdict was {verdict}, so the figures would mean nothing.")
    return Run(seconds, peak / 2**20, busy, reports)


def speed(folder: Path) -> None:
    specs = [write_plugin(folder / f"plugin-{number}") for number in range(PLUGINS)]
    run(folder, specs[:1], "pass", "--quick")
    single = statistics.median(run(folder, [spec], "pass").seconds for spec in specs[:3])
    batch = run(folder, specs, "pass")
    print(f"one test, median of 3: {single:.1f} s; {PLUGINS} in a row would take {PLUGINS * single:.0f} s")
    print(
        f"{PLUGINS} at once: {batch.seconds:.0f} s, {batch.megabytes:.0f} MB, CPU {batch.cpu_busy:.0%} busy"
    )
    print(f"speed-up: {PLUGINS * single / batch.seconds:.1f} times (target: 7 on two cores)")


def memory(folder: Path) -> None:
    """One plugin in 20 is really booted. The others fail at T0, which keeps the run short."""
    sizes = {}
    for count in PLUGINS, PLUGINS * 10:
        specs = [write_plugin(folder / f"{count}/p-{number}", readable=False) for number in range(count)]
        for spec in specs[::20]:
            manifest = Path(spec, "package.json")
            manifest.write_text(manifest.read_text() + "}")
            Path(spec, "index.js").write_text(_CODE.replace("'hello'", "{ throw new Error('no') }"))
        sizes[count] = run(folder, specs, "fail", "--quick").megabytes
        print(f"own memory at {count} plugins: {sizes[count]:.0f} MB")
    print(f"growth: {sizes[PLUGINS * 10] / sizes[PLUGINS]:.2f} times (target: flat, under 1.2)")


def resume(folder: Path) -> None:
    """Copies of one real report, as if of exact npm versions."""
    real = load_report(Path(str(run(folder, [write_plugin(folder / "p")], "pass").reports[0]["evidence"])))
    known = real.environment
    specs = [f"sixgate-bench-{number}@1.0.0" for number in range(DIRECTORY)]
    for spec in specs:
        assert Job((spec,)).fingerprint(known.dsh_build, [str(known.package_digest)]) == known.fingerprint
        copy = msgspec.json.encode(msgspec.structs.replace(real, input=spec))
        (folder / "results" / f"{spec}.json").write_bytes(msgspec.json.format(copy))
    again = run(folder, specs, "pass", "--resume")
    print(f"resuming {DIRECTORY:,}: {again.seconds:.1f} s, {again.megabytes:.0f} MB (target: under 15 s)")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (speed, memory, resume)}
    print(f"{len(os.sched_getaffinity(0))} cores, load {os.getloadavg()[0]:.1f} at the start")
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[name](Path(scratch))
