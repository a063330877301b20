"""Backward: what is put into a variable, a parameter or a destructuring pattern."""

from collections.abc import Iterator

from tree_sitter import Node

from sixgate.syntax.javascript import nodes, scopes
from sixgate.syntax.javascript.folding import PACKAGE
from sixgate.syntax.javascript.nodes import field
from sixgate.syntax.javascript.values import (
    ANY,
    GLOBAL,
    UNKNOWN,
    Added,
    Call,
    Exports,
    Items,
    Outside,
    Resolver,
    Site,
    Value,
    Values,
    member_path,
    union,
)

ITERATORS = ("map", "flatMap", "forEach", "filter", "find", "findLast", "some", "every")
_DECLARES_ITSELF = nodes.FUNCTIONS | nodes.CLASSES | {"enum_declaration"}
_REASSIGNS = nodes.ASSIGNMENTS | {"object_pattern", "array_pattern", "pair_pattern"}
_GROWS = ("array", "object")
_IMPORTS = frozenset({"import_statement"})


def variable(resolver: Resolver, site: Site) -> Iterator[Value]:
    """Every value that is ever assigned to the variable, in whatever order."""
    source, name = site.source, site.source.spelling(site.node)
    scope = scopes.scope_of(source, site.node, name)
    if scope is None:
        file = f"{PACKAGE}/{source.name}"
        places: dict[str, Value] = {"__filename": file, "__dirname": file.rpartition("/")[0]}
        yield places.get(name) or Outside(member_path(GLOBAL, name))
        return
    frame = site.frame
    while frame and not nodes.contains(frame.function, scope):
        frame = frame.outer
    declarations = scopes.declared(source, scope)[name]
    yield from resolver.remember(Site(source, declarations[0], frame), "variable", _assigned, scope, name)


def _assigned(resolver: Resolver, site: Site, scope: Node, name: str) -> Iterator[Value]:
    source = site.source
    declarations = scopes.declared(source, scope)[name]
    for declaration in declarations:
        yield from incoming(resolver, site.at(declaration))
    parent = source.parent(site.node)
    if parent.type in nodes.FUNCTION_DECLARATIONS or source.parent(parent).type == "named_imports":
        return
    first_value = "object" if parent.type in nodes.CLASSES else field(parent, "value").type
    if field(source.parent(parent), "kind").type != "const" or first_value in _GROWS:
        for mentions in scopes.by_property(source, scope, name).values():
            for mention in mentions:
                yield from _changed(resolver, site.at(mention), first_value)


def _changed(resolver: Resolver, mention: Site, first_value: str) -> Iterator[Value]:
    """What one mention of a variable puts into it, or into the array or object that it holds."""
    source, parent = mention.source, mention.source.parent(mention.node)
    outer = source.parent(parent)
    if parent.type in _REASSIGNS:
        yield from incoming(resolver, mention)
    elif parent.type == "update_expression":
        yield UNKNOWN
    elif parent.type not in nodes.ACCESSES or field(parent, "object") != mention.node:
        return
    elif outer.type == "call_expression" and nodes.last_name(source, parent) in ("push", "unshift"):
        yield Items(tuple(resolver.operands(Call(mention, nodes.arguments(outer)))), ordered=False)
    elif first_value == "object" and outer.type in nodes.ASSIGNMENTS and field(outer, "left") == parent:
        yield from (Added(key, mention.at(outer)) for key in resolver.keys(mention.at(parent)))


def incoming(resolver: Resolver, site: Site) -> Iterator[Value]:
    """What is assigned to the name or pattern that stands at `site`."""
    source, node = site.source, site.node
    parent = source.parent(node)
    kind, above = parent.type, site.at(parent)
    if kind == "variable_declarator":
        if value := parent.child_by_field_name("value"):
            yield from resolver.evaluate(site.at(value))
    elif kind in nodes.ASSIGNMENTS:
        if field(parent, "left") == node:
            yield from resolver.evaluate(above)
    elif kind in nodes.DEFAULTS or kind in nodes.TYPED_PARAMETERS:
        if default := parent.child_by_field_name("right") or parent.child_by_field_name("value"):
            yield from resolver.evaluate(site.at(default))
        yield from incoming(resolver, above)
    elif kind in ("pair_pattern", "object_pattern"):
        entry = parent if kind == "pair_pattern" else node
        whole = union(incoming(resolver, site.at(source.parent(entry))))
        if entry.type == "rest_pattern":
            yield from whole
        else:
            for key in resolver.keys(site.at(nodes.key_of(entry))):
                yield from resolver.member(whole, key)
    elif kind == "array_pattern":
        position = next((str(at) for at, item in nodes.items(parent) if item == node), ANY)
        yield from resolver.member(union(incoming(resolver, above)), position)
    elif kind == "rest_pattern":
        yield from incoming(resolver, above)
    elif kind == "for_in_statement" and field(parent, "operator").type == "of":
        yield from resolver.member(resolver.evaluate(site.at(field(parent, "right"))), ANY)
    elif kind == "formal_parameters":
        yield from _passed(resolver, site, source.parent(parent))
    elif kind == "arrow_function":
        yield from _passed(resolver, site, parent)
    elif kind in _DECLARES_ITSELF:
        yield above
    elif statement := nodes.enclosing(source, node, _IMPORTS):
        specifier = field(parent if kind == "import_require_clause" else statement, "source")
        module = resolver.load(source, nodes.name_of(source, specifier))
        if kind == "import_specifier":
            yield from resolver.member(module, nodes.name_of(source, field(parent, "name")))
        else:
            yield from resolver.member(module, "default") if kind == "import_clause" else module
    else:
        yield UNKNOWN


def _passed(resolver: Resolver, parameter: Site, function: Node) -> Iterator[Value]:
    listed = nodes.parameters(function)
    position = listed.index(parameter.node) if parameter.node in listed else len(listed)
    frame = parameter.frame
    while frame and frame.function != function:
        frame = frame.outer
    if frame is None and position == 0 and (given := _given_by_method(resolver, parameter.at(function))):
        yield from given
        return
    calls: list[Call | None] = [frame.call] if frame else resolver.callers(Site(parameter.source, function))
    if not calls or None in calls:
        yield Outside("", Site(parameter.source, parameter.node))
        if position == 1 and nodes.function_name(parameter.source, function) == "apply":
            # DSH fills a plugin's second parameter from the defaults of its `Config`.
            yield from resolver.member((Exports(Site(parameter.source, parameter.source.root)),), "Config")
    for call in filter(None, calls):
        if field(parameter.node, "pattern").type == "rest_pattern":
            yield Items(tuple(resolver.operands(Call(call.site, call.arguments[position:]))))
        elif argument := call.argument(position):
            yield from resolver.evaluate(argument)


def _given_by_method(resolver: Resolver, callback: Site) -> tuple[Value, ...]:
    """What `list.map(callback)` or `promise.then(callback)` passes."""
    source = callback.source
    listed = source.parent(callback.node)
    method = nodes.callee(source.parent(listed))
    if listed.type != "arguments" or method.type != "member_expression":
        return ()
    name = nodes.last_name(source, method)
    if name != "then" and name not in ITERATORS:
        return ()
    subject = resolver.evaluate(callback.at(field(method, "object")))
    return (subject if name == "then" else resolver.member(subject, ANY)) or (UNKNOWN,)


def stored(resolver: Resolver, target: Site) -> Values:
    """What is assigned, if `target` is the left side of an assignment."""
    parent = target.source.parent(target.node)
    if parent.type in nodes.ASSIGNMENTS and field(parent, "left") == target.node:
        return resolver.evaluate(target.at(parent))
    return ()
