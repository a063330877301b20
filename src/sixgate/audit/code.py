"""The analysis of a package's code, one file at a time."""

from dataclasses import dataclass
from functools import cache, cached_property, partial

from sixgate.audit import targets
from sixgate.audit.files import Tree, read_text
from sixgate.audit.ledger import Ledger, Place
from sixgate.audit.recorder import Recorder
from sixgate.audit.seeds import Seeds
from sixgate.audit.uses import Uses
from sixgate.syntax.javascript.callers import Tracer
from sixgate.syntax.javascript.cargo import Carrier
from sixgate.syntax.javascript.flow import follow
from sixgate.syntax.javascript.limits import MAX_DEPTH, TooCostlyError, TooDeepError
from sixgate.syntax.javascript.nodes import parts
from sixgate.syntax.javascript.project import Project, is_test
from sixgate.syntax.javascript.source import Source

# Real files take less than a tenth of this.
_SECONDS = 5.0
_SECONDS_PER_BYTE = 5e-6
_MAX_INLINE_DEPTH = 3
_SMALL_PACKAGE = 200_000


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
        # Not `self.text`: a cycle would keep the trees alive after the audit.
        read = partial(read_text, self.tree.root, ledger=self.ledger)
        return Project(sizes, self.tree.inert_files(), read, self.aliases)

    @cached_property
    def traces_paths(self) -> bool:
        """Tracing each file path through its callers is most of the work, and only finds credential paths."""
        texts = (self.text(name) for name in self.names if not is_test(name))
        return sum(self.project.files.values()) < _SMALL_PACKAGE or any(
            map(targets.hints_at_credentials, texts)
        )

    def lacks(self, entry: str | None) -> bool:
        return entry is not None and not self.project.resolve("", f"./{entry}")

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

    def read_expression(self, code: str, place: Place) -> None:
        """Code whose last value is handed on. Throwing that value says the same to the analysis."""
        text = code.encode(errors="replace")
        for last in parts(Source("", text, self.project.clock).root)[-1:]:
            if last.type == "expression_statement":
                text = b"%bthrow %b" % (text[: last.start_byte], text[last.start_byte :])
        self.read_inline(text.decode(), place)

    def _read(self, source: Source, place: Place | None, depth: int) -> None:
        def gap(reason: str, line: int = 1) -> None:
            self.ledger.gap(place or Place(source.name, line), reason)

        if line := source.first_error():
            gap("there is a syntax error, so uses near it may be missed", line)
        evaluator = Tracer(self.project)
        paths = cache(
            lambda: Tracer(self.project) if place or self.traces_paths else evaluator.without_callers()
        )
        recorder = Recorder(evaluator, paths, self.ledger, partial(self.read_inline, depth=depth + 1), place)
        carrier = Carrier(evaluator, Uses(recorder))
        # Code in a string is read on its file's time.
        if not depth:
            self.project.clock.allow(_SECONDS + _SECONDS_PER_BYTE * len(source.text))
        work = Seeds(source, recorder, carrier).searches()
        work.append(following := partial(follow, carrier))
        for step in work:
            try:
                step()
            except (TooDeepError, RecursionError):
                # One part that is too deep does not hide the others.
                gap(f"some of it is nested too deeply (the limit is {MAX_DEPTH:,} levels)")
                if step is following:
                    work.append(following)
            except TooCostlyError:
                gap("following its values takes too much time or memory")
                return
