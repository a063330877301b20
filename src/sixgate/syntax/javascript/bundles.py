"""Modules inside a bundle: the functions that wrap their code, and the calls that load them."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from sixgate.syntax.javascript import interop, nodes
from sixgate.syntax.javascript.nodes import field
from sixgate.syntax.javascript.source import Source
from sixgate.syntax.javascript.values import Call, Site

_MAKES_MODULE = re.compile(rb"exports: ?\{\}")


def module_loads(source: Source, wrapper: Node) -> Iterator[Node]:
    """The calls that load a bundled module, given the function that wraps its code."""
    entry = wrapper
    while (holder := source.parent(entry)).type in ("parenthesized_expression", "pair"):
        entry = holder
    if holder.type == "array":
        key = next(str(position) for position, item in nodes.items(holder) if item == entry)
    elif holder.type == "object":
        key = nodes.name_of(source, nodes.key_of(entry))
    else:
        return
    for token in source.tokens(key):
        literal = source.parent(token) if token.type == "string_fragment" else token
        listed = source.parent(literal)
        if listed.type == "arguments" and len(nodes.parts(listed)) == 1:
            call = source.parent(listed)
            if field(call, "function").type == "identifier":
                yield call


def lazy_loader(source: Source, wrapper: Node) -> Node | None:
    """esbuild's `__commonJS(wrapper)`, whose result is a function that returns the module."""
    holder = source.parent(wrapper)
    if holder.type == "object" and holder.named_child_count == 1:
        holder = source.parent(holder)
    return source.parent(holder) if holder.type == "arguments" and len(nodes.parts(holder)) == 1 else None


def lazily_wrapped(helper: Site, call: Call) -> Site | None:
    """The wrapper, if this is a call of `__commonJS` under any name."""
    if len(call.arguments) != 1 or not _MAKES_MODULE.search(interop.helper_text(helper)):
        return None
    given = call.arguments[0]
    wrapper = given.named_children[0] if given.type == "object" and given.named_child_count else given
    return Site(call.site.source, wrapper) if wrapper.type in nodes.FUNCTIONS else None


def wrapper_by_id(call: Call) -> Site | None:
    """The wrapper that webpack's `require(id)` runs."""
    source = call.site.source
    if len(call.arguments) != 1 or nodes.callee(call.site.node).type != "identifier":
        return None
    literal = call.arguments[0]
    if literal.type not in ("number", "string") or not source.has(_MAKES_MODULE):
        return None
    for token in source.tokens(nodes.name_of(source, literal)):
        key = source.parent(token) if token.type == "string_fragment" else token
        entry = source.parent(key)
        if entry.type in ("pair", "method_definition") and nodes.key_of(entry) == key:
            wrapper = nodes.bare(field(entry, "value"))
            if wrapper.type in nodes.FUNCTIONS and re.search(r"exports|\.d\(", source.spelling(wrapper)):
                return Site(source, wrapper)
    return None
