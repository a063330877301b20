"""The stand-in model: reads the host's requests, in Anthropic's Messages format, and writes answers."""

import json
from dataclasses import dataclass
from typing import Any

import msgspec

# Inside the sandbox's own network, so the port is always free.
ENVIRONMENT = {"DEEPSEEK_BASE_URL": "http://127.0.0.1:47613", "DEEPSEEK_API_KEY": "stand-in"}


class OfferedTool(msgspec.Struct):
    name: Any = None
    input_schema: Any = None


class _Block(msgspec.Struct):
    type: str = ""
    is_error: bool = False
    content: Any = None


class _Message(msgspec.Struct):
    content: str | list[_Block] = ""


class Prompt(msgspec.Struct):
    tools: list[OfferedTool] = []
    messages: list[_Message] = []

    @property
    def tool_errors(self) -> list[str | None]:
        """For each tool result so far, its error."""
        blocks = [block for m in self.messages if isinstance(m.content, list) for block in m.content]
        return [_text(b.content) if b.is_error else None for b in blocks if b.type == "tool_result"]


@dataclass(frozen=True)
class ToolUse:
    name: str
    arguments: dict[str, Any]


def read_prompt(body: str) -> Prompt:
    try:
        return msgspec.json.decode(body, type=Prompt)
    except (msgspec.DecodeError, RecursionError):
        return Prompt()


def stream_answer(answer: str | ToolUse, number: int) -> str:
    block: dict[str, Any]
    if isinstance(answer, str):
        block, stop = {"type": "text", "text": ""}, "end_turn"
        delta = {"type": "text_delta", "text": answer}
    else:
        block, stop = (
            {"type": "tool_use", "id": f"call_{number}", "name": answer.name, "input": {}},
            "tool_use",
        )
        delta = {"type": "input_json_delta", "partial_json": json.dumps(answer.arguments)}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {
        "id": f"message_{number}",
        "type": "message",
        "role": "assistant",
        "content": [],
        "usage": usage,
    }
    events: dict[str, dict[str, Any]] = {
        "message_start": {"message": message},
        "content_block_start": {"index": 0, "content_block": block},
        "content_block_delta": {"index": 0, "delta": delta},
        "content_block_stop": {"index": 0},
        "message_delta": {"delta": {"stop_reason": stop}, "usage": usage},
        "message_stop": {},
    }
    return "".join(
        f"event: {kind}\ndata: {json.dumps({'type': kind, **rest})}\n\n" for kind, rest in events.items()
    )


def _text(content: object) -> str:
    if isinstance(content, list):
        return " ".join(str(part.get("text", "")) for part in content if isinstance(part, dict))
    return str(content)
