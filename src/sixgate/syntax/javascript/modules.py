"""Backward: what a file, or a module inside a bundle, exports."""

from collections.abc import Iterator

from tree_sitter import Node

from sixgate.syntax.javascript import interop, nodes, scopes, variables
from sixgate.syntax.javascript.nodes import field
from sixgate.syntax.javascript.source import Source
from sixgate.syntax.javascript.values import SPREAD, Call, Exports, Resolver, Site, Value, Values


def exported(resolver: Resolver, module: Site, key: str) -> Iterator[Value]:
    source = module.source
    statements = resolver.entries(module) if module.node == source.root else {}
    for node in statements.get(key, []):
        if node.type == "export_specifier":
            name = field(node, "name")
            if origin := source.parent(source.parent(node)).child_by_field_name("source"):
                yield from resolver.member(_loaded(resolver, source, origin), nodes.name_of(source, name))
            else:
                yield from resolver.evaluate(module.at(name))
        elif node.type == "namespace_export":
            yield from _loaded(resolver, source, field(source.parent(node), "source"))
        else:
            yield from resolver.evaluate(module.at(node))
    if key in statements:
        return
    for origin in statements.get(SPREAD, []):
        yield from resolver.member(_loaded(resolver, source, origin), key)
    if not statements:
        yield from _commonjs(resolver, module, key)


def _loaded(resolver: Resolver, source: Source, specifier: Node) -> Values:
    return resolver.load(source, nodes.name_of(source, specifier))


def _commonjs(resolver: Resolver, module: Site, key: str) -> Iterator[Value]:
    source = module.source
    whole = assigned_exports(resolver, module)
    yield from (*whole, Exports(module)) if key == "default" else resolver.member(whole, key)
    for uses in _uses(module):
        for mention in uses.get(key, []):
            yield from variables.stored(resolver, module.at(source.parent(mention)))
        for holder in [*uses.get("", []), *map(source.parent, uses.get("exports", []))]:
            parent = source.parent(holder)
            if parent.type == "member_expression" and nodes.last_name(source, parent) == key:
                yield from variables.stored(resolver, module.at(parent))
            elif parent.type == "arguments":
                yield from defined(resolver, Call(module.at(source.parent(parent)), nodes.parts(parent)), key)


def _uses(module: Site) -> list[dict[str, list[Node]]]:
    """Of `module` and `exports`, which are a wrapper's first two parameters, in either order."""
    source, node = module.source, module.node
    if node == source.root:
        return [scopes.by_property(source, None, name) for name in ("module", "exports")]
    return [scopes.by_property(source, node, source.spelling(name)) for name in nodes.parameters(node)[:2]]


def assigned_exports(resolver: Resolver, module: Site) -> Values:
    """What `module.exports` is set to."""
    accesses = (
        module.source.parent(mention) for uses in _uses(module) for mention in uses.get("exports", [])
    )
    return tuple(value for access in accesses for value in variables.stored(resolver, module.at(access)))


def defined(resolver: Resolver, call: Call, key: str) -> Iterator[Value]:
    """What a call to a compiler's helper adds to the exports under this key."""
    source = call.site.source
    name = interop.callee_name(source, call.site.node)
    getters: Values = ()
    if interop.exports_all(name):
        yield from resolver.member(resolver.operands(call)[0], key)
    elif name == "Object.defineProperty" and len(call.arguments) == 3:
        if nodes.name_of(source, call.arguments[1]) == key:
            getters = resolver.member(resolver.operands(call)[2], "get")
    elif len(call.arguments) == 2 and interop.defines_getters(name, []):
        table = call.site.at(call.arguments[1])
        if table.node.type == "object":
            getters = resolver.member((table,), key)
        for listed, _, value, is_getter in interop.listed_exports(table):
            if listed == key and is_getter:
                getters += (table.at(value),)
            elif listed == key:
                yield from resolver.evaluate(table.at(value))
    for getter in getters:
        for result in nodes.results(getter.node) if isinstance(getter, Site) else ():
            yield from resolver.evaluate(call.site.at(result))


def index_exports(source: Source) -> Iterator[tuple[str, Node]]:
    for statement in source.root.named_children:
        if statement.type != "export_statement":
            continue
        declaration = field(statement, "declaration", "value")
        clauses = [c for c in statement.named_children if c.type in ("export_clause", "namespace_export")]
        if nodes.has_keyword(statement, "default"):
            yield "default", declaration
        elif declaration is not statement:
            yield from ((source.spelling(name), name) for name in scopes.names_in([declaration]))
        elif not clauses and (origin := statement.child_by_field_name("source")):
            yield SPREAD, origin
        for clause in clauses:
            for entry in nodes.parts(clause):
                name = nodes.name_of(source, field(entry, "alias", "name"))
                yield name, entry if clause.type == "export_clause" else clause
