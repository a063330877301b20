"""Parse with tree-sitter, within bounds."""

import re
from itertools import islice

from tree_sitter import Language, Node, Parser

from sixgate.syntax.shell.effects import LimitError

# A token costs up to a kilobyte, and recovery from errors takes time by the square of their number.
MAX_TOKENS = 20_000
# An error after a pipeline takes memory by the square of its length.
MAX_PIPES = 1_000
_TOKEN = re.compile(rb"\w+|\S")


def tree_of(language: Language, text: str) -> Node:
    """Offsets in the tree fit `text`, because each character is given as one byte."""
    data = (text if text.isascii() else re.sub(r"[^\0-\x7f]", "x", text)).encode()
    if len(data) > MAX_TOKENS and next(islice(_TOKEN.finditer(data), MAX_TOKENS, None), None):
        raise LimitError(f"has more than {MAX_TOKENS:,} words and signs")
    if data.count(b"|") - 2 * data.count(b"||") > MAX_PIPES:
        raise LimitError(f"has more than {MAX_PIPES:,} pipes")
    return Parser(language).parse(data).root_node
