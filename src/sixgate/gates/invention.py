"""Search for tools' arguments without letting a hostile schema stall us."""

import json
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import anyio

from sixgate.host.events import Tool
from sixgate.host.tool import run_tool

_SEARCH_S = 30
# Only patterns and references can make a schema take longer than its size.
_UNBOUNDED = re.compile(r'"(pattern|patternProperties|\$\w*[rR]ef)": ')


async def invent_arguments(tools: Sequence[Tool]) -> list[dict[str, Any] | None]:
    from sixgate.gates import arguments

    schemas = [tool.parameters for tool in tools]
    risky = [schema for schema in schemas if _UNBOUNDED.search(json.dumps(schema))]
    answers: list[dict[str, Any] | None] = [None] * len(risky)
    if risky:
        with anyio.move_on_after(_SEARCH_S):
            limits = ["prlimit", f"--as={2 << 30}"]
            run = await run_tool(
                *limits,
                sys.executable,
                "-P",
                "-m",
                arguments.__name__,
                cwd=Path("/"),
                given=json.dumps(risky),
            )
            answers = json.loads(run.stdout) if run.ok else answers
    return [
        answers[risky.index(schema)] if schema in risky else arguments.arguments_for(schema)
        for schema in schemas
    ]
