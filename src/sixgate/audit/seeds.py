"""Where powerful values first appear in a file."""

import re
from collections.abc import Callable
from functools import partial

from tree_sitter import Node

from sixgate.audit import catalog, context, platform, readings
from sixgate.audit.api import FETCH
from sixgate.audit.recorder import Recorder
from sixgate.syntax.javascript import interop, nodes, scopes, storing
from sixgate.syntax.javascript.cargo import Cargo, Carrier
from sixgate.syntax.javascript.nodes import field
from sixgate.syntax.javascript.source import Source
from sixgate.syntax.javascript.values import GLOBAL, Site, member_path

_ESCAPED_LETTER = re.compile(rb"\\u(?:00|\{0*)[2-7][0-9a-fA-F](?![0-9a-fA-F]+\})")
_NEW_ELEMENT = re.compile(rb"""document\.createElement\(\s*['"`](\w+)""")
_REQUIRE_PARAMETER = re.compile(rb"require\s*(?:[,):]|=>)")
_SMALL_FILE = 100_000
_PARAMETER_HOLDERS = ("formal_parameters", "required_parameter", "arrow_function")


def _is_function(source: Source, node: Node) -> bool:
    """A function literal, its prototype, or the constructor of anything."""
    if node.type in nodes.CALLS and interop.callee_name(source, node).endswith("getPrototypeOf"):
        node = nodes.bare((nodes.arguments(node) or [node])[0])
    if node.type in nodes.ACCESSES:
        return nodes.name_of(source, field(node, "property", "index")) == "constructor"
    return node.type in nodes.FUNCTIONS


def _is_wrappers_parameter(source: Source, name: Node) -> bool:
    """A wrapper is handed straight to a loader, so it has no name of its own."""
    function = nodes.enclosing(source, name, nodes.FUNCTIONS)
    if function is None or source.parent(name).type not in _PARAMETER_HOLDERS:
        return False
    return source.parent(function).type in (
        "arguments",
        "pair",
        "object",
        "array",
        "parenthesized_expression",
    )


class Seeds:
    def __init__(self, source: Source, recorder: Recorder, carrier: Carrier) -> None:
        self._source = source
        self._recorder = recorder
        self._carrier = carrier

    def searches(self) -> list[Callable[[], None]]:
        """Each sends what it finds on its way."""
        # In a small file, a quick look spares most searches. In a large one it would only repeat them.
        text = self._source.text
        present = [name for name in catalog.GLOBALS if len(text) > _SMALL_FILE or name.encode() in text]
        return [
            *(partial(self._from_global, name) for name in present),
            self._from_import_statements,
            self._from_loaders,
            self._from_context,
            self._from_constructors,
            self._from_escaped_names,
            self._from_elements,
        ]

    def _start(self, site: Site, path: str | None) -> None:
        if path:
            self._carrier.send(site, Cargo(path))

    def _land(self, site: Site, path: str) -> None:
        """`site` is an expression with this value, or a part of a pattern that receives it."""
        if site.node.type in nodes.ACCESSES | nodes.CALLS:
            self._start(site, path)
        else:
            storing.assign(self._carrier, site, Cargo(path))

    def _from_global(self, name: str) -> None:
        path = catalog.known(member_path(GLOBAL, name))
        for node in scopes.references(self._source, None, name):
            self._start(Site(self._source, node), path)

    def _from_import_statements(self) -> None:
        source = self._source
        for statement in source.root.named_children:
            if statement.type not in ("import_statement", "export_statement"):
                continue
            # In `import a = require("b")` the name is one level down.
            holders = [statement, *statement.named_children[:1]]
            literal = next(filter(None, (holder.child_by_field_name("source") for holder in holders)), None)
            if literal and not nodes.has_keyword(statement, "type"):
                specifier = nodes.name_of(source, literal)
                if path := readings.loaded(self._recorder, Site(source, statement), specifier):
                    storing.imported(self._carrier, Site(source, literal), Cargo(path))

    def _from_loaders(self) -> None:
        """`import()`, `import.meta`, and the `require` that a module's wrapper is given."""
        source = self._source
        for token in source.tokens("import"):
            node = source.parent(token) if source.parent(token).type == "import" else token
            parent = source.parent(node)
            if parent.type == "meta_property":
                self._start(Site(source, parent), "import.meta")
            elif parent.type == "call_expression" and not scopes.is_in_type(source, parent):
                self._start(Site(source, node), platform.REQUIRE)
        for token in source.tokens("require") if _REQUIRE_PARAMETER.search(source.text) else ():
            site = Site(source, token)
            if _is_wrappers_parameter(source, token) and interop.is_loader(
                self._recorder.evaluator.evaluate(site)
            ):
                self._land(site, platform.REQUIRE)

    def _from_context(self) -> None:
        injected = context.injected(self._recorder.evaluator, self._source)
        self._recorder.ledger.inject |= injected
        for name, site in context.services(self._recorder.evaluator, self._source, injected):
            self._land(site, f"ctx.{name}")

    def _from_constructors(self) -> None:
        """`Function`, reached as the constructor of a function."""
        source = self._source
        for token in source.tokens("constructor"):
            name = source.parent(token) if token.type == "string_fragment" else token
            landing, subject = nodes.property_read(source, name)
            if subject and subject.type == "object_pattern":
                subject = nodes.bare(field(source.parent(subject), "value"))
            if subject and _is_function(source, subject):
                self._land(Site(source, landing), f"{GLOBAL}.Function")

    def _from_escaped_names(self) -> None:
        """A name spelled with escapes is one that no search by text finds."""
        source, recorder = self._source, self._recorder
        for escape in _ESCAPED_LETTER.finditer(source.text):
            node = source.root.descendant_for_byte_range(*escape.span())
            if node and node.type.endswith("identifier"):
                recorder.ledger.gap(recorder.place(Site(source, node)), "a name is spelled with escapes")

    def _from_elements(self) -> None:
        source = self._source
        for found in _NEW_ELEMENT.finditer(source.text):
            call = source.root.descendant_for_byte_range(*found.span())
            if call and call.type == "call_expression":
                self._start(Site(source, call), platform.ELEMENTS.get(found[1].decode().lower()))
        for token in source.tokens("src") if source.name.endswith("x") else ():
            attribute = source.parent(token)
            if attribute.type == "jsx_attribute":
                value = attribute.named_children[-1]
                value = (nodes.parts(value) or [value])[0] if value.type == "jsx_expression" else value
                self._recorder.element_address(
                    FETCH, Site(source, attribute), self._recorder.evaluator.evaluate(Site(source, value))
                )
