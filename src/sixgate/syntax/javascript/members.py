"""Backward: the value of a property of an object, an array, a class or a module."""

from collections.abc import Iterable, Iterator

from tree_sitter import Node

from sixgate.syntax.javascript import folding, interop, nodes, scopes, variables
from sixgate.syntax.javascript.nodes import field
from sixgate.syntax.javascript.source import Source
from sixgate.syntax.javascript.values import (
    ANY,
    UNKNOWN,
    Added,
    Call,
    Exports,
    Instance,
    Items,
    Outside,
    Resolver,
    Site,
    Value,
    Values,
    member_path,
)

SPREAD = "\0spread"
LONGEST_PATH = 120


def member(resolver: Resolver, value: Value, key: str) -> Iterable[Value]:
    if isinstance(value, Outside):
        path = member_path(value.path, key)
        if key == ANY or len(path) > LONGEST_PATH:
            return (UNKNOWN,)
        return (folding.CONSTANTS.get(path) or Outside(path, value.parameter),)
    if isinstance(value, str):
        return folding.url_part(value, key)
    if isinstance(value, Exports):
        return resolver.remember(Site(value.source, value.source.root), key, _exported, key)
    if isinstance(value, Instance):
        return resolver.remember(value.of, f"this.{key}", _of_class, key, True)
    if isinstance(value, Added):
        return resolver.evaluate(value.assignment) if key in (value.key, ANY) else ()
    if isinstance(value, Items):
        elements = value.elements
        if value.ordered and key.isdecimal() and len(key) < 9:
            elements = elements[int(key) : int(key) + 1]
        return [v for element in elements for v in element] if key == ANY or key.isdecimal() else (UNKNOWN,)
    if isinstance(value, Site):
        return resolver.remember(value, f".{key}", _of_literal, key)
    return (UNKNOWN,)


def _of_literal(resolver: Resolver, site: Site, key: str) -> Iterator[Value]:
    if site.node.type in nodes.CLASSES:
        yield from _of_class(resolver, site, key, False)
    elif site.node.type in nodes.FUNCTIONS:
        yield site if key == "default" else UNKNOWN
    else:
        entries = resolver.entries(site)
        named = [e for name, group in entries.items() if name != SPREAD for e in group] if key == ANY else []
        found = named or entries.get(key, [])
        for entry in found:
            yield from _entry_value(resolver, site.at(entry))
        last = found[-1].start_byte if found and key != ANY else 0
        for spread in entries.get(SPREAD, []):
            if spread.start_byte > last:
                yield from resolver.member(resolver.evaluate(site.at(spread.named_children[-1])), key)


def _entry_value(resolver: Resolver, entry: Site) -> Iterator[Value]:
    node = entry.node
    if node.type != "method_definition":
        yield from resolver.evaluate(entry.at(field(node, "value")))
    elif nodes.has_keyword(node, "get", "static get"):
        for result in nodes.results(node):
            yield from resolver.evaluate(entry.at(result))
    else:
        yield entry


def _of_class(resolver: Resolver, site: Site, key: str, on_instance: bool) -> Iterator[Value]:
    source, owner = site.source, site.node
    found = False
    if owner.type in nodes.CLASSES:
        entries = resolver.entries(site)
        for entry in entries.get(key, []):
            if nodes.has_keyword(entry, "static", "static get") != on_instance:
                found = True
                if entry.type == "method_definition" or entry.child_by_field_name("value"):
                    yield from _entry_value(resolver, site.at(entry))
        for constructor in entries.get("constructor", []):
            for name in scopes.declared(source, constructor).get(key, []):
                if is_parameter_property(source.parent(name)):
                    found = True
                    yield from variables.incoming(resolver, site.at(name))
    for subject in scopes.own_accesses(source, owner, key):
        for value in _stored(resolver, site.at(source.parent(subject))):
            found = True
            yield value
    if not found:
        bases = base_classes(resolver, site)
        yield from resolver.member(tuple(map(Instance, bases)) if on_instance else bases, key)
        yield Outside(f"this.{key}")


def is_parameter_property(parameter: Node) -> bool:
    return parameter.type in nodes.TYPED_PARAMETERS and nodes.has_keyword(
        parameter, "accessibility_modifier", "readonly"
    )


def base_classes(resolver: Resolver, site: Site) -> tuple[Site, ...]:
    heritage = (child for child in site.node.children if child.type == "class_heritage")
    named = [field(base, "value") for clause in heritage for base in nodes.parts(clause)[:1]]
    return tuple(v for base in named for v in resolver.evaluate(site.at(base)) if isinstance(v, Site))


def _stored(resolver: Resolver, target: Site) -> Values:
    """What is assigned, if `target` is the left side of an assignment."""
    parent = target.source.parent(target.node)
    if parent.type in nodes.ASSIGNMENTS and field(parent, "left") == target.node:
        return resolver.evaluate(target.at(parent))
    return ()


def _exported(resolver: Resolver, module: Site, key: str) -> Iterator[Value]:
    source = module.source
    statements = resolver.entries(module)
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
    yield from (*whole, Exports(source)) if key == "default" else resolver.member(whole, key)
    for holder in resolver.remember(module, "\0holders", _export_holders):
        if not isinstance(holder, Site):
            continue
        parent = source.parent(holder.node)
        if parent.type == "member_expression" and nodes.last_name(source, parent) == key:
            yield from _stored(resolver, module.at(parent))
        elif parent.type == "arguments":
            call = Call(module.at(source.parent(parent)), nodes.parts(parent))
            name = interop.callee_name(source, call.site.node)
            if interop.exports_all(name):
                yield from resolver.member(resolver.operands(call)[0], key)
            elif name == "Object.defineProperty" and len(call.arguments) == 3:
                _, names, descriptors = resolver.operands(call)
                for getter in resolver.member(descriptors, "get") if key in names else ():
                    for result in nodes.results(getter.node) if isinstance(getter, Site) else ():
                        yield from resolver.evaluate(module.at(result))


def _export_holders(_resolver: Resolver, module: Site) -> Iterator[Value]:
    source = module.source
    yield from map(module.at, scopes.references(source, None, "exports"))
    yield from map(module.at, _module_exports(source))


def _module_exports(source: Source) -> list[Node]:
    accesses = map(source.parent, scopes.references(source, None, "module"))
    return [access for access in accesses if nodes.last_name(source, access) == "exports"]


def assigned_exports(resolver: Resolver, module: Site) -> Values:
    """What `module.exports` is set to."""
    return tuple(v for access in _module_exports(module.source) for v in _stored(resolver, module.at(access)))


def index_entries(resolver: Resolver, holder: Site) -> Iterator[tuple[str, Node]]:
    """The entries of an object, a class or an enum, or the exports of a file, each under its name."""
    source, node = holder.source, holder.node
    if node == source.root:
        yield from _index_exports(source)
        return
    for entry in nodes.parts(field(node, "body")):
        if entry.type == "spread_element" and entry.named_child_count:
            yield SPREAD, entry
        elif entry.type not in ("decorator", "class_static_block", "method_signature", "index_signature"):
            yield from ((key, entry) for key in resolver.keys(holder.at(nodes.key_of(entry))))


def _index_exports(source: Source) -> Iterator[tuple[str, Node]]:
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
