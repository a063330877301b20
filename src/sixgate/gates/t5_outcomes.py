"""T5's judgement of one tool call, and of them all. Pure."""

import json
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sixgate.gates.causes import is_failure, problem
from sixgate.gates.places import cite, headline, of_fault, of_stack
from sixgate.gates.record import Call, Problem
from sixgate.host.builds import MOUNT
from sixgate.host.events import Activity, CallResult, Tool
from sixgate.plugin.package import Package
from sixgate.text import one_line

CALL_S = 10
_LACKS_AGENT = re.compile(
    r"\bagent\b|session|undefined \(reading '(id|ctx|inject|steer|options)'\)", re.IGNORECASE
)
_HOST_EXECUTABLE = re.compile(rf"{MOUNT}/\S+64(?!-rg)")
_HOST_COMPLAINT = re.compile(r"dsh: invalid profile name|--profile <name>|error: unknown option")
_MISSING_PROGRAM = re.compile(r"spawn(?:Sync)? ([\w.+-]+) ENOENT|: ([\w.+-]+): (?:command )?not found")
_NO_INNER_SANDBOX = "no sandbox backend is usable"


@dataclass(frozen=True)
class Attempt:
    """What was seen of one call."""

    tool: Tool
    arguments: Any
    seconds: float
    result: CallResult | None = None
    """None if there was no answer."""
    host_ended: Problem | None = None
    tried_network: bool = False
    asked_model: bool = False
    activities: Sequence[Activity] = ()
    had_agent: bool = True
    starved: bool = False


def judge_call(attempt: Attempt, packages: Sequence[Package], *, single_file: bool) -> Problem | None:
    result, name = attempt.result, attempt.tool.name
    call = f"{name}({one_line(json.dumps(attempt.arguments, ensure_ascii=False), 160)})"
    if attempt.starved:
        return problem(
            "starved", f"The machine was too busy to tell whether {name} answers within {CALL_S} s."
        )
    if attempt.host_ended:
        return problem(
            "tool-error",
            f"{call}: {attempt.host_ended.reason}",
            attempt.host_ended.location,
            fix=attempt.host_ended.fix,
        )
    error = result and result.error
    if result and not error:
        return None
    fault = (result and result.thrown) or error
    thrown_at = of_fault(packages, fault) if fault else None
    where = thrown_at or of_stack(packages, attempt.tool.stack)
    said = f"failed: {headline(fault)}{cite(thrown_at)}" if fault else f"did not answer within {CALL_S} s"
    code = error.code if error else "TOOL_TIMEOUT"
    if code == "INVALID_TOOL_OUTPUT":
        # Wrong whatever the network did.
        return problem("tool-output", f"{call} {said}", where)
    spawned_host = single_file and _spawned_host(attempt.activities, said)
    program = _MISSING_PROGRAM.search(said)
    hidden_program = bool(program and shutil.which(program[1] or program[2]))
    lacked_agent = not attempt.had_agent and bool(_LACKS_AGENT.search(said))
    for applies, cause, excuse in (
        (code == "INVALID_ARGS", "needs-arguments", "did not accept the arguments that we made up"),
        (attempt.tried_network, "needs-network", "needs the network, and the sandbox is offline"),
        (attempt.asked_model, "needs-network", "needs a real model, and the sandbox is offline"),
        (spawned_host, "needs-node", "spawns process.execPath, which is not Node in this single-file DSH"),
        (hidden_program, "needs-program", "needs a program of this machine that the sandbox does not show"),
        (
            _NO_INNER_SANDBOX in said,
            "needs-program",
            "needs DSH's own sandbox, which cannot start inside ours",
        ),
        (lacked_agent, "needs-agent", "needs an agent, and the probe has none on this DSH"),
    ):
        if applies:
            return problem(cause, f"{name} {excuse}. {call} {said}", where)
    return problem("tool-timeout" if code == "TOOL_TIMEOUT" else "tool-error", f"{call} {said}", where)


def _spawned_host(activities: Sequence[Activity], said: str) -> bool:
    """DSH starts its own executable for every subprocess, which is no excuse unless it then complains."""
    spawns = [activity for activity in activities if _HOST_EXECUTABLE.search(activity.spawned)]
    return any("/dsh-subprocess" not in spawn.stack or _HOST_COMPLAINT.search(said) for spawn in spawns)


def as_call(tool: str, arguments: Any, seconds: float, found: Problem | None) -> Call:
    ms = round(seconds * 1000)
    if not found:
        return Call(tool=tool, arguments=arguments, outcome="ok", ms=ms)
    return Call(
        tool=tool,
        arguments=arguments,
        outcome="timeout" if found.cause == "tool-timeout" else "error" if is_failure(found) else "untested",
        ms=ms,
        detail=found.reason,
    )


def judge_calls(findings: Sequence[tuple[str, Problem | None]]) -> tuple[Problem | None, str | None]:
    """The gate's problem and its `tool`. A real failure outranks any tool that stayed untested."""
    if not findings:
        return problem("no-tool", "The plugin loads, and registers no tools to call."), None
    for name, found in findings:
        if found and is_failure(found):
            return found, name
    return next(((found, name) for name, found in findings if found), (None, findings[0][0]))
