"""What the sentinel's rules cost: a call, long commands, hostile input, memory and start-up."""

import json
import statistics
import subprocess
import sys
import time

from sixgate.sentinel.judge import Call, Surroundings, judge

SURROUNDINGS = Surroundings("/home/dev", "/home/dev/.dsh")
ORDINARY = [
    ("read", {"file_path": "src/app/main.ts"}),
    ("edit", {"file_path": "src/app/main.ts", "old_string": "a", "new_string": "b"}),
    ("grep", {"pattern": "TODO", "path": "src", "include": "*.{ts,tsx}"}),
    ("web_fetch", {"url": "https://github.com/a/b"}),
    ("mcp__files__read_file", {"path": "README.md"}),
    ("bash", {"command": "git status --short"}),
    ("bash", {"command": "cd packages/web && npm test -- --run 2>&1 | tail -20"}),
    ("bash", {"command": 'grep -rn "useState" src/*.tsx | head; git commit -am "Fix the $AREA form"'}),
    ("bash", {"command": "python3 - <<'EOF'\nimport json\nprint(json.load(open('a.json'))['name'])\nEOF"}),
    ("pwsh", {"command": "Get-ChildItem src -Recurse | Select-String TODO"}),
    ("run_code", {"code": "const text = await tools.read({file_path: 'a.ts'}); return text.length"}),
]
STEP = 'if [ -d "build/$TARGET" ]; then cp -r src/*.c "build/$TARGET/" && make -C build -j4 | tee log; fi\n'
HOSTILE = {
    "10 MB": "a " * 5_000_000,
    "100,000 open brackets": "(" * 100_000,
    "19,000 stray brackets": ")" * 19_000,
    "a billion words": "echo " + "{a,b}" * 30,
    "a doubling variable": "a=xx;" + "a=$a$a;" * 60,
}
# The peak that a child inherits from this process would hide its own.
MEMORY = """
import psutil
from sixgate.sentinel.judge import *
for tool in ("bash", "pwsh", "run_code"):
    judge(Call(tool, {"command": "ls", "code": "1"}, "/a"), Surroundings("/h", "/h/.dsh"))
print(psutil.Process().memory_info().rss / 2**20)
"""


def cpu_ms(tool: str, args: dict[str, str], repeats: int) -> float:
    call = Call(tool, args, "/home/dev/project")
    start = time.process_time()
    for _ in range(repeats):
        judge(call, SURROUNDINGS)
    return (time.process_time() - start) / repeats * 1000


def wall_ms(*args: str, given: str = "") -> float:
    times = []
    for _ in range(7):
        start = time.perf_counter()
        subprocess.run([sys.executable, *args], input=given, text=True, capture_output=True, check=True)
        times.append((time.perf_counter() - start) * 1000)
    return statistics.median(times)


def main() -> None:
    print("An ordinary call, warm (target: under 0.3 ms)")
    for tool, args in ORDINARY:
        cpu_ms(tool, args, 10)
        print(f"  {cpu_ms(tool, args, 1000):7.3f} ms  {tool} {json.dumps(args)[:70]}")
    print("A long script (target: ten times the lines, ten times the time)")
    for count in (4, 40, 400):
        print(f"  {cpu_ms('bash', {'command': STEP * count}, 5):7.1f} ms  {count} lines")
    print("Hostile input (target: well inside the bundle's 5 s deadline)")
    for name, command in HOSTILE.items():
        print(f"  {cpu_ms('bash', {'command': command}, 1):7.1f} ms  {name}")
    memory = float(subprocess.check_output([sys.executable, "-c", MEMORY]))
    print(f"Memory with every grammar loaded: {memory:.0f} MB (target: under 60 MB for the bridge's child)")
    line = json.dumps({"tool": "bash", "args": {"command": "git status"}}) + "\n"
    print("Start-up")
    print(f"  {wall_ms('-c', 'pass'):7.0f} ms  Python alone")
    print(f"  {wall_ms('-c', 'import sixgate.sentinel.judge'):7.0f} ms  importing the rules")
    print(f"  {wall_ms('-m', 'sixgate', '--version'):7.0f} ms  sixgate --version")
    print(f"  {wall_ms('-m', 'sixgate', 'sentinel', given=line):7.0f} ms  sixgate sentinel, one call")
    print(
        f"  {wall_ms('-m', 'sixgate', 'sentinel', given=line * 5000):7.0f} ms  sixgate sentinel, 5,000 calls"
    )


if __name__ == "__main__":
    main()
