"""The files of one package: reading them, and which of them import which."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping

from tree_sitter import Node

from sixgate.syntax.javascript.folding import PACKAGE
from sixgate.syntax.javascript.limits import Clock
from sixgate.syntax.javascript.source import Source

ENDINGS = (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx")
# A node takes about 100 bytes.
_KEPT_NODES = 400_000
_RELATIVE = rb"""%b((?:\.\.?|[@~](?=/)|\#\w+)(?:/[^'"`\n]{0,300})?)%b"""
# One pattern for each quote, since a pattern that starts with one literal is searched far faster.
_SPECIFIERS = [re.compile(_RELATIVE % (quote, quote)) for quote in (b"'", b'"', b"`")]
_TEST = re.compile(r"(?:\A|/)(?:tests?|__tests__|e2e)/|\.(?:test|spec)\.\w+\Z")


def is_test(name: str) -> bool:
    return bool(_TEST.search(name))


def _weight(source: Source) -> int:
    return source.root.descendant_count + 500


class Project:
    """`read` gives a file's UTF-8 text. `aliases` maps specifiers such as `#io` or `#lib/*` to files.

    `files` are code, with their sizes. `inert` are the JSON and declaration files, which never run.
    """

    def __init__(
        self,
        files: Mapping[str, int],
        inert: Iterable[str],
        read: Callable[[str], bytes],
        aliases: Mapping[str, str],
    ) -> None:
        self.files = files
        self.clock = Clock()
        self._read = read
        self._inert = frozenset(inert)
        self._aliases = {"@/*": "src/*", "~/*": "src/*", **aliases}
        self._sources: dict[str, Source] = {}
        self._kept = 0
        self._importers: dict[str, list[tuple[str, int]]] | None = None

    def source(self, name: str) -> Source:
        source = self._sources.pop(name, None)
        if source is None:
            source = Source(
                name, (b"module.exports=" if name in self._inert else b"") + self._read(name), self.clock
            )
            self._kept += _weight(source)
        self._sources[name] = source
        return source

    def make_room(self, name: str) -> None:
        """Drop the trees that were used longest ago, to fit this file in. Call it when no node is held."""
        needed = 0 if name in self._sources else self.files[name] // 2
        while self._kept + needed > _KEPT_NODES and (
            oldest := next((n for n in self._sources if n != name), None)
        ):
            self._kept -= _weight(self._sources.pop(oldest))

    def is_inert(self, path: str) -> bool:
        stems = (path, path.removesuffix(".js"), f"{path}/index")
        return any(stem + ending in self._inert for stem in stems for ending in ("", ".json", ".d.ts"))

    def json(self, importer: str, specifier: str) -> Source | None:
        """An imported JSON file, as a module that exports it."""
        name = f"{(self.locate(importer, specifier) or '').removesuffix('.json')}.json"
        return self.source(name) if name in self._inert else None

    def locate(self, importer: str, specifier: str) -> str | None:
        """The path in the package that a specifier spells; None if it names another package."""
        if PACKAGE in specifier:
            return posixpath.normpath("./" + specifier.partition(PACKAGE)[2])
        if specifier.partition("/")[0] in (".", ".."):
            return posixpath.normpath(posixpath.join(posixpath.dirname(importer), specifier))
        for alias, target in self._aliases.items():
            if specifier == alias or (alias.endswith("*") and specifier.startswith(alias[:-1])):
                return posixpath.normpath(target.replace("*", specifier[len(alias) - 1 :]))
        return None

    def resolve(self, importer: str, specifier: str) -> str | None:
        """The file that an import loads, by Node's rules and TypeScript's."""
        path = self.locate(importer, specifier.partition("?")[0])
        if path is None or path in self.files:
            return path
        stem = posixpath.splitext(path)[0] if path.endswith(ENDINGS) else path
        stems = (stem, "index" if path == "." else f"{path}/index")
        return next((s + end for s in stems for end in ENDINGS if s + end in self.files), None)

    def importers(self, name: str, wanted: Callable[[str], bool]) -> Iterator[tuple[Source, Node]]:
        """The string literals, in any file, that spell a path to this one."""
        if self._importers is None:
            self._importers = {}
            for importer in self.files:
                text = self._read(importer)
                for found in (found for pattern in _SPECIFIERS for found in pattern.finditer(text)):
                    if target := self.resolve(importer, found[1].decode(errors="replace")):
                        self._importers.setdefault(target, []).append((importer, found.start()))
        for importer, position in self._importers.get(name, ()):
            if not wanted(importer):
                continue
            source = self.source(importer)
            quote = source.root.descendant_for_byte_range(position, position + 1)
            if quote and (literal := source.parent(quote)).type in ("string", "template_string"):
                yield source, literal
