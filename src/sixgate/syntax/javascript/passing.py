"""Forward: a value is called, passed to a function or returned from one."""

from tree_sitter import Node

from sixgate.syntax.javascript import interop, nodes, storing, variables
from sixgate.syntax.javascript.cargo import RESULT, Cargo, Carrier
from sixgate.syntax.javascript.limits import MAX_ARGUMENTS
from sixgate.syntax.javascript.nodes import field
from sixgate.syntax.javascript.values import ANY, Call, Site

# These look at a value without using what it can do.
_INSPECTORS = frozenset(
    {"Boolean", "Array.isArray", "Object.getPrototypeOf", "Object.setPrototypeOf", "Object.isFrozen"}
)
_ASKS_FOR_KEY = frozenset(
    {"Reflect.get", "Reflect.has", "Reflect.set", "Reflect.deleteProperty", "Object.hasOwn"}
    | {"Object.prototype.hasOwnProperty.call", "Object.getOwnPropertyDescriptor", "Object.defineProperty"}
)


def called(carrier: Carrier, call: Call, cargo: Cargo) -> None:
    if not cargo.wraps:
        for path in carrier.watcher.call(cargo.path, call):
            carrier.send(call.site, Cargo(path, entered=cargo.entered))
    elif cargo.is_result:
        carrier.send(call.site, carrier.unwrapped(cargo))
    elif cargo.under("default"):
        called(carrier, call, carrier.unwrapped(cargo))


def _spread_out(listed: list[Node]) -> list[Node]:
    """The arguments in the array that `apply` takes."""
    return nodes.parts(listed[0]) if listed and listed[0].type == "array" else listed[:1]


def method_called(carrier: Carrier, call: Call, method: str, cargo: Cargo) -> bool:
    """Handles the methods of functions, promises and arrays. False for any other."""
    given = call.arguments
    if cargo.under(method) and cargo.wraps[0] != ANY:
        return False
    if method in ("call", "apply"):
        called(carrier, Call(call.site, given[1:] if method == "call" else _spread_out(given[1:])), cargo)
    elif method in ("bind", "catch", "finally"):
        carrier.send(call.site, cargo)
        if method == "bind" and given[1:] and not cargo.wraps:
            called(carrier, Call(call.site, given[1:]), cargo)
    elif method == "then" and given:
        _enter(carrier, call, call.site.at(given[0]), 0, cargo)
    elif method in variables.ITERATORS and given and cargo.under(ANY):
        _enter(carrier, call, call.site.at(given[0]), 0, carrier.unwrapped(cargo))
        if method in ("filter", "find"):
            carrier.send(call.site, cargo if method == "filter" else carrier.unwrapped(cargo))
    else:
        return False
    return True


def _enter(carrier: Carrier, call: Call, callee: Site, position: int, cargo: Cargo) -> None:
    functions = carrier.evaluator.functions(callee)
    if not functions:
        carrier.escape(call.site, cargo)
    for function in functions:
        source, listed = function.source, nodes.parameters(function.node)
        inside = cargo._replace(entered=(function.node, call.site))
        if (
            listed
            and position >= len(listed) - 1
            and (rest := field(listed[-1], "pattern")).type == "rest_pattern"
        ):
            key = str(position - len(listed) + 1)
            storing.assign(carrier, Site(source, rest.children[-1]), inside.wrapped(key, call.site))
        elif position < len(listed):
            storing.assign(carrier, Site(source, listed[position]), inside)
        elif source.find(b"arguments", *function.node.byte_range) >= 0:
            carrier.escape(call.site, cargo)


def passed(carrier: Carrier, argument: Site, listed: Node, cargo: Cargo) -> None:
    source = argument.source
    if listed.named_child_count > MAX_ARGUMENTS:
        carrier.escape(argument, cargo)
        return
    call = Call(argument.at(source.parent(listed)), nodes.parts(listed))
    position = call.arguments.index(argument.node)
    callee = argument.at(nodes.callee(call.site.node))
    name = interop.callee_name(source, call.site.node)
    if not (
        _to_reflection(carrier, call, name, position, cargo)
        or _to_method(carrier, call, callee, position, cargo)
        or _to_helper(carrier, call, name, position, cargo)
    ):
        _enter(carrier, call, callee, position, cargo)


