"""The real DSH with the advisor in it, a scripted reviewer, and a person at the keyboard."""

import json
import re
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path

from tests.bundle.harness import Host
from tests.bundle.model import texts
from tests.waiting import eventually

KEYBOARD = Path(__file__).with_name("advisor_keyboard.mjs")
ON = {"enabled": True, "provider": "deepseek-official", "model": "reviewer"}
SILENCE = '{"note": null}'


def note(severity, text):
    return json.dumps({"note": text, "severity": severity})


def configure(user, profile="sdk", **settings):
    """Without the sentinel, which has a Python of its own and would stop the reading of secrets."""
    advisor = [{"id": "advisor", "config": settings}] if settings else []
    user.configure([{"id": "dsh-plugin-audit", "disabled": True}, *advisor], profile)


def reviews(model):
    """The text of each request to the reviewer."""
    return [texts(body["messages"][0])[0] for body in model.requests if body["model"] == "reviewer"]


def heard_by_agent(model):
    """The notes in the agent's latest request."""
    latest = next(body for body in reversed(model.requests) if body.get("tools"))
    said = (text for message in latest["messages"] for text in texts(message))
    return [text.splitlines()[0] for text in said if text.startswith("[advisor:")]


@dataclass
class Seat:
    host: Host
    port: int

    def do(self, *words):
        with closing(HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request("POST", "/", json.dumps(words))
            answer = json.load(connection.getresponse())
        assert "error" not in answer, answer
        return answer.get("value")

    def turn(self, session, *steps):
        result = self.host.turn(*steps, session=session)
        assert result.finish_reason == "completed", result.events[-1]
        return result

    def advisor(self, session, word=""):
        return self.do("type", session, f"/advisor {word}".strip())["text"]

    def status_with(self, session, pattern):
        """The status, once it matches."""
        return eventually(lambda: re.search(pattern, self.advisor(session, "status"))).string

    def reviewed(self, session, count):
        """The status after that many reviews, with the agent idle."""
        status = self.status_with(session, rf"(?s)Pending updates: 0.*reviews {count},")
        self.do("idle", session)
        return status

    def turns(self, session):
        return sum(event["type"] == "turn/start" for event in self.do("log", session))


@contextmanager
def seated(user, model, env=None):
    port = user.home / "port"
    port.unlink(missing_ok=True)
    # DSH keeps long tool results there, and does not delete them.
    (temporary := user.home / "tmp").mkdir(exist_ok=True)
    with user.boot(model, KEYBOARD, env={"TMPDIR": str(temporary), **(env or {})}) as host:
        eventually(port.exists)
        yield Seat(host, int(port.read_text()))
