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
_DECLARATORS = frozenset({"variable_declarator"})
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
# `this` means something else inside these.
_THIS_OWNERS = (nodes.FUNCTIONS - {"arrow_function"}) | nodes.FIELDS | {"class_static_block"}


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
        declarations = set(declared(source, scope)[name] if scope else ())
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


def this_owner(source: Source, node: Node) -> tuple[Node, bool] | None:
    """The class, object or constructor function that `this` belongs to, and whether to an instance of it."""
    member = node if node.type in _THIS_OWNERS else nodes.enclosing(source, node, _THIS_OWNERS)
    if member is None:
        return None
    holder = source.parent(member)
    if holder.type == "class_body":
        return source.parent(holder), not nodes.has_keyword(member, "static", "static get")
    holder = source.parent(holder) if holder.type == "pair" else holder
    if constructor := _constructor_of(source, field(holder, "left")):
        return constructor, True
    return (holder, False) if holder.type == "object" else (member, True)


def _constructor_of(source: Source, target: Node) -> Node | None:
    """The function `A`, if the target of an assignment is `A.prototype.name`."""
    prototype = field(target, "object")
    if target.type != "member_expression" or nodes.last_name(source, prototype) != "prototype":
        return None
    name = nodes.last_name(source, field(prototype, "object"))
    scope = scope_of(source, target, name)
    declaration = source.parent(declared(source, scope)[name][0]) if scope else target
    return declaration if declaration.type in nodes.FUNCTION_DECLARATIONS else None


def own_accesses(source: Source, owner: Node, name: str) -> list[Node]:
    """Each `this` inside `owner` that may be asked for the property `name`."""
    key = (owner.id, f"this.{name}")
    if key not in source.references:
        found = source.references[key] = []
        # A constructor function's methods stand beside it.
        is_function = owner.type in nodes.FUNCTION_DECLARATIONS
        for token in source.tokens(name, source.parent(owner) if is_function else owner):
            parent = source.parent(token)
            if parent.type == "member_expression":
                subject = field(parent, "object")
            elif pattern := token.type.endswith("pattern") and nodes.enclosing(source, token, _DECLARATORS):
                subject = field(pattern, "value")
            else:
                continue
            inner = nodes.bare(subject)
            is_this = inner.type in ("this", "super") and (
                not is_function or this_owner(source, inner) == (owner, True)
            )
            # Compilers keep `this` under this name for inner functions.
            if is_this or (inner.type == "identifier" and source.spelling(inner).startswith("_this")):
                found.append(subject)
    return source.references[key]
