"""Backward: what a call returns."""

import re
from collections.abc import Iterable, Iterator

from sixgate.syntax.javascript import bundles, folding, interop, members, modules, nodes
from sixgate.syntax.javascript.nodes import field
from sixgate.syntax.javascript.values import (
    ANY,
    ANYTHING,
    HOLE,
    SPREAD,
    UNKNOWN,
    Call,
    Exports,
    Frame,
    Instance,
    Items,
    Lazy,
    Outside,
    Resolver,
    Site,
    Value,
    Values,
    joined,
    texts,
    union,
)

_SELECTS = frozenset({"filter", "slice", "sort", "toSorted", "flat", "values"})
_PICKS = frozenset({"find", "findLast", "at", "pop", "shift"})
_KEEPS_SUBJECT = frozenset({"bind", "catch", "finally"})
_SCHEMA_OBJECT = re.compile(r"(?:schemastery|zod)(?:\.\w+)?\.object\Z")
_SCHEMA_NOTES = frozenset({"description", "describe", "role", "required", "optional", "volatile", "url"})


def result(resolver: Resolver, site: Site) -> Iterator[Value]:
    source, callee = site.source, nodes.callee(site.node)
    call = Call(site, nodes.arguments(site.node))
    if compiled := _of_helper(resolver, call):
        yield from compiled
        return
    if callee.type == "member_expression":
        method = nodes.last_name(source, callee)
        subjects = resolver.evaluate(site.at(field(callee, "object")))
        plain = tuple(subject for subject in subjects if isinstance(subject, str | Items))
        for subject in plain:
            yield from _method(resolver, subject, method, call)
        if method in _KEEPS_SUBJECT or (plain and method in _SCHEMA_NOTES):
            yield from subjects
            return
        if method == "default" and call.arguments:
            # A schema's default, as in `Schema.string().default(url)`.
            yield from resolver.operands(call)[0]
        if plain and len(plain) == len(subjects):
            return
    for function in resolver.evaluate(site.at(callee)) or ANYTHING:
        yield from _called(resolver, function, call)


def _of_helper(resolver: Resolver, call: Call) -> Values:
    source, node = call.site.source, call.site.node
    name = interop.callee_name(source, node)
    if interop.passes_on(name):
        return tuple(value for operand in resolver.operands(call) for value in operand)
    if interop.gets_default(name) and len(call.arguments) == 1:
        return (Lazy(resolver.operands(call)[0]),)
    if generator := interop.async_body(source, node):
        return returned(resolver, call.site.at(generator))
    wrapper = bundles.wrapper_by_id(call)
    return (Exports(wrapper),) if wrapper else ()


def _called(resolver: Resolver, function: Value, call: Call) -> Iterable[Value]:
    if isinstance(function, Outside):
        return _builtin(resolver, function, call)
    if isinstance(function, Lazy):
        return function.results
    if isinstance(function, Exports):
        whole = modules.assigned_exports(resolver, function.module)
        return [
            v for inner in whole if not isinstance(inner, Exports) for v in _called(resolver, inner, call)
        ] or ANYTHING
    if not isinstance(function, Site):
        return ANYTHING
    if wrapper := bundles.lazily_wrapped(function, call):
        return (Lazy((Exports(wrapper),)),)
    if call.site.node.type == "new_expression":
        return (Instance(function),)
    if function.node.type not in nodes.FUNCTIONS:
        return ANYTHING
    if call.arguments and interop.is_import_helper(function):
        return resolver.operands(call)[0]
    return returned(
        resolver, Site(function.source, function.node, Frame(function.node, call, function.frame))
    )


def returned(resolver: Resolver, function: Site) -> Values:
    return union(v for node in nodes.results(function.node) for v in resolver.evaluate(function.at(node)))


def _builtin(resolver: Resolver, function: Outside, call: Call) -> Iterator[Value]:
    path, source = function.path, call.site.source
    if interop.is_loader((function,)) and call.arguments:
        for specifier in texts(resolver.operands(call)[0]):
            yield from ANYTHING if HOLE in specifier else resolver.load(source, specifier)
    elif operation := folding.function(path):
        yield from folding.apply(operation, resolver.operands(call))
    elif path.endswith(".get") and call.arguments and call.arguments[0].type == "string":
        # A service is the same by `ctx.get("fs")` as by `ctx.fs`.
        owner = Outside(path.removesuffix(".get"), function.parameter)
        yield from resolver.member((owner,), nodes.name_of(source, call.arguments[0]))
    elif path.endswith((".fs.resolve", ".shell.resolve", ".fs.processPath")) and call.arguments:
        # DSH's services turn a path into a target, and a request into a command, this way.
        yield from resolver.operands(call)[0]
    elif (path == "globalThis.Map" or _SCHEMA_OBJECT.search(path)) and call.arguments:
        # A Map is folded to its list of pairs, and a schema to its defaults.
        yield from resolver.operands(call)[0]
    elif path.startswith("globalThis.Object.") and call.arguments:
        yield _listing(resolver, path.rpartition(".")[2], resolver.operands(call)[0])
    elif path.endswith(".resolve") and path.rpartition(".")[0] in (*interop.LOADERS, "import.meta"):
        yield from resolver.operands(call)[0] if call.arguments else ()
    else:
        yield Outside(f"{path}()", function.parameter) if len(path) < members.LONGEST_PATH else UNKNOWN


def _listing(resolver: Resolver, method: str, objects: Values) -> Value:
    """`Object.keys`, `values` or `entries` of object literals."""
    rows: list[Values] = []
    for literal in objects:
        if not isinstance(literal, Site) or method not in ("keys", "values", "entries"):
            rows.append(ANYTHING)
            continue
        for key in resolver.entries(literal):
            name = ANYTHING if key in (ANY, SPREAD) else (key,)
            values = resolver.member((literal,), key) if method != "keys" else name
            rows.append((Items((name, values)),) if method == "entries" else values)
    return Items(tuple(rows), ordered=False)


def _method(resolver: Resolver, subject: str | Items, method: str, call: Call) -> Iterable[Value]:
    if isinstance(subject, str):
        operation = folding.STRING_METHODS.get(method)
        return folding.apply(operation, [(subject,), *resolver.operands(call)]) if operation else ANYTHING
    if method == "join":
        separators = texts(resolver.operands(call)[0]) if call.arguments else [","]
        return joined(subject.elements, separators[0])
    if method in ("reverse", "toReversed"):
        return (Items(subject.elements[::-1], subject.ordered),)
    if method == "concat":
        added = [
            resolver.member(v, ANY) if isinstance(v[0], Items) else v for v in resolver.operands(call) if v
        ]
        return (Items((*subject.elements, *added), ordered=False),)
    if method in ("map", "flatMap") and call.arguments:
        callbacks = [f for f in resolver.operands(call)[0] if isinstance(f, Site)]
        return (Items(tuple(returned(resolver, f) for f in callbacks) or (ANYTHING,), ordered=False),)
    if method == "get":
        pairs = resolver.member((subject,), ANY)
        wanted = resolver.arguments(call, [0])
        is_known = all(isinstance(key, str) and HOLE not in key for key in wanted)
        chosen = (p for p in pairs if not is_known or set(wanted) & set(resolver.member((p,), "0")))
        return resolver.member(tuple(chosen), "1") or ANYTHING
    if method in _SELECTS:
        return (Items(subject.elements, ordered=False),)
    return resolver.member((subject,), ANY) if method in _PICKS else ANYTHING
