"""Forward: follow a value from where it appears to everywhere that it is used."""

from collections.abc import Callable

from tree_sitter import Node

from sixgate.syntax.javascript import interop, nodes, passing, storing
from sixgate.syntax.javascript.cargo import RESULT, Cargo, Carrier
from sixgate.syntax.javascript.nodes import field
from sixgate.syntax.javascript.values import ANY, Call, Site


def follow(carrier: Carrier, may_go_on: Callable[[], bool] = lambda: True) -> None:
    """Carries everything that was sent to its end. What is left when told to stop has escaped."""
    while waiting := carrier.take():
        carrier.evaluator.project.clock.tick()
        if may_go_on():
            _step(carrier, *waiting)
        else:
            carrier.escape(*waiting)
    for (path, site), was_read in carrier.stored.items():
        if not was_read:
            carrier.watcher.escape(path, site)


def _step(carrier: Carrier, site: Site, cargo: Cargo) -> None:
    node, parent = site.node, site.source.parent(site.node)
    kind = node.type
    if node.is_error:
        carrier.escape(site, cargo)
    elif kind in nodes.FUNCTION_DECLARATIONS or kind in nodes.CLASS_DECLARATIONS:
        storing.assign(carrier, site.at(field(node, "name")), cargo)
    elif kind == "method_definition":
        is_getter = nodes.has_keyword(node, "get", "static get")
        _entry(carrier, site, node, cargo._replace(wraps=cargo.wraps[1:]) if is_getter else cargo)
    elif kind == "shorthand_property_identifier":
        _entry(carrier, site, node, cargo)
    elif rule := _RULES.get(parent.type):
        rule(carrier, site, parent, cargo)


def _entry(carrier: Carrier, site: Site, entry: Node, cargo: Cargo) -> None:
    """The value of an entry in an object or a class."""
    source, holder = site.source, site.source.parent(entry)
    for key in carrier.evaluator.keys(site.at(nodes.key_of(entry))):
        if holder.type == "object":
            storing.hold(carrier, site.at(holder), cargo.wrapped(key, site), on_instance=False)
        elif key == "constructor":
            carrier.send(site.at(source.parent(holder)), cargo)
        else:
            storing.store_on_this(carrier, site.at(entry), cargo.wrapped(key, site))


def _onward(carrier: Carrier, site: Site, parent: Node, cargo: Cargo) -> None:
    if parent.type == "sequence_expression" and parent.end_byte != site.node.end_byte:
        return
    if parent.child_by_field_name("condition") != site.node:
        carrier.send(site.at(parent), cargo)


def _operand(carrier: Carrier, site: Site, parent: Node, cargo: Cargo) -> None:
    operator, is_right = field(parent, "operator").type, field(parent, "right") == site.node
    if operator in ("||", "??") or (operator == "&&" and is_right):
        carrier.send(site.at(parent), cargo)
    elif operator == "in" and is_right:
        for key in carrier.evaluator.names(site.at(field(parent, "left"))):
            carrier.member(cargo, key, site.at(parent))


def _accessed(carrier: Carrier, site: Site, parent: Node, cargo: Cargo) -> None:
    if field(parent, "object") != site.node:
        return
    if cargo.wraps and nodes.is_changed(site.source, parent):
        return
    access, call = site.at(parent), site.source.parent(parent)
    is_called = call.type == "call_expression" and field(call, "function") == parent
    for key in carrier.evaluator.keys(access):
        if is_called and passing.method_called(
            carrier, Call(site.at(call), nodes.arguments(call)), key, cargo
        ):
            continue
        if inner := carrier.member(cargo, key, access):
            carrier.send(access, inner)


def _called(carrier: Carrier, site: Site, parent: Node, cargo: Cargo) -> None:
    passing.called(carrier, Call(site.at(parent), nodes.arguments(parent)), cargo)


def _yielded(carrier: Carrier, site: Site, parent: Node, cargo: Cargo) -> None:
    if interop.awaits_by_yield(site.source, parent):
        carrier.send(site.at(parent), cargo)
    else:
        carrier.escape(site, cargo)


def _assigned(carrier: Carrier, site: Site, parent: Node, cargo: Cargo) -> None:
    if field(parent, "right", "value") == site.node:
        storing.assign(carrier, site.at(field(parent, "left", "name", "pattern")), cargo)
    elif parent.type != "augmented_assignment_expression":
        return
    if parent.type in nodes.ASSIGNMENTS:
        carrier.send(site.at(parent), cargo)


