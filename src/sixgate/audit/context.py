"""Where a plugin takes a service from DSH's context, and which services it declares."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from sixgate.audit import catalog, targets
from sixgate.audit.platform import SERVICES
from sixgate.syntax.javascript import nodes, scopes, variables
from sixgate.syntax.javascript.callers import exported_as
from sixgate.syntax.javascript.evaluate import Evaluator
from sixgate.syntax.javascript.nodes import field
from sixgate.syntax.javascript.source import Source
from sixgate.syntax.javascript.values import ANY, Exports, Items, Outside, Site, Value, union

_CONTEXT_NAME = re.compile(r"_?(?:ctx|context)|\w*[a-z]Ctx")
_DERIVED = re.compile(r"(?:\.(?:root|extend\(\)|isolate\(\)|intercept\(\)))+\Z")
_TAKES_A_PLUGIN = ("inject", "plugin", "using")
_ENTRY_EXPORTS = ((), ("default",), ("apply",), ("default", "apply"))
_DECLARES = {"variable_declarator", "pair", *nodes.FIELDS}


def services(evaluator: Evaluator, source: Source, injected: set[str]) -> Iterator[tuple[str, Site]]:
    """Each service with the expression that yields it, or the pattern that it is assigned to."""
    for name in SERVICES:
        for site, subject in (_taken_from(source, node) for node in _spellings(source, name)):
            if subject is None or not _may_be_service(source, site, name):
                continue
            if subject.type == "object_pattern":
                values = union(variables.incoming(evaluator, Site(source, subject)))
            else:
                values = evaluator.evaluate(Site(source, subject))
            is_named = subject.end_byte - subject.start_byte < 60 and source.spelling(subject).endswith("ctx")
            if any(_is_context(evaluator, value, is_named, name in injected) for value in values):
                yield name, Site(source, site)


def _spellings(source: Source, name: str) -> Iterator[Node]:
    """The name as a property or a string, and the mentions of a constant that holds it."""
    for token in source.tokens(name):
        if token.type == "string_fragment":
            yield (literal := source.parent(token))
            if (declarator := source.parent(literal)).type == "variable_declarator":
                constant = source.spelling(field(declarator, "name"))
                mentions = scopes.references(source, scopes.scope_of(source, declarator, constant), constant)
                yield from (node for node in mentions if source.parent(node).type != "member_expression")
        elif token.type != "identifier":
            yield token


def _may_be_service(source: Source, site: Node, name: str) -> bool:
    """A quick test, which spares asking where the object of `a.fs.readFile` comes from."""
    access = source.parent(site)
    return access.type != "member_expression" or bool(
        catalog.member(f"ctx.{name}", nodes.last_name(source, access))
    )


def _taken_from(source: Source, node: Node) -> tuple[Node, Node | None]:
    """As `property_read`, and for `a.get("fs")` too."""
    parent = source.parent(node)
    if parent.type == "arguments":
        method = nodes.callee(call := source.parent(parent))
        if method.type == "member_expression" and nodes.last_name(source, method) == "get":
            return call, nodes.bare(field(method, "object"))
    return nodes.property_read(source, node)


def _is_context(evaluator: Evaluator, value: Value, is_named: bool, is_injected: bool) -> bool:
    if not isinstance(value, Outside):
        return False
    path = _DERIVED.sub("", value.path)
    if is_named or path.endswith((".ctx", "cordis.Context()")):
        return True
    if path or value.parameter is None:
        return False
    source, parameter = value.parameter.source, value.parameter.node
    if _CONTEXT_NAME.fullmatch(source.spelling(field(parameter, "pattern"))):
        return True
    if re.search(r"\bContext\b", source.spelling(field(parameter, "type"))):
        return True
    function = nodes.enclosing(source, parameter, nodes.FUNCTIONS)
    if function is None or nodes.parameters(function)[:1] != [parameter]:
        return False
    return is_injected or _is_plugin(evaluator, Site(source, function))


def _is_plugin(evaluator: Evaluator, function: Site) -> bool:
    """Whether DSH calls this function with a context."""
    source, node = function.source, function.node
    parent = source.parent(node)
    if parent.type == "arguments":
        return nodes.last_name(source, nodes.callee(source.parent(parent))) in _TAKES_A_PLUGIN
    if nodes.function_name(source, node) == "apply":
        return True
    entry = Site(source, source.parent(parent) if parent.type == "class_body" else node)
    return any(keys in _ENTRY_EXPORTS for keys in exported_as(evaluator, entry))


def injected(evaluator: Evaluator, source: Source) -> set[str]:
    """The names in `inject = [...]` and in `ctx.inject([...])`."""
    values: list[Value] = []
    for token in source.tokens("inject"):
        parent = source.parent(token)
        outer = source.parent(parent)
        if parent.type == "export_specifier":
            values += evaluator.member((Exports(Site(source, source.root)),), "inject")
        elif parent.type in _DECLARES and nodes.key_of(parent) == token:
            values += evaluator.evaluate(Site(source, field(parent, "value")))
        elif parent.type == "member_expression" and outer.type == "assignment_expression":
            values += evaluator.evaluate(Site(source, outer))
        elif parent.type == "member_expression" and outer.type == "call_expression":
            given = [
                v for first in nodes.arguments(outer)[:1] for v in evaluator.evaluate(Site(source, first))
            ]
            values += [value for value in given if isinstance(value, Items)]
    names: set[str] = set()
    for value in values:
        if isinstance(value, Site) and value.node.type == "object":
            keys = evaluator.entries(value).keys()
            values += [v for key in keys & {"required", "optional"} for v in evaluator.member((value,), key)]
            names.update(keys - {"required", "optional"})
        elif isinstance(value, Items):
            names.update(targets.strings(evaluator.member((value,), ANY)))
    return {name for name in names if re.fullmatch(r"[\w.:/@-]{1,80}", name)}
