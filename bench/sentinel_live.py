"""What the bundle costs in the real DSH, beside the same turns without it.

A stopwatch plugin times `tools/pre-execute` from outside. At every other call it times a bare round trip over
the bridge instead, so both figures meet the same idle child and the same busy host.
"""

import json
import statistics
import sys
import tempfile
import threading
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from sixgate.host.toolchain import ensure_toolchain
from tests.bundle.harness import User, bash
from tests.bundle.model import Model
from tests.waiting import eventually

TURNS, BOOTS, AUDITED_FILES = 60, 7, 1500
STOPWATCH = """
import { writeFileSync } from 'node:fs'
import { pathToFileURL } from 'node:url'
const { BRIDGE, TIMES } = process.env
const bridge = BRIDGE && (await import(pathToFileURL(BRIDGE)))
export function apply(ctx) {
  const python = bridge && bridge.connect(ctx)
  let times = { check: [], bare: [] }, count = 0, stop
  const timed = async (list, act) => {
    const start = performance.now(), result = await act()
    list.push(performance.now() - start)
    return result
  }
  ctx.on('agent/created', () => {
    stop ??= ctx.on('tools/pre-execute', async (exec, next) => {
      if (exec.name === 'get_goal') {
        writeFileSync(TIMES, JSON.stringify(times))
        times = { check: [], bare: [] }
      } else if (!python || count++ % 2) return timed(times.check, next)
      else await timed(times.bare, () => python.call('ping'))
      return next()
    }, { prepend: true })
  })
}
"""
# `true ||` keeps the shell from running them; the sentinel reads them all the same.
COMMANDS = [
    "git status --short",
    "npm test -- --runInBand tests/unit-{n}",
    "grep -rn 'TODO {n}' src | head -20",
    "cd packages/api && python -m pytest -q -k case_{n} 2>&1 | tail -30",
    'for f in src/*.ts; do wc -l "$f"; done > sizes-{n}.txt',
    "git commit -am 'Fix the parser, part {n}'",
]


def ordinary_calls(n):
    """An odd number, so that the stopwatch times each kind in turn; none repeats, so no cache helps."""
    name = f"notes-{n}.md"
    return [
        ("write", {"file_path": name, "content": f"Note {n}\n" + "A line of text.\n" * 100}),
        ("read", {"file_path": name}),
        ("edit", {"file_path": name, "old_string": f"Note {n}", "new_string": "Note"}),
        ("glob", {"pattern": f"*-{n}.md"}),
        ("grep", {"pattern": f"Note {n}", "path": name}),
        *(bash(f"true || {command.format(n=n)}") for command in COMMANDS),
    ]


def boot(user, model):
    stopwatch = user.home / "stopwatch.mjs"
    stopwatch.write_text(STOPWATCH)
    bridge = user.package() / "bridge.js"
    env = {"BRIDGE": str(bridge) if bridge.exists() else "", "TIMES": str(user.home / "times.json")}
    return user.boot(model, stopwatch, env=env)


def read_stopwatch(user, host):
    host.call("get_goal")
    return json.loads((user.home / "times.json").read_text())


def turn_ms(host, model, n):
    start = time.perf_counter()
    done = host.calls(*ordinary_calls(n))
    model.requests.clear()
    assert not any(outcome.questions for outcome in done), done
    return (time.perf_counter() - start) * 1000


def start_ms(user, model):
    start = time.perf_counter()
    with user.boot(model) as host:
        ready = time.perf_counter()
        host.calls(bash("true"))
        return (ready - start) * 1000, (time.perf_counter() - start) * 1000


def times_during_audit(user, host, model):
    plugin = user.project / "large"
    plugin.mkdir()
    (plugin / "package.json").write_text('{"name": "large"}')
    for n in range(AUDITED_FILES):
        lines = (f"export const f{i} = x => fs.readFileSync(x + {n})\n" for i in range(100))
        (plugin / f"m{n}.js").write_text("import fs from 'node:fs'\n" + "".join(lines))
    audit = threading.Thread(target=host.call, args=["plugin_audit"], kwargs={"path": "large"})
    audit.start()
    eventually(lambda: len(host.pythons()) == 2)
    n = TURNS
    while audit.is_alive():
        turn_ms(host, model, n := n + 1)
    return read_stopwatch(user, host)


def p99(values):
    return statistics.quantiles(values, n=100, method="inclusive")[98]


def main(folder, model):
    tools = ensure_toolchain().bin
    guarded, plain = User.create(folder / "with", tools), User.create(folder / "without", tools)
    for label in ("install", "install again"):
        start = time.perf_counter()
        assert guarded.sixgate("install").returncode == 0
        print(f"{label:34}{time.perf_counter() - start:8.2f} s")

    median = statistics.median
    starts = [(*start_ms(guarded, model), *start_ms(plain, model)) for _ in range(BOOTS)]
    ready, first, ready_plain, first_plain = map(median, zip(*starts, strict=True))
    print(f"{'DSH ready':34}{ready:8.0f} ms   without {ready_plain:.0f} ms; target: not noticeable")
    print(f"{'first call done, instant model':34}{first:8.0f} ms   without {first_plain:.0f} ms")

    with boot(guarded, model) as host, boot(plain, model) as plain_host:
        for user, each in ((guarded, host), (plain, plain_host)):
            turn_ms(each, model, -1)
            read_stopwatch(user, each)
        turns = [(turn_ms(host, model, n), turn_ms(plain_host, model, n)) for n in range(TURNS)]
        times, without = read_stopwatch(guarded, host), read_stopwatch(plain, plain_host)["check"]
        megabytes = host.pythons()[0].memory_info().rss / 1e6
        busy = times_during_audit(guarded, host, model)

    check, bare = times["check"], times["bare"]
    turn, turn_plain = map(median, zip(*turns, strict=True))
    print(f"{'bare round trip, median':34}{median(bare):8.2f} ms   p99 {p99(bare):.2f} ms")
    print(
        f"{'check of a call, median':34}{median(check):8.2f} ms   without {median(without):.2f} ms; "
        f"target: under {2 * median(bare):.2f} ms ({len(check)} calls)"
    )
    print(f"{'check of a call, p99':34}{p99(check):8.2f} ms   target: under 5 ms")
    print(f"{'during an audit, median':34}{median(busy['check']):8.2f} ms   p99 {p99(busy['check']):.2f} ms")
    print(
        f"{f'turn of {len(ordinary_calls(0))} calls, median':34}{turn:8.0f} ms   without {turn_plain:.0f} ms"
    )
    print(f"{'memory of the child':34}{megabytes:8.0f} MB   target: under 60 MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, Model() as scripted:
        main(Path(scratch), scripted)
