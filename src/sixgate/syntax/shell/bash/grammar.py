"""Parse bash with tree-sitter, around the grammar's faults.

The grammar rejects or misreads valid words and here-documents: `$A/$B/c`, `<<EOF 2>&1 | tail`, a line that
starts with a backslash. So it is shown a plainer text of the same length, and gives only the statements and
their extent. Words are read from the real text.
"""

import re
from typing import NamedTuple

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from sixgate.syntax.shell.effects import LimitError

_BASH = Language(tree_sitter_bash.language())
ARITHMETIC = r"""\$\(\((?:[^()'"`\n]|(?<!\$)\([^()'"`\n]*+\))*+\)\)"""
_TROUBLE = re.compile(
    rf"""(?P<keep>\\[\n'"`\\]|(?<![^\s;&|(!])\[\[(?=\s)|(?<=\s)\]\](?![^\s;&|)]))
      | \\. | \$[$\#@*?!-] | \$\{{[^{{}}$`'"()\\\n]*+\}} | {ARITHMETIC} | \$(?![({{'])
      | (?<=[^\s;&|()<>])\# | [][\x00-\x08\x0b-\x1f] | \{{\}} | (?<=\ )=~(?=\ [^\s(]*\ )
      | (?P<operator><<<|<>|(?<=\ )==(?=\ ))""",
    re.VERBOSE,
)
_OPERATORS = {"<<<": "<  ", "<>": "> ", "==": "!=", "=~": "!="}
_HEREDOC = re.compile(r"""(?<!<)<<(-?)[ \t]*+((?:'[^'\n]++'|"[^"\n]++"|\\?[^\s'"\\<>|&;()`])++)""")
_LINE_END = re.compile(r"(?<!\\)\n")
_MAX_FALSE_HEREDOCS = 20


class Heredoc(NamedTuple):
    body: str
    expands: bool
    start: int
    end: int


class Source(NamedTuple):
    text: str
    root: Node
    heredocs: dict[int, Heredoc]
    """By the position of their `<<`."""


def _plainer(found: re.Match[str]) -> str:
    return found["keep"] or _OPERATORS.get(found[0]) or "_" * len(found[0])


def _heredocs(text: str, false: set[int]) -> dict[int, Heredoc]:
    heredocs: dict[int, Heredoc] = {}
    position = line_end = resume = 0
    while opening := _HEREDOC.search(text, position):
        position = opening.end()
        if line_end <= opening.start() < resume:
            position = resume
            continue
        if opening.start() in false:
            continue
        if opening.start() >= line_end:
            newline = _LINE_END.search(text, position)
            line_end = resume = newline.end() if newline else len(text)
        delimiter = re.sub(r"""['"\\]""", "", opening[2])
        indent = r"\t*" if opening[1] else ""
        closing = re.compile(rf"^{indent}{re.escape(delimiter)}(?: ?$|(?=\)))", re.MULTILINE).search(
            text, resume
        )
        body_end, end = closing.span() if closing else (len(text), len(text))
        heredocs[opening.start()] = Heredoc(text[resume:body_end], delimiter == opening[2], resume, end)
        resume = end
    return heredocs


def _without(text: str, heredocs: dict[int, Heredoc]) -> str:
    """Each here-document as a plain `<`, with its body blank."""
    letters = list(text)
    for operator, heredoc in heredocs.items():
        letters[operator + 1] = " "
        if text[operator + 2] == "-":
            letters[operator + 2] = " "
        letters[heredoc.start : heredoc.end] = " " * (heredoc.end - heredoc.start)
    return "".join(letters)


def _tree(text: str) -> Node:
    # One byte for each character, so that the tree's offsets fit the text.
    return Parser(_BASH).parse(_TROUBLE.sub(_plainer, text).encode("ascii", "replace")).root_node


def _is_redirection(root: Node, position: int) -> bool:
    token = root.descendant_for_byte_range(position, position + 1)
    parent = token.parent if token and token.type == "<" else None
    return parent is not None and parent.type in ("file_redirect", "ERROR")


def parse(text: str) -> Source:
    text = re.sub("[\x01-\x03\x1f]", "?", text.replace("\r", " "))
    false: set[int] = set()
    while "<<" in text and (heredocs := _heredocs(text, false)):
        root = _tree(_without(text, heredocs))
        # A `<<` in a string, a comment or arithmetic must not hide the lines after it.
        wrong = [position for position in heredocs if not _is_redirection(root, position)]
        if not wrong:
            return Source(text, root, heredocs)
        false.update(wrong[:1] if root.has_error else wrong)
        if len(false) > _MAX_FALSE_HEREDOCS:
            raise LimitError(f"has more than {_MAX_FALSE_HEREDOCS} `<<` that open no here-document")
    return Source(text, _tree(text), {})
