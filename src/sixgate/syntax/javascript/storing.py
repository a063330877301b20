"""Forward: a value is put into a variable, a property or a module's exports, and reaches its readers."""

from tree_sitter import Node

from sixgate.syntax.javascript import bundles, interop, members, nodes, owners, scopes
from sixgate.syntax.javascript.cargo import RESULT, Cargo, Carrier
from sixgate.syntax.javascript.nodes import field
from sixgate.syntax.javascript.source import Source
from sixgate.syntax.javascript.values import ANY, GLOBAL_NAMES, Site
from sixgate.syntax.javascript.variables import ITERATORS

_ANY_OBJECTS_KEYS = (
    "",
    interop.DEFAULT_GETTER,
    "default",
    "prototype",
    "call",
    "apply",
    "bind",
    "then",
    "catch",
    "finally",
    *ITERATORS,
)


def assign(carrier: Carrier, target: Site, cargo: Cargo) -> None:
    """`target` is a name, a pattern or a property."""
    target = target.at(nodes.bare(target.node))
    node, kind = target.node, target.node.type
    if kind in nodes.VARIABLES or kind == "type_identifier":
        bind(carrier, target, cargo)
    elif kind in nodes.DEFAULTS or kind in nodes.TYPED_PARAMETERS:
        if (inner := field(node, "left", "pattern")) is not node:
            assign(carrier, target.at(inner), cargo)
    elif kind in ("object_pattern", "array_pattern"):
        _destructure(carrier, target, cargo)
    elif kind in nodes.ACCESSES:
        for key in carrier.evaluator.keys(target):
            store(carrier, target.at(field(node, "object")), cargo.wrapped(key, target))
    else:
        carrier.escape(target, cargo)


def _destructure(carrier: Carrier, pattern: Site, cargo: Cargo) -> None:
    for position, entry in nodes.items(pattern.node):
        site = pattern.at(entry)
        if entry.type == "rest_pattern":
            loose = pattern.node.type == "array_pattern" and cargo.wraps
            rest = cargo._replace(wraps=(ANY, *cargo.wraps[1:])) if loose else cargo
            assign(carrier, pattern.at(entry.children[-1]), rest)
            continue
        by_name = pattern.node.type == "object_pattern"
        for key in carrier.evaluator.keys(pattern.at(nodes.key_of(entry))) if by_name else [str(position)]:
            if inner := carrier.member(cargo, key, site):
                assign(carrier, pattern.at(field(entry, "value")), inner)


def bind(carrier: Carrier, variable: Site, cargo: Cargo) -> None:
    source, node, name = variable.source, variable.node, variable.source.spelling(variable.node)
    parent = source.parent(node)
    # A function's name is declared around it, though it is written inside.
    seen_from = parent if parent.type in nodes.FUNCTION_DECLARATIONS else node
    scope = scopes.scope_of(source, seen_from, name)
    if cargo.entered and not (scope and nodes.contains(cargo.entered[0], scope)):
        cargo = cargo._replace(entered=None)
    if not carrier.is_new((source, scope, name), cargo):
        return
    _send_to_uses(carrier, variable, scope, name, cargo)
    for declaration in scopes.declared(source, scope)[name] if scope else ():
        if members.is_parameter_property(source.parent(declaration)):
            store_on_this(carrier, variable.at(declaration), cargo.wrapped(name, variable))
        elif scope and (namespace := source.parent(scope)).type == "internal_module":
            assign(carrier, variable.at(field(namespace, "name")), cargo.wrapped(name, variable))
        elif scope == source.root and (exported := _exported_as(source, declaration)):
            export(carrier, variable.at(declaration), cargo.wrapped(exported, variable.at(declaration)))


def _send_to_uses(carrier: Carrier, site: Site, scope: Node | None, name: str, cargo: Cargo) -> None:
    """An object's other properties are passed over, which keeps the work linear in how many it has."""
    uses = scopes.by_property(site.source, scope, name)
    for key in (cargo.wraps[0], *_ANY_OBJECTS_KEYS) if cargo.wraps and cargo.wraps[0] != ANY else uses:
        for mention in uses.get(key, ()):
            carrier.send(site.at(mention), cargo)


def _exported_as(source: Source, declaration: Node) -> str | None:
    statement = declaration
    while (parent := source.parent(statement)) != source.root:
        statement = parent
    if statement.type != "export_statement":
        return None
    return "default" if nodes.has_keyword(statement, "default") else source.spelling(declaration)


def store(carrier: Carrier, holder: Site, cargo: Cargo) -> None:
    """The object at `holder` gains a property; the cargo is wrapped in its key already."""
    holder = holder.at(nodes.bare(holder.node))
    source, node = holder.source, holder.node
    if node.type in nodes.ACCESSES:
        for key in carrier.evaluator.keys(holder):
            wrapped = cargo.wrapped(RESULT if key == "prototype" else key, holder)
            store(carrier, holder.at(field(node, "object")), wrapped)
        return
    if node.type == "identifier" and _store_in_module(carrier, holder, cargo):
        return
    if cargo.packed_at:
        carrier.stored.setdefault((cargo.path, cargo.packed_at), False)
    if node.type == "this":
        store_on_this(carrier, holder, cargo)
    elif node.type != "identifier":
        carrier.send(holder, cargo)
    else:
        bind(carrier, holder, cargo)
        for owner in carrier.evaluator.without_callers().evaluate(holder) if not cargo.is_result else ():
            if isinstance(owner, Site) and (owner.node.type == "object" or owner.node.type in nodes.CLASSES):
                _send_to_methods(carrier, owner, cargo)
        if source.spelling(node) in GLOBAL_NAMES and cargo.wraps:
            _send_to_uses(carrier, holder, None, cargo.wraps[0], carrier.unwrapped(cargo))


