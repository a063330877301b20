"""Backward: one rule for each kind of expression."""

from collections.abc import Callable, Iterable, Iterator

from sixgate.syntax.javascript import calls, interop, members, nodes, owners, variables
from sixgate.syntax.javascript.folding import PACKAGE
from sixgate.syntax.javascript.nodes import field
from sixgate.syntax.javascript.values import (
    ANYTHING,
    UNKNOWN,
    Call,
    Instance,
    Items,
    Outside,
    Resolver,
    Site,
    Value,
    Values,
    joined,
)

_CHOICES = frozenset({"||", "??", "||=", "??="})


def _number(_resolver: Resolver, site: Site) -> Values:
    try:
        return (int(site.source.spelling(site.node)[:40], 0),)
    except ValueError:
        return ANYTHING


def _template(resolver: Resolver, site: Site) -> Values:
    return joined(
        resolver.evaluate(site.at(inner[-1]))
        if (inner := piece.type == "template_substitution" and nodes.parts(piece))
        else (nodes.unescape(site.source.spelling(piece)),)
        for piece in site.node.named_children
    )


def _binary(resolver: Resolver, site: Site) -> Values:
    node = site.node
    operator = field(node, "operator").type
    if operator == "+":
        terms = []
        while node.type == "binary_expression" and field(node, "operator").type == "+":
            terms.append(field(node, "right"))
            node = field(node, "left")
        return joined(resolver.evaluate(site.at(term)) for term in [node, *reversed(terms)])
    if operator not in _CHOICES and operator not in ("&&", "+="):
        return ANYTHING
    right = resolver.evaluate(site.at(field(node, "right")))
    if operator == "&&":
        return right
    left = resolver.evaluate(site.at(field(node, "left")))
    return joined([left, right]) if operator == "+=" else left + right


def _of_fields(*names: str) -> Callable[[Resolver, Site], Iterator[Value]]:
    return lambda resolver, site: (
        value for name in names for value in resolver.evaluate(site.at(field(site.node, name)))
    )


def _access(resolver: Resolver, site: Site) -> Iterator[Value]:
    subject = site.at(nodes.bare(field(site.node, "object")))
    if subject.node.type == "meta_property":
        file = f"{PACKAGE}/{site.source.name}"
        places = {"url": f"file://{file}", "filename": file, "dirname": file.rpartition("/")[0]}
        name = resolver.keys(site)[0]
        yield places.get(name) or Outside(f"import.meta.{name}")
        return
    values = resolver.evaluate(subject)
    for key in resolver.keys(site):
        yield from resolver.member(values, key)


def _yield(resolver: Resolver, site: Site) -> Values:
    is_await = interop.awaits_by_yield(site.source, site.node)
    return resolver.evaluate(site.at(site.node.children[-1])) if is_await else ANYTHING


def _this(_resolver: Resolver, site: Site) -> Values:
    owner = owners.this_owner(site.source, site.node)
    if owner is None:
        return (UNKNOWN,)
    return (Instance(Site(site.source, owner[0])) if owner[1] else site.at(owner[0]),)


def _super(resolver: Resolver, site: Site) -> Values:
    owner = owners.this_owner(site.source, site.node)
    bases = members.base_classes(resolver, site.at(owner[0])) if owner else ()
    return (*bases, *map(Instance, bases))


RULES: dict[str, Callable[[Resolver, Site], Iterable[Value]]] = {
    "number": _number,
    "true": lambda _resolver, _site: (True,),
    "false": lambda _resolver, _site: (False,),
    "null": lambda _resolver, _site: (),
    "undefined": lambda _resolver, _site: (),
    "import": lambda _resolver, _site: (Outside("import"),),
    "array": lambda resolver, site: (Items(tuple(resolver.operands(Call(site, nodes.parts(site.node))))),),
    "template_string": _template,
    "binary_expression": _binary,
    "augmented_assignment_expression": _binary,
    "assignment_expression": _of_fields("right"),
    "ternary_expression": _of_fields("consequence", "alternative"),
    "yield_expression": _yield,
    "this": _this,
    "super": _super,
    **dict.fromkeys(nodes.VARIABLES | {"type_identifier"}, variables.variable),
    **dict.fromkeys(nodes.ACCESSES, _access),
    **dict.fromkeys(nodes.CALLS, calls.result),
}
