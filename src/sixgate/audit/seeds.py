"""Where powerful values first appear in a file."""

import re
from collections.abc import Callable
from functools import partial

from sixgate.audit import catalog, context, platform, readings
from sixgate.audit.api import FETCH
from sixgate.audit.recorder import Recorder
from sixgate.syntax.javascript import interop, nodes, scopes, storing
from sixgate.syntax.javascript.cargo import Cargo, Carrier
from sixgate.syntax.javascript.nodes import field
from sixgate.syntax.javascript.source import Source
from sixgate.syntax.javascript.values import GLOBAL, Site, member_path

_ESCAPED_LETTER = re.compile(rb"\\u(?:00|\{0*)[2-7][0-9a-fA-F](?![0-9a-fA-F]+\})")
_REQUIRE_PARAMETER = re.compile(rb"require\s*(?:[,):]|=>)")


class Seeds:
    def __init__(self, source: Source, recorder: Recorder, carrier: Carrier) -> None:
        self._source = source
        self._recorder = recorder
        self._carrier = carrier

    def searches(self) -> list[Callable[[], None]]:
        """Each sends what it finds on its way."""
        present = [name for name in catalog.GLOBALS if name.encode() in self._source.text]
        return [
            *(partial(self._from_global, name) for name in present),
            self._from_imports,
            self._from_context,
            self._from_disguises,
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

    def _from_imports(self) -> None:
        source = self._source
        for statement in source.root.named_children:
            if statement.type not in ("import_statement", "export_statement"):
                continue
            holders = [statement, *statement.named_children[:1]]
            literal = next(filter(None, (holder.child_by_field_name("source") for holder in holders)), None)
            if literal and not nodes.has_keyword(statement, "type"):
                path = readings.loaded(
                    self._recorder, Site(source, statement), nodes.name_of(source, literal)
                )
                if path:
                    storing.imported(self._carrier, Site(source, literal), Cargo(path))
        for token in source.tokens("import"):
            node = source.parent(token) if source.parent(token).type == "import" else token
            parent = source.parent(node)
            if parent.type == "meta_property":
                self._start(Site(source, parent), "import.meta")
            elif parent.type == "call_expression" and not scopes.is_in_type(source, parent):
                self._start(Site(source, node), platform.REQUIRE)
        for token in source.tokens("require") if _REQUIRE_PARAMETER.search(source.text) else ():
            is_parameter = source.parent(token).type in (
                "formal_parameters",
                "required_parameter",
                "arrow_function",
            )
            if is_parameter and interop.is_loader(self._recorder.evaluator.evaluate(Site(source, token))):
                storing.bind(self._carrier, Site(source, token), Cargo(platform.REQUIRE))

    def _from_context(self) -> None:
        injected = context.injected(self._recorder.evaluator, self._source)
        self._recorder.ledger.inject |= injected
        for name, site in context.services(self._recorder.evaluator, self._source, injected):
            self._land(site, f"ctx.{name}")

    def _from_disguises(self) -> None:
        """`Function` reached as a function's constructor, and names spelled with escapes."""
        source = self._source
        for token in source.tokens("constructor"):
            access = source.parent(source.parent(token) if token.type == "string_fragment" else token)
            is_pattern = access.type in ("pair_pattern", "object_pattern")
            holder = source.parent(source.parent(access) if access.type == "pair_pattern" else access)
            if not is_pattern and access.type not in nodes.ACCESSES:
                continue
            subject = nodes.bare(field(holder, "value") if is_pattern else field(access, "object"))
            if subject.type in nodes.CALLS and interop.callee_name(source, subject).endswith(
                "getPrototypeOf"
            ):
                subject = nodes.bare((nodes.arguments(subject) or [subject])[0])
            is_constructor = (
                subject.type in nodes.ACCESSES
                and b"constructor" in source.text[subject.end_byte - 13 : subject.end_byte]
            )
            if is_constructor or subject.type in nodes.FUNCTIONS:
                self._land(
                    Site(source, access.child_by_field_name("value") or token)
                    if is_pattern
                    else Site(source, access),
                    f"{GLOBAL}.Function",
                )
        for escape in _ESCAPED_LETTER.finditer(source.text):
            node = source.root.descendant_for_byte_range(*escape.span())
            if node and node.type.endswith("identifier"):
                self._recorder.ledger.gap(
                    self._recorder.place(Site(source, node)), "a name is spelled with escapes"
                )

    def _from_elements(self) -> None:
        source = self._source
        if b"createElement" in source.text:
            for tag, path in platform.ELEMENTS.items():
                for token in source.tokens(tag):
                    call = source.parent(source.parent(source.parent(token)))
                    if interop.callee_name(source, call).endswith("document.createElement"):
                        self._start(Site(source, call), path)
        for token in source.tokens("src") if source.name.endswith("x") else ():
            attribute = source.parent(token)
            if attribute.type == "jsx_attribute":
                value = attribute.named_children[-1]
                value = (nodes.parts(value) or [value])[0] if value.type == "jsx_expression" else value
                self._recorder.element_address(
                    FETCH, Site(source, attribute), self._recorder.evaluator.evaluate(Site(source, value))
                )
