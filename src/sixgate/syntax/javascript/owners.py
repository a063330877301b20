"""What `this` belongs to, and where an object's own methods ask it for a property."""

from tree_sitter import Node

from sixgate.syntax.javascript import nodes, scopes
from sixgate.syntax.javascript.nodes import field
from sixgate.syntax.javascript.source import Source

# `this` means something else inside these.
_THIS_OWNERS = (nodes.FUNCTIONS - {"arrow_function"}) | nodes.FIELDS | {"class_static_block"}
_DECLARATORS = frozenset({"variable_declarator"})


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
    scope = scopes.scope_of(source, target, name)
    declaration = source.parent(scopes.declared(source, scope)[name][0]) if scope else target
    return declaration if declaration.type in nodes.FUNCTION_DECLARATIONS else None


def _keeps_this(source: Source, node: Node) -> bool:
    """Whether this is the variable of `const self = this`."""
    name = source.spelling(node) if node.type == "identifier" else ""
    scope = scopes.scope_of(source, node, name) if name else None
    return (
        scope is not None
        and field(source.parent(scopes.declared(source, scope)[name][0]), "value").type == "this"
    )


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
            if is_this or _keeps_this(source, inner):
                found.append(subject)
    return source.references[key]
