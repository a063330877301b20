"""Times `sixgate report` on a whole directory's results, and its page in Chromium.

Usage: bench/report.py [COUNT]. The baseline parses the same files with Python's `json` and prints nothing.
"""

import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import msgspec

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from tests.report.results import samples

BASELINE = "import json,pathlib,sys\nfor p in pathlib.Path(sys.argv[1]).iterdir(): json.loads(p.read_bytes())"
SYLLABLES = ["ka", "lo", "mi", "net", "git", "pet", "web", "memo", "tool", "ui", "sync", "搜索", "x"]
# Of 100 results, and in the order of `make_report`'s kinds.
WEIGHTS = [30, 33, 25, 6, 3, 3]
SEARCHES = ["g", "git", "memo sync", "ESM_DEFECT defineTol", "搜索", "nothing-has-this", ""]
TIMED_SEARCH = """async (query) => {
  const search = document.getElementById("search"), start = performance.now();
  search.value = query;
  search.dispatchEvent(new Event("input"));
  await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
  return performance.now() - start;
}"""


def make_report(rng, name, dsh):
    frames = (
        f"    at f{rng.getrandbits(24):x} (file:///{name}/lib/{n}.js:{rng.randrange(999)}:9)"
        for n in range(40)
    )
    kinds = [
        lambda: samples.passing(name),
        lambda: samples.toolless(name),
        lambda: samples.failing(name, log="\n".join(frames)),
        lambda: samples.tool_failing(name),
        lambda: samples.check_failing(name),
        lambda: samples.untested(name),
    ]
    return msgspec.structs.replace(rng.choices(kinds, WEIGHTS)[0](), dsh_version=dsh)


def make_results(folder, count, dsh):
    names, outcomes = random.Random(1), random.Random(dsh)
    folder.mkdir()
    for number in range(count):
        report = make_report(outcomes, f"dsh-{'-'.join(names.sample(SYLLABLES, 2))}-{number}", dsh)
        (folder / f"{number}.json").write_bytes(msgspec.json.format(msgspec.json.encode(report)))
    return folder


def measure(arguments, output):
    """CPU seconds and peak MiB."""
    with output.open("wb") as out:
        process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=out)
        _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1) or (
        arguments[0] == "-m" and not output.stat().st_size
    ):
        sys.exit(f"{arguments} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def time_commands(scratch, count):
    new = make_results(scratch / f"new-{count}", count, "0.2.1-rc.2")
    old = make_results(scratch / f"old-{count}", count, "0.1.0-rc.8")
    report = ["-m", "sixgate", "report", new]
    commands = {
        "baseline": ["-c", BASELINE, new],
        **{name: [*report, "--format", name] for name in ("text", "markdown", "junit", "html")},
        "against": [*report, "--against", old],
    }
    target = 0.5 + count / 4000
    print(f"\n{count:,} results (target: under {target:.1f} CPU s, twice that for --against)")
    for name, arguments in commands.items():
        output = scratch / f"out.{name}"
        seconds, memory = measure(arguments, output)
        print(
            f"  {name:<9}{seconds:6.2f} CPU s {memory:5.0f} MiB {output.stat().st_size / 1e6:7.2f} MB written"
        )


def time_page(path):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        start = time.perf_counter()
        page.goto(path.as_uri())
        page.wait_for_selector("tr.row")
        print(f"\nThe page shows its rows in {time.perf_counter() - start:.2f} s (target: under 1.5 s)")
        slowest = max(page.evaluate(TIMED_SEARCH, query) for query in SEARCHES)
        print(f"Its slowest search is painted in {slowest:.0f} ms (target: under 100 ms)")


def main(count):
    with tempfile.TemporaryDirectory() as scratch:
        for size in sorted({1, max(count // 10, 1), count}):
            time_commands(Path(scratch), size)
        if shutil.which("chromium"):
            time_page(Path(scratch) / "out.html")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 26_000)