def _to_reflection(carrier: Carrier, call: Call, name: str, position: int, cargo: Cargo) -> bool:
    second = call.argument(1)
    if name in _ASKS_FOR_KEY and position == 0 and second:
        for key in carrier.evaluator.names(second):
            if (inner := carrier.member(cargo, key, call.site)) and name == "Reflect.get":
                carrier.send(call.site, inner)
    elif name in ("Reflect.apply", "Reflect.construct") and position == 0:
        called(carrier, Call(call.site, _spread_out(call.arguments[1 + (name == "Reflect.apply") :])), cargo)
    elif name == "Object.defineProperty" and position == 2 and second:
        value = cargo.wraps[2:] if cargo.wraps[:2] == ("get", RESULT) else cargo.wraps[1:]
        for key in carrier.evaluator.names(second):
            storing.store(carrier, call.site.at(call.arguments[0]), cargo._replace(wraps=(key, *value)))
    else:
        return name in _INSPECTORS
    return True


def _to_method(carrier: Carrier, call: Call, callee: Site, position: int, cargo: Cargo) -> bool:
    """The methods of functions, promises and arrays."""
    if callee.node.type != "member_expression":
        return False
    method, subject = nodes.last_name(callee.source, callee.node), field(callee.node, "object")
    if method == "then" and cargo.is_result:
        carrier.send(call.site, carrier.unwrapped(cargo))
    elif method == "call" and position:
        _enter(carrier, call, callee.at(subject), position - 1, cargo)
    elif method in variables.ITERATORS and not position and not cargo.wraps:
        for path in carrier.watcher.call(cargo.path, Call(call.site, [subject])):
            carrier.send(call.site, Cargo(path).wrapped(ANY, call.site))
    else:
        return method in ("bind", "call", "apply") and not position
    return True


def _to_helper(carrier: Carrier, call: Call, name: str, position: int, cargo: Cargo) -> bool:
    """The helpers of compilers and bundlers, and the built-ins that do the same."""
    first, second = call.site.at(call.arguments[0]), call.argument(1)
    if interop.passes_on(name):
        (carrier.copy if interop.copies(name) else carrier.send)(call.site, cargo)
        if name == "Object.assign" and position and cargo.wraps:
            storing.store(carrier, first, cargo)
        return True
    functions = carrier.evaluator.functions(call.site.at(nodes.callee(call.site.node)))
    if interop.exports_all(name) and second:
        storing.store(carrier, first if position else second, cargo)
    elif interop.gets_default(name) and not second:
        carrier.send(call.site, cargo.wrapped(RESULT, first))
    elif interop.async_body(first.source, call.site.node) and cargo.is_result:
        carrier.send(call.site, carrier.unwrapped(cargo))
    elif position == 2 and second and interop.defines_field(name, call.arguments):
        storing.store(carrier, first, cargo.wrapped(nodes.name_of(first.source, second.node), call.site))
    elif second and second.node.type in ("object", "array") and interop.defines_getters(name, functions):
        return position == 0 or _define_export(carrier, first, second, cargo)
    elif any(map(interop.is_import_helper, functions)):
        carrier.send(call.site, cargo)
    else:
        return False
    return True


def _define_export(carrier: Carrier, exports: Site, table: Site, cargo: Cargo) -> bool:
    """The cargo is in a helper's table of getters, and comes out as an export."""
    if not cargo.wraps:
        return False
    names = {str(position): name for name, position, _, _ in interop.listed_exports(table)}
    key, *inner = cargo.wraps
    if inner[:1] != [RESULT] and key not in names:
        return False
    wraps = (names.get(key, key), *inner[inner[:1] == [RESULT] :])
    storing.store(carrier, exports, cargo._replace(wraps=wraps))
    return True


def returned(carrier: Carrier, site: Site, function: Node | None, cargo: Cargo) -> None:
    if function is None:
        return
    if cargo.entered and cargo.entered[0] == function:
        carrier.send(cargo.entered[1], cargo._replace(entered=None))
    else:
        carrier.send(site.at(function), cargo.wrapped(RESULT, site))
