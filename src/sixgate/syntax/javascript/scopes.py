"""Which declaration a name refers to, and which names refer to a declaration."""

from collections.abc import Iterator

from tree_sitter import Node

from sixgate.syntax.javascript import nodes
from sixgate.syntax.javascript.nodes import field
from sixgate.syntax.javascript.source import Source

_SCOPES = nodes.FUNCTIONS | {
    "program",
    "statement_block",
    "switch_body",
    "for_statement",
    "for_in_statement",
    "catch_clause",
    "class",
}
_NAMED_DECLARATIONS = (
    nodes.FUNCTION_DECLARATIONS | nodes.CLASS_DECLARATIONS | {"enum_declaration", "internal_module"}
)
_TYPES = frozenset(
    {"type_query", "type_annotation", "type_arguments", "type_alias_declaration", "ambient_declaration"}
)
_LISTS = frozenset(
    {"object_pattern", "array_pattern", "rest_pattern", "lexical_declaration", "variable_declaration"}
    | {"using_declaration", "import_statement", "import_clause", "named_imports", "namespace_import"}
    | {"import_require_clause"}
)
# The field under which each kind of node declares names.
_DECLARING_FIELDS = {
    "variable_declarator": ("name",),
    "pair_pattern": ("value",),
    "import_specifier": ("alias", "name"),
    **dict.fromkeys(nodes.DEFAULTS, ("left",)),
    **dict.fromkeys(nodes.TYPED_PARAMETERS, ("pattern",)),
    **dict.fromkeys(_NAMED_DECLARATIONS, ("name",)),
}


def names_in(waiting: list[Node]) -> Iterator[Node]:
    while waiting:
        node = waiting.pop()
        kind = node.type
        if kind in nodes.VARIABLES or kind == "type_identifier":
            yield node
        elif kind in _LISTS:
            waiting += node.named_children
        elif kind in _DECLARING_FIELDS and (inner := field(node, *_DECLARING_FIELDS[kind])) is not node:
            waiting.append(inner)


def _hoisted(source: Source, body: Node) -> Iterator[Node]:
    if source.text.find(b"var", *body.byte_range) >= 0:
        for node in nodes.statements(body):
            if node.type == "variable_declaration":
                yield node
            elif node.type == "for_in_statement" and field(node, "kind").type == "var":
                yield field(node, "left")


def _lexical(block: Node) -> Iterator[Node]:
    for node in block.named_children:
        kind = node.type
        if kind in ("switch_case", "switch_default"):
            yield from node.children_by_field_name("body")
        elif kind == "export_statement":
            yield field(node, "declaration")
        elif kind == "expression_statement" and node.child(0).type == "internal_module":
            yield node.child(0)
        elif kind in _NAMED_DECLARATIONS or kind in (
            "lexical_declaration",
            "using_declaration",
            "import_statement",
        ):
            yield node


def _declarers(source: Source, scope: Node) -> list[Node]:
    kind = scope.type
    if kind in nodes.FUNCTIONS:
        own_name = [field(scope, "name")] if kind in nodes.FUNCTION_EXPRESSIONS else []
        return [*own_name, *nodes.parameters(scope), *_hoisted(source, field(scope, "body"))]
    if kind == "for_in_statement":
        return [field(scope, "left")] if field(scope, "kind").type in ("let", "const") else []
    if kind in ("catch_clause", "class"):
        return [field(scope, "parameter", "name")]
    return [*_lexical(scope), *(_hoisted(source, scope) if scope == source.root else ())]


def declared(source: Source, scope: Node) -> dict[str, list[Node]]:
    """The names that a scope declares, each with the nodes that declare it."""
    names = source.scopes.get(scope.id)
    if names is None:
        names = source.scopes[scope.id] = {}
        for node in names_in(_declarers(source, scope)):
            names.setdefault(source.spelling(node), []).append(node)
    return names


def scope_of(source: Source, node: Node, name: str) -> Node | None:
    """The scope that declares the name as seen from `node`; None for a global."""
    while node != source.root:
        node = source.parent(node)
        if (node.type in _SCOPES or node == source.root) and name in declared(source, node):
            return node
    return None


def references(source: Source, scope: Node | None, name: str) -> list[Node]:
    """Every mention of a scope's variable, or of a global, as a value."""
    key = (scope.id if scope else 0, name)
    if key not in source.references:
        source.references[key] = list(_mentions(source, scope, name))
    return source.references[key]


def by_property(source: Source, scope: Node | None, name: str) -> dict[str, list[Node]]:
    """A variable's uses, by the name of the property that each asks for; "" if it asks for none."""
    key = (scope.id if scope else 0, name)
    if key not in source.uses:
        declarations = set(declared(source, scope).get(name, ()) if scope else ())
        uses: dict[str, list[Node]] = {}
        for mention in references(source, scope, name):
            if mention not in declarations:
                parent = source.parent(mention)
                asked = nodes.last_name(source, parent) if parent.type == "member_expression" else ""
                uses.setdefault(asked, []).append(mention)
        source.uses[key] = uses
    return source.uses[key]


def _mentions(source: Source, scope: Node | None, name: str) -> Iterator[Node]:
    top, word, text = scope or source.root, name.encode(errors="replace"), source.text
    position, end = top.byte_range
    while word and (start := source.find(word, position, end)) >= 0:
        position = start + len(word)
        if text[start - 1 : start] == b"." and text[start - 2 : start] != b"..":
            continue
        node = top.descendant_for_byte_range(start, position)
        if node is None or node.type not in nodes.VARIABLES or node.byte_range != (start, position):
            continue
        if scope is None and name in declared(source, top):
            return
        for inner in source.descent(top, node):
            kind = inner.type
            if kind in _TYPES or (kind in _SCOPES and name in declared(source, inner)):
                position = inner.end_byte
                break
        else:
            yield node


def is_in_type(source: Source, node: Node) -> bool:
    return nodes.enclosing(source, node, _TYPES) is not None
