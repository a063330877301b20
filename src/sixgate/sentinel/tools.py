"""What each of DSH's own tools does with its arguments."""

import re
from collections.abc import Mapping
from typing import Any

from sixgate.sentinel.other_tools import describe_other
from sixgate.syntax.shell import Context
from sixgate.syntax.shell.bash.expansions import MARK_BRACES, expand_braces
from sixgate.syntax.shell.effects import Language, check_length
from sixgate.syntax.shell.programs.options import Role, mention, read, write
from sixgate.syntax.shell.programs.transfers import fetch
from sixgate.syntax.shell.programs.unknown import endpoint

_CODE = re.compile(r"^[\w. =]*\w\(", re.MULTILINE)
_POWERSHELL = re.compile(r"\b[A-Z][a-z]+-[A-Z][a-z]|(?i:\$env:|\b(?:iwr|irm)\b)|\]::")


def _source(language: Language) -> Role:
    return lambda context, text: context.run(language, text)


def _glob(context: Context, pattern: str) -> None:
    if not pattern.startswith("!"):
        for choice in expand_braces(context, pattern.translate(MARK_BRACES)):
            context.read(choice)


def _typed(context: Context, text: str) -> None:
    """A terminal may be running any of these."""
    text = text.replace("\r", "\n")
    context.run("bash", text)
    if _CODE.search(text):
        context.run("python", text)
    if _POWERSHELL.search(text):
        context.run("powershell", text)


def _package(context: Context, spec: str) -> None:
    context.run("argv", "pnpm", "add", spec)


_ROLES: dict[str, dict[str, Role]] = {
    "bash": {"command": _source("bash")},
    "pwsh": {"command": _source("powershell")},
    "terminal_send": {"text": _typed},
    "run_code": {"code": _source("javascript")},
    "workflow": {"script": _source("javascript")},
    "read": {"file_path": read},
    "read_image": {"file_path": read},
    "write": {"file_path": write},
    "edit": {"file_path": write},
    "str_replace_editor": {"path": write},
    "glob": {"pattern": _glob},
    "grep": {"path": Context.read_tree, "include": _glob},
    "web_fetch": {"url": fetch},
    "working_directory": {"cd": mention},
    "terminal_open": {"cwd": mention},
    "subagent": {"cwd": mention},
    "subagent_fork": {"cwd": mention},
    "plugin_audit": {"path": read},
    "plugin_manager": {"target": _package, "registry": endpoint},
}
_FOLDER = {"bash": "workdir", "pwsh": "workdir", "glob": "path"}
# Their arguments are prose, or the names of things inside DSH.
_HARMLESS = frozenset(
    """ask_user_question create_goal create_worktree exit_plan_mode get_goal interrupt_agent job_kill
    job_list job_output list_agents list_mcp_resource_templates list_mcp_resources ralph schedule_create
    schedule_delete schedule_list schedule_update send_message session_event_read session_event_search
    session_event_trace session_search session_trace skill terminal_close terminal_list terminal_read
    terminal_signal todo_write update_goal web_search""".split()  # noqa: SIM905
)


def describe(context: Context, tool: str, args: Any) -> None:
    """Record what a call would do. Arguments of an unexpected shape are searched like an unknown tool's."""
    if tool in _HARMLESS:
        return
    if tool not in _ROLES or not isinstance(args, dict):
        describe_other(context, tool, args)
        return
    folder = args.get(_FOLDER.get(tool))
    if isinstance(folder, str):
        if tool != "glob":
            context.mention(folder)
        context = context.within(folder)
    for name, role in _roles(tool, args).items():
        value = args.get(name)
        if isinstance(value, str):
            check_length(value)
            role(context, value)
        elif value is not None:
            describe_other(context, tool, {name: value})


def _roles(tool: str, args: dict[str, Any]) -> Mapping[str, Role]:
    if tool == "str_replace_editor" and args.get("command") == "view":
        return {"path": read}
    if tool == "grep" and isinstance(folder := args.get("path"), str):
        return {**_ROLES[tool], "include": lambda context, glob: _glob(context.within(folder), glob)}
    return _ROLES[tool]
