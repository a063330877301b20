"""A scripted model on loopback. It speaks Anthropic Messages, as DSH's DeepSeek provider expects.

The script travels in the prompt (see `script`), so one server serves any number of sessions and subagents.
"""

import itertools
import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

_MARK = "SCRIPT:"


def script(*steps):
    """A prompt that makes the model take these steps. A step is a text, or a `(tool, arguments)` pair."""
    return _MARK + json.dumps(steps)


def texts(message):
    content = message["content"]
    return [content] if isinstance(content, str) else [b["text"] for b in content if b["type"] == "text"]


@dataclass
class Refusal:
    """An HTTP error in place of a reply."""

    status: int
    kind: str = "api_error"
    message: str = "refused"


class Model(ThreadingHTTPServer):
    """`requests` holds every request's body, and `visits` the path of every GET.

    `responders[model_id]` takes a body and returns a step or a `Refusal`, in place of the script.
    `named[name]` is a step that a script gives as `{"named": name}`, for one too large for a prompt.
    """

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests, self.visits, self.responders, self.named = [], [], {}, {}
        self.ids = itertools.count()
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def step(self, body):
        if responder := self.responders.get(body["model"]):
            return responder(body)
        if not body.get("tools"):
            return "A title"
        taken = 0
        for message in reversed(body["messages"]):
            taken += message["role"] == "assistant"
            for text in reversed(texts(message)) if message["role"] == "user" else ():
                if text.startswith(_MARK):
                    steps = json.JSONDecoder().raw_decode(text, len(_MARK))[0]
                    step = steps[taken] if taken < len(steps) else "Done."
                    return self.named[step["named"]] if isinstance(step, dict) else step
        return "There is no script."


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        self.server.visits.append(self.path)
        self._send(200, "text/plain", "visited")

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.requests.append(body)
        step = self.server.step(body)
        if isinstance(step, Refusal):
            error = {"type": "error", "error": {"type": step.kind, "message": step.message}}
            self._send(step.status, "application/json", json.dumps(error))
        else:
            events = _events(step, f"call_{next(self.server.ids)}", body["model"])
            stream = (
                f"event: {kind}\ndata: {json.dumps({'type': kind, **rest})}\n\n" for kind, rest in events
            )
            self._send(200, "text/event-stream", "".join(stream))

    def _send(self, status, kind, text):
        try:
            self.send_response(status)
            self.send_header("content-type", kind)
            self.end_headers()
            self.wfile.write(text.encode())
        except ConnectionError:
            pass  # The host gave up on a slow responder.


def _events(step, call_id, model):
    if isinstance(step, str):
        block, delta, stop = {"type": "text", "text": ""}, {"type": "text_delta", "text": step}, "end_turn"
    else:
        block = {"type": "tool_use", "id": call_id, "name": step[0], "input": {}}
        delta, stop = {"type": "input_json_delta", "partial_json": json.dumps(step[1])}, "tool_use"
    message = {"id": call_id, "type": "message", "role": "assistant", "model": model, "content": []}
    return [
        ("message_start", {"message": message | {"usage": {"input_tokens": 11, "output_tokens": 0}}}),
        ("content_block_start", {"index": 0, "content_block": block}),
        ("content_block_delta", {"index": 0, "delta": delta}),
        ("content_block_stop", {"index": 0}),
        ("message_delta", {"delta": {"stop_reason": stop}, "usage": {"output_tokens": 7}}),
        ("message_stop", {}),
    ]
