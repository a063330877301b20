"""One file's analysis: find where powerful values first appear, and follow each."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

from sixgate.audit import catalog, context, platform, readings, targets
from sixgate.audit.api import FETCH
from sixgate.audit.files import Tree, read_text
from sixgate.audit.ledger import Ledger, Place
from sixgate.audit.recorder import Recorder
from sixgate.audit.uses import Uses
from sixgate.syntax.javascript import interop, nodes, scopes, storing
from sixgate.syntax.javascript.cargo import Cargo, Carrier
from sixgate.syntax.javascript.flow import Tracer, follow
from sixgate.syntax.javascript.limits import MAX_DEPTH, TooCostlyError, TooDeepError
from sixgate.syntax.javascript.nodes import field
from sixgate.syntax.javascript.project import Project, is_test
from sixgate.syntax.javascript.source import Source
from sixgate.syntax.javascript.values import GLOBAL, Site, member_path

# Real files take less than a tenth of this.
_SECONDS = 5.0
_SECONDS_PER_BYTE = 5e-6
_MAX_INLINE_DEPTH = 3
_SMALL_PACKAGE = 200_000
_ESCAPED_LETTER = re.compile(rb"\\u(?:00|\{0*)[2-7][0-9a-fA-F](?![0-9a-fA-F]+\})")
_REQUIRE_PARAMETER = re.compile(rb"require\s*(?:[,):]|=>)")


@dataclass
class Package:
    """The code files of one audit, and the ledger that their findings go to."""

    tree: Tree
    names: list[str]
    aliases: dict[str, str]
    ledger: Ledger

    @cached_property
    def project(self) -> Project:
        sizes = {name: self.tree.sizes[name] for name in self.names}
        return Project(sizes, self.tree.inert_files(), self.text, self.aliases)

    @cached_property
    def traces_paths(self) -> bool:
        """Tracing each file path through its callers is most of the work, and only finds credential paths."""
        texts = (self.text(name) for name in self.names if not is_test(name))
        return sum(self.project.files.values()) < _SMALL_PACKAGE or any(
            map(targets.hints_at_credentials, texts)
        )

    def text(self, name: str) -> bytes:
        return read_text(self.tree.root, name, self.ledger)

    def read_file(self, name: str) -> None:
        self.project.make_room(name)
        self._read(self.project.source(name), None, 0)

    def read_inline(self, code: str, place: Place, depth: int = 0) -> None:
        """Code that stands in a string, a script or a patch. Its findings are cited at `place`."""
        if depth > _MAX_INLINE_DEPTH:
            self.ledger.gap(place, "code is nested in strings too deeply")
        else:
            self._read(
                Source(f"{place.file}.js", code.encode(errors="replace"), self.project.clock), place, depth
            )

    def _read(self, source: Source, place: Place | None, depth: int) -> None:
        reader = _Reader(self, source, place, depth)
        # Code in a string is read on its file's time.
        if not depth:
            self.project.clock.allow(_SECONDS + _SECONDS_PER_BYTE * len(source.text))
        reader.read()


class _Reader:
    def __init__(self, package: Package, source: Source, place: Place | None, depth: int) -> None:
        self._source = source
        self._ledger = package.ledger
        self._place = place
        self._evaluator = Tracer(package.project)
        paths = (
            Tracer(package.project) if place or package.traces_paths else self._evaluator.without_callers()
        )
        self._recorder = Recorder(
            self._evaluator,
            paths,
            package.ledger,
            lambda code, at: package.read_inline(code, at, depth + 1),
            place,
        )
        self._carrier = Carrier(self._evaluator, Uses(self._recorder))

    def read(self) -> None:
        if line := self._source.first_error():
            self._gap(line, "there is a syntax error, so uses near it may be missed")
        seeds: list[Callable[[], None]] = [
            partial(self._from_global, name) for name in catalog.GLOBALS if name.encode() in self._source.text
        ]
        seeds += [self._from_imports, self._from_context, self._from_disguises, self._from_elements]
        try:
            for seed in seeds:
                self._finishes(seed)
            while not self._finishes(partial(follow, self._carrier)):
                pass
        except TooCostlyError:
            self._gap(1, "following its values takes too much time or memory")

    def _finishes(self, work: Callable[[], None]) -> bool:
        """One part that is nested too deeply does not hide the others."""
        try:
            work()
        except (TooDeepError, RecursionError):
            self._gap(1, f"some of it is nested too deeply (the limit is {MAX_DEPTH:,} levels)")
            return False
        return True

    def _gap(self, line: int, reason: str) -> None:
        self._ledger.gap(self._place or Place(self._source.name, line), reason)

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
            if is_parameter and interop.is_loader(self._evaluator.evaluate(Site(source, token))):
                storing.bind(self._carrier, Site(source, token), Cargo(platform.REQUIRE))

    def _from_context(self) -> None:
        injected = context.injected(self._evaluator, self._source)
        self._ledger.inject |= injected
        for name, site in context.services(self._evaluator, self._source, injected):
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
                self._ledger.gap(self._recorder.place(Site(source, node)), "a name is spelled with escapes")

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
                    FETCH, Site(source, attribute), self._evaluator.evaluate(Site(source, value))
                )
