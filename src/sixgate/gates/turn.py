"""The `turn` check: one scripted agent turn that calls a built-in tool."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from sixgate.gates import samples
from sixgate.gates.places import cite, headline, of_fault
from sixgate.gates.record import Check
from sixgate.host.events import Fault, TurnResult
from sixgate.host.model import OfferedTool, Prompt, ToolUse
from sixgate.host.probe import Host, HostGoneError, OrderError
from sixgate.plugin.package import Package

TURN_S = 20
# Tried in turn until one works: a guard may well refuse one tool, but not all.
_BUILT_IN = (ToolUse("read", {"file_path": samples.FILE}), ToolUse("job_list", {}), ToolUse("get_goal", {}))
_TOOL_NAME = re.compile(r"[A-Za-z0-9_-]{1,64}")
_OTHER_PROVIDER = {"MISSING_CREDENTIAL", "AUTH", "TRANSPORT"}
_HOOK_FIX = "Make the plugin's listeners return normally, and call `next()` where they are given it."
_SCHEMA_FIX = (
    'Give `parameters` as {"type": "object", "properties": {...}, "required": [...]}, or use `defineTool`.'
)


@dataclass
class _Script:
    offered: list[OfferedTool] = field(default_factory=list)
    called: list[str] = field(default_factory=list)
    errors: list[str | None] = field(default_factory=list)
    requests: int = 0

    def __call__(self, prompt: Prompt) -> str | ToolUse:
        self.requests += 1
        if not prompt.tools:
            # The host also asks for the session's title.
            return "Done."
        self.offered, self.errors = prompt.tools, prompt.tool_errors or self.errors
        names = [tool.name for tool in prompt.tools]
        untried = [use for use in _BUILT_IN if use.name in names and use.name not in self.called]
        if None in self.errors or not untried:
            return "Done."
        self.called.append(untried[0].name)
        return untried[0]


async def take_turn(host: Host, packages: Sequence[Package], known_tools: Collection[str]) -> Check:
    """`known_tools` are not the plugin's, so their schemas are not judged."""
    host.model = script = _Script()
    unreached = host.process.meter.failed_contacts()
    result = None
    try:
        with host.process.within(TURN_S) as deadline:
            await host.try_ask("write", type(None), files=samples.ENCODED_FILES)
            result = await host.ask("turn", TurnResult, text="Read the sample file.")
    except OrderError as error:
        return _failed("No turn can start", error.fault, packages)
    except HostGoneError:
        return _failed(
            "DSH ended during the turn", host.crash or Fault(host.process.breach or "it exited"), packages
        )
    if deadline.starved:
        return Check(passed=None, reason="The machine was too busy to finish the turn.")
    if packages:
        for tool in script.offered:
            if tool.name not in list(known_tools) and (flaw := schema_flaw(tool)):
                reason = (
                    f'Real providers reject every request while the tool "{tool.name}" is offered: {flaw}.'
                )
                return Check(
                    passed=False, reason=reason, fix=_SCHEMA_FIX if "name" not in flaw else "Rename the tool."
                )
    check = _judge(result, script, packages)
    elsewhere = not script.offered and result and result.error and result.error.code in _OTHER_PROVIDER
    if check.passed is False and (
        elsewhere or (not check.location and host.process.meter.failed_contacts() > unreached)
    ):
        return Check(
            passed=None,
            reason=f"The turn needs the network or a real provider, and runs offline. {check.reason}",
        )
    return check


def schema_flaw(tool: OfferedTool) -> str | None:
    from sixgate.gates.arguments import validator_for

    schema = tool.input_schema
    if not isinstance(tool.name, str) or not _TOOL_NAME.fullmatch(tool.name):
        return "a name may have only letters, digits, _ and -, and 64 of them at most"
    if not isinstance(schema, dict) or schema.get("type") != "object":
        return 'its parameters lack "type": "object"'
    if combined := next((key for key in ("oneOf", "anyOf", "allOf") if key in schema), None):
        return f"its parameters have {combined} at the top level"
    return None if validator_for(schema) else "its parameters are not a valid JSON Schema"


def _judge(result: TurnResult | None, script: _Script, packages: Sequence[Package]) -> Check:
    if not result:
        return Check(passed=False, reason=f"The turn did not end within {TURN_S} s.", fix=_HOOK_FIX)
    if result.error:
        return _failed("Every turn fails", result.error, packages)
    if result.ending != "completed" or not script.requests:
        asked = "" if script.offered else ", before the model was asked"
        return Check(passed=False, reason=f'The turn ends as "{result.ending}"{asked}.', fix=_HOOK_FIX)
    if not script.called:
        return Check(
            passed=None,
            reason="The turn ends well, but the model is offered none of the tools that the script calls.",
        )
    if None not in script.errors:
        said = script.errors[0] if script.errors else "the model never got the result"
        return Check(
            passed=False,
            reason=f"Every built-in tool fails ({', '.join(script.called)}): {said}",
            fix=_HOOK_FIX,
        )
    return Check(passed=True, reason=f"A turn with a call to `{script.called[-1]}` completed.")


def _failed(what: str, fault: Fault, packages: Sequence[Package]) -> Check:
    where = of_fault(packages, fault)
    return Check(
        passed=False, reason=f"{what}: {headline(fault)}{cite(where)}", fix=_HOOK_FIX, location=where
    )