def _store_in_module(carrier: Carrier, holder: Site, cargo: Cargo) -> bool:
    """Handles `exports` and `module.exports`, a bundled module's included."""
    source, name = holder.source, holder.source.spelling(holder.node)
    through_module = cargo.wraps[:1] == ("exports",)
    exports = cargo._replace(wraps=cargo.wraps[through_module:], entered=None)
    exports = exports if exports.wraps else Cargo(cargo.path)
    scope = scopes.scope_of(source, holder.node, name)
    if scope is None:
        if name != ("module" if through_module else "exports"):
            return False
        if source.text.endswith((b"0&&(", b"0 && ("), 0, holder.node.start_byte):
            # esbuild's list of names for Node to detect, which never runs.
            return True
        export(carrier, holder, exports)
        # The file may read its own exports back, by either name.
        _send_to_uses(carrier, holder, None, "exports", exports)
        _send_to_uses(carrier, holder, None, "module", exports.wrapped("exports", holder))
        return True
    if scope.type not in nodes.FUNCTIONS or scopes.declared(source, scope)[name][0] not in nodes.parameters(
        scope
    ):
        return False
    loads = list(bundles.module_loads(source, scope))
    loader = bundles.lazy_loader(source, scope) if through_module or name == "exports" or not loads else None
    for call in loads:
        carrier.send(holder.at(call), exports)
    if loader:
        carrier.send(holder.at(loader), exports.wrapped(RESULT, holder))
    return bool(loads) and through_module


def store_on_this(carrier: Carrier, inside: Site, cargo: Cargo) -> None:
    if owner := owners.this_owner(inside.source, inside.node):
        hold(carrier, inside.at(owner[0]), cargo._replace(private=True, entered=None), on_instance=owner[1])


def hold(carrier: Carrier, owner: Site, cargo: Cargo, *, on_instance: bool) -> None:
    """A class or an object holds the cargo, for its own methods and for its users."""
    _send_to_methods(carrier, owner, cargo)
    carrier.send(owner, cargo.wrapped(RESULT, owner) if on_instance else cargo)


def _send_to_methods(carrier: Carrier, owner: Site, cargo: Cargo) -> None:
    for key in cargo.wraps[:1]:
        for subject in owners.own_accesses(owner.source, owner.node, key):
            carrier.send(owner.at(subject), cargo)


def export(carrier: Carrier, site: Site, cargo: Cargo) -> None:
    """The file's exports have this value. If no file imports them, they are the outside world's."""
    if not carrier.is_new(site.source, cargo):
        return
    carrier.mark_read(cargo)
    carrier.exported.add(cargo.wraps)
    by_name = site.source.parent(site.node).type not in nodes.ACCESSES | {"arguments"}
    importers = carrier.evaluator.project.importers(site.source.name, carrier.enters)
    taken = [
        imported(carrier, Site(source, literal), cargo, by_name=by_name) for source, literal in importers
    ]
    if not any(taken):
        carrier.escape(site, cargo)


def imported(carrier: Carrier, specifier: Site, cargo: Cargo, *, by_name: bool = False) -> bool:
    """The module that a string names has this value. False if the string is not an import."""
    parent = specifier.source.parent(specifier.node)
    if parent.type == "arguments":
        call = specifier.source.parent(parent)
        if not interop.is_loader(carrier.evaluator.evaluate(specifier.at(nodes.callee(call)))):
            return False
        carrier.send(specifier.at(call), cargo)
    elif parent.type == "import_require_clause":
        bind(carrier, specifier.at(parent.children[0]), cargo)
    elif parent.type not in ("import_statement", "export_statement"):
        return False
    elif not nodes.has_keyword(parent, "type"):
        clauses = [clause for clause in nodes.parts(parent) if clause.type.endswith(("_clause", "_export"))]
        if parent.type == "export_statement" and not clauses:
            export(carrier, specifier, cargo)
        for clause in clauses:
            for entry in [clause] if clause.type == "namespace_export" else nodes.parts(clause):
                _import_entry(carrier, specifier.at(entry), cargo, by_name)
    return True


def _import_entry(carrier: Carrier, entry: Site, cargo: Cargo, by_name: bool) -> None:
    source, node = entry.source, entry.node
    if node.type == "named_imports":
        for inner in nodes.parts(node):
            _import_entry(carrier, entry.at(inner), cargo, by_name)
        return
    local = node.children[-1] if node.child_count else node
    taken: Cargo | None = cargo
    if not node.type.startswith("namespace"):
        key = "default" if node.type == "identifier" else nodes.name_of(source, field(node, "name"))
        if nodes.has_keyword(node, "type") or (by_name and cargo.wraps and not cargo.under(key)):
            return
        taken = carrier.member(cargo, key, entry)
    if taken and node.type in ("export_specifier", "namespace_export"):
        export(carrier, entry.at(local), taken.wrapped(nodes.name_of(source, local), entry))
    elif taken:
        bind(carrier, entry.at(local), taken)
