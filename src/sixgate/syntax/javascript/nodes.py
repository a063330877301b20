"""What the grammars call things, and how to read their plainest nodes."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from sixgate.syntax.javascript.source import Source

FUNCTION_DECLARATIONS = frozenset({"function_declaration", "generator_function_declaration"})
FUNCTION_EXPRESSIONS = frozenset({"function_expression", "generator_function"})
FUNCTIONS = FUNCTION_DECLARATIONS | FUNCTION_EXPRESSIONS | {"arrow_function", "method_definition"}
CLASS_DECLARATIONS = frozenset({"class_declaration", "abstract_class_declaration"})
CLASSES = CLASS_DECLARATIONS | {"class"}
FIELDS = frozenset({"field_definition", "public_field_definition"})
CALLS = frozenset({"call_expression", "new_expression"})
ACCESSES = frozenset({"member_expression", "subscript_expression"})
ASSIGNMENTS = frozenset({"assignment_expression", "augmented_assignment_expression"})
DEFAULTS = frozenset({"assignment_pattern", "object_assignment_pattern"})
TYPED_PARAMETERS = frozenset({"required_parameter", "optional_parameter"})
VARIABLES = frozenset(
    {"identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern"}
)
# Each has the value of one child: the first, or the last. A promise is taken for its result.
WRAPPERS = {
    "parenthesized_expression": 0,
    "await_expression": 0,
    "as_expression": 0,
    "satisfies_expression": 0,
    "non_null_expression": 0,
    "instantiation_expression": 0,
    "computed_property_name": 0,
    "type_assertion": -1,
    "sequence_expression": -1,
}
# Statements that hold statements.
COMPOUND = frozenset(
    {"statement_block", "else_clause", "catch_clause", "finally_clause", "switch_body", "switch_case"}
    | {"switch_default", "export_statement"}
    | {
        f"{kind}_statement"
        for kind in ("if", "for", "for_in", "while", "do", "try", "switch", "labeled", "with")
    }
)

_ESCAPE = re.compile(r"\\(?:u\{(\w{1,6})\}|u(\w{4})|x(\w\w)|([0-7]{1,3})|(\r\n|.))", re.DOTALL)
_NAMED_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "v": "\v", "\n": "", "\r\n": ""}


def field(node: Node, *names: str) -> Node:
    """The first of these fields that the node has. Broken code may have none; then the node stands in."""
    for name in names:
        if child := node.child_by_field_name(name):
            return child
    return node


def parts(node: Node) -> list[Node]:
    return [child for child in node.named_children if not child.is_extra]


def has_keyword(node: Node, *keywords: str) -> bool:
    return any(child.type in keywords for child in node.children)


def is_changed(source: Source, node: Node) -> bool:
    """Whether the expression is only assigned to or deleted, and not read."""
    parent = source.parent(node)
    if parent.type == "assignment_expression":
        return field(parent, "left") == node
    return parent.type == "unary_expression" and field(parent, "operator").type == "delete"


def contains(outer: Node, inner: Node) -> bool:
    return outer.start_byte <= inner.start_byte and inner.end_byte <= outer.end_byte


def bare(node: Node) -> Node:
    """The expression without parentheses, casts and `await`."""
    while node.type in WRAPPERS and (children := parts(node)):
        node = children[WRAPPERS[node.type]]
    return node


def callee(call: Node) -> Node:
    return bare(field(call, "function", "constructor"))


def arguments(call: Node) -> list[Node]:
    """A tagged template is its tag's one argument."""
    given = call.child_by_field_name("arguments")
    return [] if given is None else parts(given) if given.type == "arguments" else [given]


def parameters(function: Node) -> list[Node]:
    if single := function.child_by_field_name("parameter"):
        return [single]
    listed = function.child_by_field_name("parameters")
    return [node for node in parts(listed) if field(node, "pattern").type != "this"] if listed else []


def items(array: Node) -> Iterator[tuple[int, Node]]:
    """The elements of an array or its pattern, with their positions, holes counted."""
    position = 0
    for child in array.children:
        if child.type == ",":
            position += 1
        elif child.is_named and not child.is_extra:
            yield position, child


def statements(block: Node) -> Iterator[Node]:
    """Every statement in a block, however nested, but not those of inner functions."""
    waiting = [block]
    while waiting:
        node = waiting.pop()
        yield node
        if node.type in COMPOUND or node.type == "program":
            waiting += reversed(node.named_children)


def results(function: Node) -> list[Node]:
    """The expressions that a function returns."""
    body = field(function, "body")
    if body.type != "statement_block":
        return [body]
    return [value for node in statements(body) if node.type == "return_statement" for value in parts(node)]


def enclosing(source: Source, node: Node, kinds: frozenset[str]) -> Node | None:
    while node != source.root:
        node = source.parent(node)
        if node.type in kinds:
            return node
    return None


def _unescaped(escape: re.Match[str]) -> str:
    if escape[5]:
        return _NAMED_ESCAPES.get(escape[5], escape[5])
    try:
        return chr(int(escape[4], 8) if escape[4] else int(escape[1] or escape[2] or escape[3], 16))
    except ValueError:
        return escape[0]


def unescape(text: str) -> str:
    return _ESCAPE.sub(_unescaped, text) if "\\" in text else text


def name_of(source: Source, node: Node) -> str:
    """The name that an identifier or a string literal spells."""
    spelled = source.spelling(node)
    return unescape(spelled[1:-1]) if node.type in ("string", "template_string") else spelled


def last_name(source: Source, node: Node) -> str:
    """`c` for both `c` and `a.b.c`; empty for anything else."""
    node = field(node, "property") if node.type == "member_expression" else node
    return source.spelling(node) if node.type.endswith("identifier") else ""


def function_name(source: Source, function: Node) -> str:
    """Its own name, or the one that it is assigned to."""
    named = function.child_by_field_name("name") or field(source.parent(function), "left", "key", "name")
    return last_name(source, named)


def key_of(member: Node) -> Node:
    """The name of an entry in an object, a class or a destructuring pattern."""
    return field(member, "key", "name", "property", "left")


def property_read(source: Source, name: Node) -> tuple[Node, Node | None]:
    """For the `b` in `a.b`, `a["b"]` or `{b}`: where its value lands, and the `a` or the pattern."""
    parent = source.parent(name)
    if parent.type in ACCESSES and field(parent, "object") != name:
        return parent, bare(field(parent, "object"))
    if parent.type in ("pair_pattern", "object_assignment_pattern"):
        return field(parent, "value", "left"), source.parent(parent)
    return name, parent if parent.type == "object_pattern" else None