def _in_entry(carrier: Carrier, site: Site, parent: Node, cargo: Cargo) -> None:
    if field(parent, "value") == site.node:
        _entry(carrier, site, parent, cargo)


def _in_array(carrier: Carrier, site: Site, parent: Node, cargo: Cargo) -> None:
    short = parent.child_count < 100
    position = next((str(at) for at, item in nodes.items(parent) if item == site.node), ANY) if short else ANY
    carrier.send(site.at(parent), cargo.wrapped(position, site))


def _spread(carrier: Carrier, site: Site, parent: Node, cargo: Cargo) -> None:
    holder = site.source.parent(parent)
    if holder.type == "object":
        carrier.copy(site.at(holder), cargo)
    elif holder.type == "array" and cargo.wraps:
        carrier.send(site.at(holder), cargo._replace(wraps=(ANY, *cargo.wraps[1:])))
    else:
        carrier.escape(site.at(parent), cargo)


def _returned(carrier: Carrier, site: Site, parent: Node, cargo: Cargo) -> None:
    if parent.type == "return_statement":
        passing.returned(carrier, site, nodes.enclosing(site.source, parent, nodes.FUNCTIONS), cargo)
    elif field(parent, "body") == site.node:
        passing.returned(carrier, site, parent, cargo)


def _exported(carrier: Carrier, site: Site, parent: Node, cargo: Cargo) -> None:
    if parent.type == "export_statement":
        is_whole = nodes.has_keyword(parent, "=")
        storing.export(carrier, site, cargo if is_whole else cargo.wrapped("default", site))
    elif field(parent, "name") == site.node:
        statement = site.source.parent(site.source.parent(parent))
        if not statement.child_by_field_name("source") and not nodes.has_keyword(statement, "type"):
            name = nodes.name_of(site.source, field(parent, "alias", "name"))
            storing.export(carrier, site, cargo.wrapped(name, site))


def _iterated(carrier: Carrier, site: Site, parent: Node, cargo: Cargo) -> None:
    if field(parent, "right") != site.node:
        return
    if cargo.under(ANY) and field(parent, "operator").type == "of":
        storing.assign(carrier, site.at(field(parent, "left")), carrier.unwrapped(cargo))
    else:
        carrier.escape(site, cargo)


def _extended(carrier: Carrier, site: Site, _parent: Node, cargo: Cargo) -> None:
    subclass = nodes.enclosing(site.source, site.node, nodes.CLASSES)
    if subclass is None:
        return
    if cargo.wraps[:1] == (RESULT,) and cargo.wraps[1:]:
        storing.hold(carrier, site.at(subclass), cargo._replace(wraps=cargo.wraps[1:]), on_instance=True)
        return
    calls = [
        call
        for call in map(site.source.parent, site.source.tokens("super", subclass))
        if call.type in nodes.CALLS
    ]
    for call in calls:
        _called(carrier, site, call, cargo)
    if not calls:
        carrier.send(site.at(subclass), cargo)


def _lost(carrier: Carrier, site: Site, _parent: Node, cargo: Cargo) -> None:
    carrier.escape(site, cargo)


# By the kind of the expression's parent. Under any other, such as `typeof` or `if`, the value ends unused.
_RULES: dict[str, Callable[[Carrier, Site, Node, Cargo], None]] = {
    **dict.fromkeys([*nodes.WRAPPERS, "ternary_expression"], _onward),
    **dict.fromkeys(nodes.ACCESSES, _accessed),
    **dict.fromkeys(nodes.CALLS, _called),
    **dict.fromkeys([*nodes.ASSIGNMENTS, *nodes.DEFAULTS, *nodes.TYPED_PARAMETERS], _assigned),
    **dict.fromkeys(["pair", *nodes.FIELDS], _in_entry),
    **dict.fromkeys(["return_statement", "arrow_function"], _returned),
    **dict.fromkeys(["export_statement", "export_specifier"], _exported),
    **dict.fromkeys(["class_heritage", "extends_clause"], _extended),
    **dict.fromkeys(["with_statement", "throw_statement", "jsx_expression", "template_substitution"], _lost),
    "variable_declarator": _assigned,
    "binary_expression": _operand,
    "arguments": passing.passed,
    "array": _in_array,
    "yield_expression": _yielded,
    "spread_element": _spread,
    "for_in_statement": _iterated,
}
