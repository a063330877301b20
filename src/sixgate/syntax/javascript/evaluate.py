"""Backward: the values that an expression may have, as far as the code says."""

from collections.abc import Callable, Iterable

from tree_sitter import Node

from sixgate.syntax.javascript import members, modules, nodes
from sixgate.syntax.javascript.expressions import RULES
from sixgate.syntax.javascript.limits import MAX_OTHER_FILE
from sixgate.syntax.javascript.nodes import field
from sixgate.syntax.javascript.project import Project
from sixgate.syntax.javascript.source import Source
from sixgate.syntax.javascript.values import (
    ANY,
    ANYTHING,
    HOLE,
    MAX_ALTERNATIVES,
    Call,
    Exports,
    Items,
    Outside,
    Site,
    Value,
    Values,
    clipped,
    module_path,
    texts,
    union,
)

# Past a limit the answer is "unknown", which callers report as such.
_MAX_DEPTH = 60
_STEPS_PER_QUESTION = 1500
_STEPS_WHEN_SPENT = 40
_STEPS_IN_ALL = 30_000
_BYTES_OF_OTHER_FILES = 2_000_000
_DEFINITIONS = nodes.FUNCTIONS | nodes.CLASSES | {"object"}


class Evaluator:
    """Answers are kept, and with them the trees they point into, so use one for one file's questions."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._known: dict[tuple[Site, str], Values] = {}
        self._entries: dict[Node, dict[str, list[Node]]] = {}
        self._opened: set[str] = set()
        self._room = _BYTES_OF_OTHER_FILES
        self._depth = self._steps = self._limit = 0

    def callers(self, function: Site) -> list[Call | None]:
        """A function's calls, with None for unseen ones. `Tracer` finds them by the forward analysis."""
        return []

    def without_callers(self) -> "Evaluator":
        """A quicker evaluator, to which every parameter is unknown."""
        return self

    def spend(self) -> bool:
        """Counts one step of the present question, and says whether it may go on."""
        self.project.clock.tick()
        self._steps += 1
        return self._steps < self._limit

    def remember(
        self, site: Site, question: str, work: Callable[..., Iterable[Value]], *more: object
    ) -> Values:
        """`work(self, site, *more)`, done once. A question that leads back to itself adds nothing."""
        key = (site, question)
        if (known := self._known.get(key)) is not None:
            return known
        if not self._depth:
            self._limit = self._steps + (
                _STEPS_PER_QUESTION if self._steps < _STEPS_IN_ALL else _STEPS_WHEN_SPENT
            )
        if self._depth > _MAX_DEPTH or not self.spend():
            return ANYTHING
        self._known[key] = ()
        self._depth += 1
        try:
            values = self._known[key] = union(work(self, site, *more))
        finally:
            self._depth -= 1
        if self._depth and self._steps >= self._limit:
            del self._known[key]
        return values

    def evaluate(self, site: Site) -> Values:
        node = nodes.bare(site.node)
        kind = node.type
        if kind == "string":
            return (clipped(nodes.name_of(site.source, node).replace(HOLE, "\ufffd")),)
        if kind in _DEFINITIONS:
            return (site.at(node),)
        return self.remember(site.at(node), "", RULES[kind]) if kind in RULES else ANYTHING

    def arguments(self, call: Call, positions: Iterable[int]) -> Values:
        """What may be passed at any of these positions. An array stands for its elements."""
        found: list[Value] = []
        for site in filter(None, map(call.argument, positions)):
            is_spread = site.node.type == "spread_element"
            for value in self.evaluate(site.at(site.node.children[-1]) if is_spread else site):
                found += self.member((value,), ANY) if is_spread or isinstance(value, Items) else (value,)
        return union(found)

    def strings(self, site: Site | None) -> list[str]:
        """What the expression may be as text, with `HOLE` for what is not known."""
        return texts(self.evaluate(site)) if site else []

    def member(self, values: Values, key: str) -> Values:
        return union(found for value in values for found in members.member(self, value, key))

    def keys(self, site: Site) -> list[str]:
        """The names that the key of an entry, or an access such as `a.b` or `a[b]`, may stand for."""
        node = site.node
        if node.type == "member_expression":
            return [site.source.spelling(field(node, "property"))]
        if node.type not in ("subscript_expression", "computed_property_name"):
            return [nodes.name_of(site.source, node)]
        return self.names(site.at(field(node, "index")))

    def names(self, site: Site) -> list[str]:
        """What the expression may be as a property's name, or `ANY`."""
        return list(dict.fromkeys(ANY if HOLE in name else name for name in self.strings(site)))

    def entries(self, holder: Site) -> dict[str, list[Node]]:
        if holder.node not in self._entries:
            entries = self._entries[holder.node] = {}
            for key, entry in members.index_entries(self, holder):
                entries.setdefault(key, []).append(entry)
        return self._entries[holder.node]

    def operands(self, call: Call) -> list[Values]:
        """The values of each argument or element, with spread arrays laid out."""
        operands: list[Values] = []
        for node in call.arguments[:MAX_ALTERNATIVES]:
            if node.type != "spread_element" or not node.named_child_count:
                operands.append(self.evaluate(call.site.at(node)))
                continue
            spread = self.evaluate(call.site.at(node.named_children[-1]))
            if len(spread) == 1 and isinstance(spread[0], Items) and spread[0].elements:
                operands += spread[0].elements[:MAX_ALTERNATIVES]
            else:
                operands.append(self.member(spread, ANY))
        return operands if len(call.arguments) <= MAX_ALTERNATIVES else [*operands, ANYTHING]

    def load(self, importer: Source, specifier: str) -> Values:
        if name := self.project.resolve(importer.name, specifier):
            if name not in self._opened and self.project.files[name] <= min(self._room, MAX_OTHER_FILE):
                self._opened.add(name)
                self._room -= self.project.files[name]
            if name not in self._opened:
                return ANYTHING
        source = self.project.source(name) if name else self.project.json(importer.name, specifier)
        if source:
            return (Exports(Site(source, source.root)),)
        return (Outside(module_path(specifier)),)

    def functions(self, site: Site) -> list[Site]:
        """The functions, defined in the package, that calling this expression may run."""
        found = []
        waiting = list(self.evaluate(site))
        for value in waiting:
            if isinstance(value, Exports):
                waiting += [v for v in modules.assigned_exports(self, value.module) if v not in waiting]
            elif isinstance(value, Site) and value.node.type in nodes.FUNCTIONS:
                found.append(value)
            elif isinstance(value, Site) and value.node.type in nodes.CLASSES:
                own = [value.at(node) for node in self.entries(value).get("constructor", [])]
                waiting += own or [base for base in members.base_classes(self, value) if base not in waiting]
        return found
