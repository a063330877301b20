"""Time `sixgate test` beside the DSHIO-TEST standard run literally. Usage: bench/gates.py [RUNS]"""

import json
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path

import anyio

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT))

from sixgate.gates.rig import prepare_rig  # noqa: E402
from sixgate.gates.t4_boot import WINDOW_S  # noqa: E402
from sixgate.host.builds import DEFAULT_DSH  # noqa: E402
from sixgate.host.machine import Machine  # noqa: E402
from sixgate.host.profile import Profile  # noqa: E402
from sixgate.host.scratch import scratch_folder  # noqa: E402
from tests.plugins import module, tool, write_plugin  # noqa: E402

CLIENT = {
    "dsh": {"bundle": {"patch": "./cordis.patch.yml"}, "client": {"platform": "web"}},
    "exports": {".": "./index.js", "./client": "./client.js", "./package.json": "./package.json"},
}
CLIENT_HALF = "window.__ModuleLoader__.load({ id: 'fx-plugin', factory: () => ({ apply() {} }) })"


async def literally(machine: Machine, folder: Path) -> float:
    """The standard's commands one after another, without our caches; T5 is one more dump and boot."""
    async with scratch_folder() as scratch:
        with tarfile.open(scratch / "plugin.tgz", "w:gz") as archive:
            archive.add(folder, "package")
        profile = Profile(machine, scratch / "w", {"/in/plugin.tgz": scratch / "plugin.tgz"})
        profile.create()
        dsh = f"{machine.build.command[0]} --profile web"
        plugin = f"{machine.build.command[0]} plugin --profile web"
        script = f"""set -e; unset NODE_COMPILE_CACHE
            boot() {{
                {dsh} --no-open --port 0 >$1 & until grep -qs 'dsh web:' $1; do sleep 0.02; done
                sleep $2; kill $!
            }}
            {plugin} add /in/plugin.tgz; {plugin} list; {dsh} --dump-config >/dev/null
            boot first {WINDOW_S}; {dsh} --dump-config >/dev/null; boot second 0"""
        began = time.perf_counter()
        with machine.online(profile.walls()) as walls:
            outcome = await machine.sandbox.run(["sh", "-c", script], walls, seconds=120)
        assert outcome.ok, outcome.log
        return time.perf_counter() - began


def ours(folder: Path, verdict: str, *options: str) -> tuple[float, dict]:
    command = [
        ROOT / "scripts/sixgate",
        "test",
        folder,
        "--format",
        "json",
        "--out",
        folder.parent / "results",
    ]
    began = time.perf_counter()
    run = subprocess.run([*command, *options], capture_output=True)
    seconds, report = time.perf_counter() - began, json.loads(run.stdout)
    assert report["verdict"] == verdict, report["reason"]
    return seconds, report


def large_plugin(folder: Path, modules: int) -> Path:
    files = {f"lib/m{n}.js": f"export const text = '{'x' * 10_000}{n}'\n" for n in range(modules)}
    imports = "".join(f"import './{name}'\n" for name in files)
    code = module(*(tool(f"fx_{n}") for n in range(modules // 20)), imports=imports)
    return write_plugin(folder, code=code, files=files)


def main(runs: int) -> None:
    machine, _ = prepare_rig(DEFAULT_DSH).require()
    times: dict[str, list[float]] = {}
    with tempfile.TemporaryDirectory() as temporary:
        root, hello = Path(temporary), Path(temporary, "small")
        write_plugin(hello, code=tool())
        dead = write_plugin(root / "dead", code="import './absent.js'\nexport function apply() {}")
        client = write_plugin(root / "client", manifest=CLIENT, files={"client.js": CLIENT_HALF})
        usual, tenfold = large_plugin(root / "usual", 200), large_plugin(root / "tenfold", 2000)
        for _ in range(runs):
            whole, report = ours(hello, "pass")
            browser = ours(client, "pass", "--quick")[1]["checks"]["browser"]
            for name, seconds in {
                "the standard, literally": anyio.run(literally, machine, hello),
                "a whole test": whole,
                "--quick": ours(hello, "pass", "--quick")[0],
                "a plugin that fails to load": ours(dead, "fail")[0],
                "the turn check": report["checks"]["turn"]["ms"] / 1000,
                "the browser check": browser["ms"] / 1000 if browser["pass"] else float("nan"),
                "--quick, 2 MB and 10 tools": ours(usual, "pass", "--quick")[0],
                "--quick, 20 MB and 100 tools": ours(tenfold, "pass", "--quick")[0],
            }.items():
                times.setdefault(name, []).append(seconds)
    medians = {name: statistics.median(values) for name, values in times.items()}
    quarter = medians["a whole test"] / 4
    targets = {
        "a whole test": 1.3 * WINDOW_S,
        "--quick": quarter,
        "a plugin that fails to load": quarter,
        "the turn check": 0.5,
    }
    for name, seconds in medians.items():
        target = targets.get(name)
        verdict = f"target {target:.2f} s: {'met' if seconds <= target else 'MISSED'}" if target else ""
        print(f"{name:32}{seconds:7.2f} s  {verdict}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 3)
