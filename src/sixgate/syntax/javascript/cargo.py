"""A value on its way through the code, and the work list that carries it."""

from collections import deque
from collections.abc import Callable, Iterable
from typing import NamedTuple, Protocol

from tree_sitter import Node

from sixgate.syntax.javascript.evaluate import Evaluator
from sixgate.syntax.javascript.interop import DEFAULT_GETTER
from sixgate.syntax.javascript.limits import MAX_VISITS, TooCostlyError
from sixgate.syntax.javascript.values import ANY, Call, Site

RESULT = "\0result"
"""The key under which a function holds what it returns, and a class its instances."""
COPY = "\0copy"
"""The key that a watcher is asked about when a value is spread into a new object."""
MAX_WRAPS = 5


class Watcher(Protocol):
    """Gives the followed values their meaning. It names each by a path, such as `fs.promises`."""

    def member(self, path: str, key: str, site: Site) -> str | None:
        """The path of a property that is read or set, or None if it is of no interest. `key` may be `ANY`."""

    def call(self, path: str, call: Call) -> Iterable[str]:
        """The paths of what a call returns."""

    def escape(self, path: str, site: Site) -> None:
        """The value goes where it cannot be followed."""

    def reach(self, path: str) -> int:
        """How deep inside objects the value is worth following, up to `MAX_WRAPS`."""


class Cargo(NamedTuple):
    path: str
    wraps: tuple[str, ...] = ()
    """The keys that lead to the value from the expression that holds it, outermost first."""
    packed_at: Site | None = None
    private: bool = False
    """Held by an instance, whose own methods are the ones to use it."""
    entered: tuple[Node, Site] | None = None
    """The function that it was last passed to, and by which call; it returns to that call alone."""

    def wrapped(self, key: str, site: Site) -> "Cargo":
        return Cargo(self.path, (key, *self.wraps), self.packed_at or site, self.private, self.entered)

    def under(self, key: str) -> bool:
        return bool(self.wraps) and not self.is_result and (self.wraps[0] in (key, ANY) or key == ANY)

    @property
    def is_result(self) -> bool:
        return self.wraps[:1] == (RESULT,)


class Carrier:
    """Each expression is visited once for each cargo, the least wrapped first."""

    def __init__(
        self, evaluator: Evaluator, watcher: Watcher, enters: Callable[[str], bool] = lambda _file: True
    ) -> None:
        self.enters = enters
        """Whether to follow an export into a file that imports it."""
        self.evaluator = evaluator
        self.watcher = watcher
        self.stored: dict[tuple[str, Site], bool] = {}
        """Where values were put into objects, and whether anything has been seen to take them out."""
        self.exported: set[tuple[str, ...]] = set()
        """The keys under which files export the cargo."""
        self._waiting: list[deque[tuple[Site, Cargo]]] = [deque() for _ in range(MAX_WRAPS + 1)]
        self._seen: set[object] = set()

    def is_new(self, place: object, cargo: Cargo) -> bool:
        before = len(self._seen)
        if before > MAX_VISITS:
            raise TooCostlyError
        self._seen.add((place, cargo))
        return len(self._seen) > before

    def send(self, site: Site, cargo: Cargo) -> None:
        """The expression at `site` has this value."""
        if cargo.wraps and len(cargo.wraps) > self.watcher.reach(cargo.path):
            self.escape(site, cargo)
        elif self.is_new(site.node, cargo):
            self._waiting[len(cargo.wraps)].append((site, cargo))

    def take(self) -> tuple[Site, Cargo] | None:
        for queue in self._waiting:
            if queue:
                return queue.popleft()
        return None

    def escape(self, site: Site, cargo: Cargo) -> None:
        if not cargo.private:
            self.watcher.escape(cargo.path, cargo.packed_at or site)

    def copy(self, site: Site, cargo: Cargo) -> None:
        """The object at `site` takes over all the value's members."""
        if cargo.wraps:
            self.send(site, cargo)
        else:
            self.escape(site, cargo)
            if copied := self.member(cargo, COPY, site):
                self.send(site, copied)

    def mark_read(self, cargo: Cargo) -> None:
        if cargo.packed_at:
            self.stored[cargo.path, cargo.packed_at] = True

    def unwrapped(self, cargo: Cargo) -> Cargo:
        if len(cargo.wraps) > 1:
            return cargo._replace(wraps=cargo.wraps[1:])
        self.mark_read(cargo)
        return Cargo(cargo.path, entered=cargo.entered)

    def member(self, cargo: Cargo, key: str, site: Site) -> Cargo | None:
        """The cargo of a property, if the property carries any."""
        if not cargo.wraps:
            path = self.watcher.member(cargo.path, key, site)
            return None if path is None else Cargo(path, entered=cargo.entered)
        if cargo.under(key):
            return self.unwrapped(cargo)
        if cargo.is_result and key in ("prototype", DEFAULT_GETTER):
            return self.unwrapped(cargo)
        # Interop makes a module its own default export.
        return cargo if key == "default" else None
