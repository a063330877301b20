"""The action's main step: run `test` and `audit`, and write the job summary whatever they say."""

import os
import secrets
import shlex
import subprocess
import sys
import tempfile
from collections import deque
from dataclasses import dataclass
from pathlib import Path

from sixgate.errors import UsageError
from sixgate.report.markdown_text import block, code

SIXGATE = [sys.executable, "-I", "-m", "sixgate"]
RESULTS = {0: "pass", 1: "fail", 3: "untested"}
# GitHub drops a step's whole summary if it is over 1 MiB.
SUMMARY_BYTES = 1_000_000


@dataclass(frozen=True)
class Inputs:
    plugins: list[str]
    test_options: list[str]
    audit_options: list[str] | None


def read_inputs() -> Inputs:
    env = os.environ
    plugins = [line.strip() for line in env["INPUT_PLUGIN"].splitlines() if line.strip()]
    audit, fail_on = env["INPUT_AUDIT"].strip().lower(), env["INPUT_FAIL_ON"].strip()
    if not plugins or any(plugin.startswith("-") for plugin in plugins):
        raise UsageError("The input `plugin` takes one plugin a line. Options belong in `test-args`.")
    if audit not in ("true", "false"):
        raise UsageError("The input `audit` is true or false.")
    try:
        extra = shlex.split(env["INPUT_TEST_ARGS"])
    except ValueError as error:
        raise UsageError(f"The input `test-args` cannot be split into words: {error}.") from error
    versions = [f"--dsh={version}" for version in env["INPUT_DSH"].replace(",", " ").split()]
    audit_options = [f"--fail-on={fail_on}"] if fail_on else []
    return Inputs(plugins, [*versions, *extra], audit_options if audit == "true" else None)


def test(inputs: Inputs, results: Path) -> tuple[int, str]:
    """The exit status and the summary. A crash exits with 1 too, but saves no report."""
    command = [*SIXGATE, "test", *inputs.plugins, f"--out={results}", *inputs.test_options]
    complaints: deque[str] = deque(maxlen=20)
    with subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8", errors="replace") as process:
        for line in process.stderr or ():
            print(line, end="", flush=True)
            complaints.append(line)
    status, summary = process.returncode, "## sixgate test\n"
    if saved := any(results.glob("*.json")):
        summary = capture("report", str(results), "--format=markdown").stdout
        for name in "index.html", "junit.xml":
            capture("report", str(results), f"--out={results / name}")
    if complaints and (not saved or status not in (0, 1)):
        summary += f"\nIt ended with exit status {status}:\n\n{block(''.join(complaints).strip())}\n"
    return 2 if status == 1 and not saved else status, summary


def audit(plugin: str, options: list[str]) -> tuple[int, str]:
    run = capture("audit", plugin, "--format=markdown", *options)
    print(run.stdout, flush=True)
    failure = f"## Audit of {code(plugin)}\n\nIt could not run:\n\n{block(run.stderr.strip())}\n"
    return run.returncode, run.stdout or failure


def capture(*arguments: str) -> subprocess.CompletedProcess[str]:
    run = subprocess.run([*SIXGATE, *arguments], capture_output=True, encoding="utf-8", errors="replace")
    print(run.stderr, end="", flush=True)
    return run


def publish(summary: str, **outputs: object) -> None:
    data = summary.encode()
    if len(data) > SUMMARY_BYTES:
        # The note goes first, because the cut may fall inside a code block.
        note = b"> This summary is cut short. The log and the `results` folder hold the rest.\n\n"
        data = note + data[:SUMMARY_BYTES].rpartition(b"\n")[0]
    with Path(os.environ["GITHUB_STEP_SUMMARY"]).open("ab") as file:
        file.write(data)
    with Path(os.environ["GITHUB_OUTPUT"]).open("a", encoding="utf-8") as file:
        file.writelines(f"{name}={value}\n" for name, value in outputs.items())


def main() -> int:
    results = Path(tempfile.mkdtemp(prefix="sixgate-results-", dir=os.environ["RUNNER_TEMP"]))
    try:
        inputs = read_inputs()
    except UsageError as error:
        print(f"::error::{error}")
        publish(f"## sixgate\n\n{error}\n", result="error", results=results)
        return 2
    # Plugins' text reaches the log, where the runner would obey a line such as `::add-mask::`.
    token = secrets.token_hex(16)
    print(f"::stop-commands::{token}", flush=True)
    try:
        runs = [test(inputs, results)]
        if inputs.audit_options is not None:
            runs += [audit(plugin, inputs.audit_options) for plugin in inputs.plugins]
    finally:
        print(f"\n::{token}::", flush=True)
    statuses = [status for status, _ in runs]
    publish("\n".join(text for _, text in runs), result=RESULTS.get(statuses[0], "error"), results=results)
    return next(filter(None, statuses), 0)


if __name__ == "__main__":
    sys.exit(main())
