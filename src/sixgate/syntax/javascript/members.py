"""Backward: the value of a property of an object, an array, a class or a module."""

from collections.abc import Iterable, Iterator

from tree_sitter import Node

from sixgate.syntax.javascript import folding, interop, modules, nodes, owners, scopes, variables
from sixgate.syntax.javascript.nodes import field
from sixgate.syntax.javascript.values import (
    ANY,
    SPREAD,
    UNKNOWN,
    Added,
    Exports,
    Instance,
    Items,
    Lazy,
    Outside,
    Resolver,
    Site,
    Value,
    member_path,
)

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
        return resolver.remember(value.module, f".{key}", modules.exported, key)
    if isinstance(value, Instance):
        return resolver.remember(value.of, f"this.{key}", _of_class, key, True)
    if isinstance(value, Lazy):
        return value.results if key == interop.DEFAULT_GETTER else ()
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
    for subject in owners.own_accesses(source, owner, key):
        for value in variables.stored(resolver, site.at(source.parent(subject))):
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


def index_entries(resolver: Resolver, holder: Site) -> Iterator[tuple[str, Node]]:
    """The entries of an object, a class or an enum, or the exports of a file, each under its name."""
    source, node = holder.source, holder.node
    if node == source.root:
        yield from modules.index_exports(source)
        return
    for entry in nodes.parts(field(node, "body")):
        if entry.type == "spread_element" and entry.named_child_count:
            yield SPREAD, entry
        elif entry.type not in ("decorator", "class_static_block", "method_signature", "index_signature"):
            yield from ((key, entry) for key in resolver.keys(holder.at(nodes.key_of(entry))))
