"""Backward: the values that an expression may have, as far as the code says."""

from collections.abc import Callable, Iterable, Iterator

from tree_sitter import Node

from sixgate.syntax.javascript import calls, members, nodes, scopes, variables
from sixgate.syntax.javascript.folding import PACKAGE
from sixgate.syntax.javascript.nodes import field
from sixgate.syntax.javascript.project import Project
from sixgate.syntax.javascript.source import Source
from sixgate.syntax.javascript.values import (
    ANY,
    ANYTHING,
    HOLE,
    MAX_ALTERNATIVES,
    UNKNOWN,
    Call,
    Exports,
    Instance,
    Items,
    Outside,
    Site,
    Value,
    Values,
    clipped,
    joined,
    module_path,
    texts,
    union,
)

# Past a limit the answer is "unknown", which callers report as such.
_MAX_DEPTH = 60
_STEPS_PER_QUESTION = 1500
_STEPS_WHEN_SPENT = 40
_STEPS_IN_ALL = 30_000
_BYTES_OF_OTHER_FILES = 1_000_000
_CHOICES = frozenset({"||", "??", "||=", "??="})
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
        return self.remember(site.at(node), "", _RULES[kind]) if kind in _RULES else ANYTHING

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
            if name not in self._opened and self.project.files[name] <= self._room:
                self._opened.add(name)
                self._room -= self.project.files[name]
            return (Exports(self.project.source(name)),) if name in self._opened else ANYTHING
        if data := self.project.json(importer.name, specifier):
            return (Exports(data),)
        return (Outside(module_path(specifier)),)

    def functions(self, site: Site) -> list[Site]:
        """The functions, defined in the package, that calling this expression may run."""
        found = []
        waiting = list(self.evaluate(site))
        for value in waiting:
            if isinstance(value, Exports):
                module = Site(value.source, value.source.root)
                waiting += [v for v in members.assigned_exports(self, module) if v not in waiting]
            elif isinstance(value, Site) and value.node.type in nodes.FUNCTIONS:
                found.append(value)
            elif isinstance(value, Site) and value.node.type in nodes.CLASSES:
                own = [value.at(node) for node in self.entries(value).get("constructor", [])]
                waiting += own or [base for base in members.base_classes(self, value) if base not in waiting]
        return found


def _number(_evaluator: Evaluator, site: Site) -> Values:
    try:
        return (int(site.source.spelling(site.node)[:40], 0),)
    except ValueError:
        return ANYTHING


def _template(evaluator: Evaluator, site: Site) -> Values:
    return joined(
        evaluator.evaluate(site.at(inner[-1]))
        if (inner := piece.type == "template_substitution" and nodes.parts(piece))
        else (nodes.unescape(site.source.spelling(piece)),)
        for piece in site.node.named_children
    )


def _binary(evaluator: Evaluator, site: Site) -> Values:
    node = site.node
    operator = field(node, "operator").type
    if operator == "+":
        terms = []
        while node.type == "binary_expression" and field(node, "operator").type == "+":
            terms.append(field(node, "right"))
            node = field(node, "left")
        return joined(evaluator.evaluate(site.at(term)) for term in [node, *reversed(terms)])
    if operator not in _CHOICES and operator not in ("&&", "+="):
        return ANYTHING
    right = evaluator.evaluate(site.at(field(node, "right")))
    if operator == "&&":
        return right
    left = evaluator.evaluate(site.at(field(node, "left")))
    return joined([left, right]) if operator == "+=" else left + right


def _of_fields(*names: str) -> Callable[[Evaluator, Site], Iterator[Value]]:
    return lambda evaluator, site: (
        value for name in names for value in evaluator.evaluate(site.at(field(site.node, name)))
    )


def _access(evaluator: Evaluator, site: Site) -> Iterator[Value]:
    subject = site.at(nodes.bare(field(site.node, "object")))
    if subject.node.type == "meta_property":
        file = f"{PACKAGE}/{site.source.name}"
        places = {"url": f"file://{file}", "filename": file, "dirname": file.rpartition("/")[0]}
        name = evaluator.keys(site)[0]
        yield places.get(name) or Outside(f"import.meta.{name}")
        return
    values = evaluator.evaluate(subject)
    for key in evaluator.keys(site):
        yield from evaluator.member(values, key)


def _this(_evaluator: Evaluator, site: Site) -> Values:
    owner = scopes.this_owner(site.source, site.node)
    if owner is None:
        return (UNKNOWN,)
    return (Instance(Site(site.source, owner[0])) if owner[1] else site.at(owner[0]),)


def _super(evaluator: Evaluator, site: Site) -> Values:
    owner = scopes.this_owner(site.source, site.node)
    bases = members.base_classes(evaluator, site.at(owner[0])) if owner else ()
    return (*bases, *map(Instance, bases))


_RULES: dict[str, Callable[[Evaluator, Site], Iterable[Value]]] = {
    "number": _number,
    "true": lambda _evaluator, _site: (True,),
    "false": lambda _evaluator, _site: (False,),
    "null": lambda _evaluator, _site: (),
    "undefined": lambda _evaluator, _site: (),
    "import": lambda _evaluator, _site: (Outside("import"),),
    "array": lambda evaluator, site: (Items(tuple(evaluator.operands(Call(site, nodes.parts(site.node))))),),
    "template_string": _template,
    "binary_expression": _binary,
    "augmented_assignment_expression": _binary,
    "assignment_expression": _of_fields("right"),
    "ternary_expression": _of_fields("consequence", "alternative"),
    "this": _this,
    "super": _super,
    **dict.fromkeys(nodes.VARIABLES | {"type_identifier"}, variables.variable),
    **dict.fromkeys(nodes.ACCESSES, _access),
    **dict.fromkeys(nodes.CALLS, calls.result),
}
