"""The advisor with a scripted host, under a clock that jumps to whatever is due next."""

import asyncio
import itertools
import json
import selectors

from sixgate.advisor.commands import Surroundings, run_command
from sixgate.advisor.host import Answer, Called, Ended, Failure, Returned, Said, Stepped, Text
from sixgate.advisor.sessions import Sessions, Whereabouts

ON = {"enabled": True, "provider": "local", "model": "reviewer"}
SILENCE = Answer('{"note": null}', 10)
_numbers = itertools.count()


def note(severity, text=None):
    """Without a text, one that was never said before."""
    text = text or f"The change to module_{next(_numbers)}.py is unsound."
    return Answer(json.dumps({"note": text, "severity": severity}), 10)


def failure(code, message="refused", **more):
    return Answer(failure=Failure(code, message, **more))


class _JumpingClock(selectors.SelectSelector):
    now = 0.0

    def select(self, timeout=None):
        assert timeout is not None, "this would wait for ever"
        self.now += timeout
        return []


class Stage:
    """`answers` are given in order, then `otherwise(question)`. Each takes `delay` seconds."""

    def __init__(self, folder):
        self.home, self.project = folder / "home", folder / "project"
        self.home.mkdir()
        (self.project / ".git").mkdir(parents=True)
        self.answers, self.otherwise, self.delay = [], lambda _: SILENCE, 1
        self.questions, self.asked_at, self.delivered, self.warnings = [], [], [], []
        self.clock = _JumpingClock()
        self._loop = asyncio.SelectorEventLoop(self.clock)
        self._loop.time = lambda: self.clock.now
        self._seqs, self._turns = itertools.count(), itertools.count(1)
        self.restart()

    async def ask(self, question):
        self.questions.append(question)
        self.asked_at.append(self.clock.now)
        await asyncio.sleep(self.delay)
        return self.answers.pop(0) if self.answers else self.otherwise(question)

    def deliver(self, session, manner, text):
        self.delivered.append((session, manner, text))

    def warn(self, text):
        self.warnings.append(text)

    @property
    def manners(self):
        return [manner for _, manner, _ in self.delivered]

    @property
    def update(self):
        """The messages in the latest question."""
        return self.questions[-1].text.split("# The newest messages\n")[1].rsplit("\n\n# Your review", 1)[0]

    def restart(self, environment=None, **settings):
        self.sessions = Sessions(self, self.home, environment or {})
        self.configure(**settings)
        self.session = self.sessions.at(Whereabouts("session", str(self.project)))

    def configure(self, **settings):
        self.sessions.configure(ON | settings)

    def run(self, coroutine):
        return self._loop.run_until_complete(coroutine)

    def wait(self, seconds):
        self.run(asyncio.sleep(seconds))

    def hear(self, *events):
        async def hear():
            for event in events:
                self.session.hear(event)

        self.run(hear())

    def begin(self, request="Please go on."):
        """A request of None is a turn that no human began."""
        asked = [Said("user", Text(request), next(self._seqs))] if request else []
        self.turn_number = next(self._turns)
        self.hear(Stepped(self.turn_number), *asked)

    def turn(self, *events, request="Please go on.", ending="completed", then_wait=5):
        self.begin(request)
        self.hear(*events or [said("Done.")], Ended(ending))
        self.wait(then_wait)

    def stop(self):
        """The agent takes a last step. Returns for how long its turn is held."""
        self.hear(Stepped(self.turn_number), said("Done."))
        start = self.clock.now
        self.run(self.session.before_turn_ends())
        return self.clock.now - start

    def command(self, typed="status"):
        return run_command(self.sessions, self.session, typed, Surroundings("cordis.patch.yml"))

    def close(self):
        for task in asyncio.all_tasks(self._loop):
            task.cancel()
        self.wait(0)
        self._loop.close()


def said(text):
    return Said("model", Text(text))


def tool(name, result, **arguments):
    call = f"call_{next(_numbers)}"
    result = Text(result) if isinstance(result, str) else result
    return Called(call, name, Text(json.dumps(arguments))), Returned(call, result)
