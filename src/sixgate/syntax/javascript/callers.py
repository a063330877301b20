"""Joins the two directions: a function is followed forward to find what its parameters may be."""

from collections.abc import Callable, Iterable

from tree_sitter import Node

from sixgate.syntax.javascript.cargo import Cargo, Carrier
from sixgate.syntax.javascript.evaluate import Evaluator
from sixgate.syntax.javascript.flow import follow
from sixgate.syntax.javascript.limits import MAX_OTHER_FILE
from sixgate.syntax.javascript.project import Project, is_test
from sixgate.syntax.javascript.values import Call, Site

_STEPS_FOR_CALLERS = 400


class _Calls:
    """Watches one function, and collects its calls."""

    def __init__(self) -> None:
        self.found: list[Call | None] = []

    def member(self, path: str, key: str, site: Site) -> str | None:
        return path if key == "default" else None

    def call(self, path: str, call: Call) -> Iterable[str]:
        self.found.append(call)
        return ()

    def escape(self, path: str, site: Site) -> None:
        self.found.append(None)

    def reach(self, path: str) -> int:
        """Enough for a method of a class that is exported."""
        return 3


def _follow_briefly(carrier: Carrier, function: Site, may_go_on: Callable[[], bool] = lambda: True) -> None:
    carrier.send(function, Cargo("function"))
    steps = iter(range(_STEPS_FOR_CALLERS))
    follow(carrier, lambda: next(steps, None) is not None and may_go_on())


def exported_as(evaluator: Evaluator, function: Site) -> set[tuple[str, ...]]:
    """The keys that lead to a function from the exports of any file."""
    carrier = Carrier(evaluator, _Calls())
    _follow_briefly(carrier, function)
    return carrier.exported


class Tracer(Evaluator):
    """An evaluator that finds a parameter's values at the function's calls."""

    def __init__(self, project: Project) -> None:
        super().__init__(project)
        self._callers: dict[Node, list[Call | None]] = {}
        self._quick = Evaluator(project)

    def without_callers(self) -> Evaluator:
        return self._quick

    def callers(self, function: Site) -> list[Call | None]:
        if function.node not in self._callers:
            calls = _Calls()
            self._callers[function.node] = calls.found
            carrier = Carrier(self, calls, lambda importer: self._may_hold_callers(importer, function))
            _follow_briefly(carrier, function, self.spend)
        return self._callers[function.node]

    def _may_hold_callers(self, importer: str, function: Site) -> bool:
        """What a test passes says nothing of what the host will, and a large bundle is slow to open."""
        is_relevant = is_test(function.source.name) or not is_test(importer)
        return is_relevant and self.project.files[importer] <= MAX_OTHER_FILE
