"""One parsed file: its text, and ways around its tree that do not walk all of it."""

import re
import time
from array import array
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache

from tree_sitter import Language, Node, Parser, Tree

from sixgate.syntax.javascript.limits import MAX_DEPTH, Clock, TooDeepError

# Real code parses in a tenth of this. Recovery from some errors takes quadratic time.
_PARSE_SECONDS = 2.0
_PARSE_SECONDS_PER_BYTE = 2e-6
_CHUNK = 8192
# Searching a file this many times over costs about as much as indexing its words once.
_SEARCHES_BEFORE_INDEX = 200

_WORD = re.compile(rb"[\w$\x80-\xff]+")
_WORD_BYTES = frozenset(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$")
# Valid code that the grammars stumble over, and what to put there. Lengths and lines stay the same.
_STUMBLES = (
    (rb"(?<=\bexport )type(?=\s*\*)", b""),
    (rb"(?:typeof\s+)?\bimport\(\s*['\"][^'\"\n]*['\"]\s*\)(?=\s*>|(?:\.[A-Z]\w*)+\s*[\[<>,|])", b"T"),
    (rb"(?<=['\"] )(?:assert|with) *\{\s*['\"]?[\w-]+['\"]?: *['\"]\w+['\"]\s*\}", b""),
    (rb"(?<=[<,])\s?(?:in out|in|out) (?=[A-Z]\w*\s*(?:[,>=]|extends))", b""),
    (rb"(?<=\w)&(?=\w)", b"_"),
)


@cache
def _language(dialect: str) -> Language:
    if dialect == "js":
        import tree_sitter_javascript

        return Language(tree_sitter_javascript.language())
    import tree_sitter_typescript as grammars

    return Language(grammars.language_tsx() if dialect == "tsx" else grammars.language_typescript())


def _parse(text: bytes, dialect: str) -> Tree:
    """When time runs out the tree ends early."""
    deadline = time.thread_time() + _PARSE_SECONDS + _PARSE_SECONDS_PER_BYTE * len(text)

    def read(offset: int, _point: object) -> bytes:
        return text[offset : offset + _CHUNK] if time.thread_time() < deadline else b""

    return Parser(_language(dialect)).parse(read)


def _smoothed(text: bytes) -> bytes:
    for pattern, filler in _STUMBLES:
        pieces, position = [], 0
        for found in re.finditer(pattern, text):
            blank = re.sub(rb"[^\n]", b" ", found[0])
            pieces += [text[position : found.start()], filler, blank[len(filler) :]]
            position = found.end()
        text = b"".join([*pieces, text[position:]])
    return text


@cache
def _short_word(word: bytes) -> re.Pattern[bytes]:
    return re.compile(rb"%b(?<![\w$]%b)(?![\w$])" % (re.escape(word), re.escape(word)))


class Source:
    """UTF-8 code. The ending of `name` chooses the grammar."""

    def __init__(self, name: str, text: bytes, clock: Clock) -> None:
        self._clock = clock
        self.name = name
        self.text = text
        ending = name.rpartition(".")[2].lower()
        dialect = {"ts": "ts", "mts": "ts", "cts": "ts", "tsx": "tsx"}.get(ending, "js")
        self.root = _parse(text, dialect).root_node
        if self.root.has_error and self.root.end_byte == len(text) and (smooth := _smoothed(text)) != text:
            # Only a clean parse proves that what was blanked was not code.
            retried = _parse(smooth, dialect).root_node
            self.root = self.root if retried.has_error else retried
        # What `scopes` has worked out, kept for as long as the tree is.
        self.scopes: dict[int, dict[str, list[Node]]] = {}
        self.references: dict[tuple[int, str], list[Node]] = {}
        self.uses: dict[tuple[int, str], dict[str, list[Node]]] = {}
        self._parents: dict[int, Node] = {}
        self._nodes: dict[int, Node] = {}
        self._matches: dict[re.Pattern[bytes], bool] = {}
        self._searched = 0
        self._index: dict[bytes, array[int]] = {}

    def spelling(self, node: Node) -> str:
        return self.text[node.start_byte : node.end_byte].decode(errors="replace")

    def first_error(self) -> int | None:
        """The line from which the tree cannot be trusted."""
        node = self.root
        if not node.has_error:
            return node.end_point[0] + 1 if self.text[node.end_byte :].strip() else None
        while faulty := next((child for child in node.children if child.has_error), None):
            node = faulty
        return node.start_point[0] + 1

    def descent(self, top: Node, node: Node) -> Iterator[Node]:
        """The nodes below `top`, down to `node`."""
        self._clock.tick()
        for _ in range(MAX_DEPTH):
            child = top.child_with_descendant(node) if top != node else None
            if child is None:
                return
            # A node keeps its list of children, so there should be one object for each parent.
            self._parents[child.id] = self._nodes.setdefault(top.id, top)
            yield child
            top = child
        raise TooDeepError

    def parent(self, node: Node) -> Node:
        """The root is its own parent. Tree-sitter searches from the root each time, so answers are kept."""
        if node.id not in self._parents:
            for _ in self.descent(self.root, node):
                pass
        return self._parents.get(node.id, self.root)

    def has(self, pattern: re.Pattern[bytes]) -> bool:
        if pattern not in self._matches:
            self._matches[pattern] = bool(pattern.search(self.text))
        return self._matches[pattern]

    def find(self, word: bytes, start: int, end: int) -> int:
        """Where `word` next stands as a whole word, in code or not; -1 if nowhere."""
        if self._searched > _SEARCHES_BEFORE_INDEX * (len(self.text) + 10_000) and _WORD.fullmatch(word):
            places = self._words().get(word, ())
            at = bisect_left(places, start)
            return places[at] if at < len(places) and places[at] < end else -1
        found = self._search(word, start, end)
        self._searched += (end if found < 0 else found) - start
        return found

    def _search(self, word: bytes, start: int, end: int) -> int:
        text = self.text
        if len(word) < 3:
            found = _short_word(word).search(text, start, end)
            return found.start() if found else -1
        while (start := text.find(word, start, end)) >= 0:
            after = start + len(word)
            if not (start and text[start - 1] in _WORD_BYTES) and (
                after == len(text) or text[after] not in _WORD_BYTES
            ):
                break
            start = after
        return start

    def _words(self) -> dict[bytes, "array[int]"]:
        if not self._index:
            for found in _WORD.finditer(self.text):
                if found[0] not in self._index:
                    self._index[found[0]] = array("I")
                self._index[found[0]].append(found.start())
        return self._index

    def tokens(self, word: str, within: Node | None = None) -> Iterator[Node]:
        """The nodes that are spelled exactly `word`, which leaves out comments and prose."""
        top, spelled = within or self.root, word.encode(errors="replace")
        position, end = top.byte_range
        while spelled and (position := self.find(spelled, position, end)) >= 0:
            node = top.descendant_for_byte_range(position, position + len(spelled))
            if node and node.byte_range == (position, position + len(spelled)):
                yield node
            position += len(spelled)
