"""Parse bash with tree-sitter, around the grammar's faults.

The grammar rejects or misreads valid words and here-documents: `$A/$B/c`, `<<EOF 2>&1 | tail`, a line that
starts with a backslash. So it is shown a plainer text of the same length, and gives only the statements and
their extent. Words are read from the real text.
"""

import re
from typing import NamedTuple

import tree_sitter_bash
from tree_sitter import Language, Node

from sixgate.syntax.shell.effects import LimitError
from sixgate.syntax.shell.tree import tree_of

_BASH = Language(tree_sitter_bash.language())
ARITHMETIC = r"""\$\(\((?:[^()'"`\n]|(?<!\$)\([^()'"`\n]*+\))*+\)\)"""
# Without any command in it, or any quote that might belong to the text around it.
_INNER = r"""\$\w+|\$\{[^{}$`'"()\\\n]*+\}"""
_PARAMETER = rf"""\$\{{(?:[^{{}}$`'"()\\\n]|\\[^'"\n]|{_INNER}|"(?:{_INNER})")*+\}}"""
_TROUBLE = re.compile(
    rf"""(?P<keep>\\[\n'"`\\]|(?<![^\s;&|(!])\[\[(?=\s)|(?<=\s)\]\](?![^\s;&|)]))
      | \\. | \$[$\#@*?!-] | {_PARAMETER} | {ARITHMETIC} | \$(?![({{'])
      | (?<=[^\s;&|(<>])(?<![\s;&|]\))\# | (?<=\S\\\n)\#
      | [][\x00-\x08\x0b-\x1f] | \{{\}} | (?<=\ )=~(?=\ [^\s(]*\ |\ *[\n;])
      | (?P<operator><<<|<>|(?<=\s)==(?![^\s;&|)]))""",
    re.VERBOSE,
)
# `$((a) | b)`, which the grammar takes for arithmetic.
_SUBSHELL_FIRST = re.compile(r"\$\(\(((?:[^()]|\([^()]*+\))*+)\)(?!\))")
_OPERATORS = {"<<<": "<  ", "<>": "> ", "==": "!=", "=~": "!="}
_HEREDOC = re.compile(r"""(?<!<)<<(-?)[ \t]*+((?:'[^'\n]++'|"[^"\n]++"|\\?[^\s'"\\<>|&;()`])++)""")
_LINE_END = re.compile(r"(?<!\\)\n")
_MAX_HEREDOCS = 500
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
    parsed: bool


def _plainer(found: re.Match[str]) -> str:
    return found["keep"] or _OPERATORS.get(found[0]) or "_" * len(found[0])


def _closing(opening: re.Match[str], delimiter: str, line: str) -> re.Pattern[str]:
    """The line that ends a here-document which was opened on `line`."""
    indent = r"\t*" if opening[1] else ""
    end = r"\r?$" if line.endswith("\r\n") else r"(?:$|(?=\)))" if "$(" in line else "$"
    return re.compile(f"^{indent}{re.escape(delimiter)}{end}", re.MULTILINE)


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
        closing = _closing(opening, delimiter, text[text.rfind("\n", 0, position) + 1 : line_end]).search(
            text, resume
        )
        body_end, end = closing.span() if closing else (len(text), len(text))
        heredocs[opening.start()] = Heredoc(text[resume:body_end], delimiter == opening[2], resume, end)
        resume = end
        if len(heredocs) > _MAX_HEREDOCS:
            raise LimitError(f"has more than {_MAX_HEREDOCS} here-documents")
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
    text = _SUBSHELL_FIRST.sub(r"$( \1 ", text.replace("\r", " "))
    return tree_of(_BASH, _TROUBLE.sub(_plainer, text))


def _is_redirection(root: Node, position: int) -> bool:
    token = root.descendant_for_byte_range(position, position + 1)
    parent = token.parent if token and token.type == "<" else None
    return parent is not None and parent.type in ("file_redirect", "ERROR")


def _starts_inside_word(root: Node, operator: int, heredoc: Heredoc) -> bool:
    """Then the line goes on, and the body starts later than was thought."""
    node = root.descendant_for_byte_range(heredoc.start - 1, heredoc.start)
    while node and node.start_byte > operator:
        if node.type.endswith(("string", "substitution", "expansion")):
            return True
        node = node.parent
    return False


def parse(text: str) -> Source:
    text = re.sub("[\x01-\x03\x1f]", "?", text).rstrip(" \n").removesuffix("\\") + "\n"
    false: set[int] = set()
    while "<<" in text and (heredocs := _heredocs(text, false)):
        root = _tree(_without(text, heredocs))
        # A `<<` in a string, a comment or arithmetic must not hide the lines after it.
        wrong = [position for position in heredocs if not _is_redirection(root, position)]
        if not wrong:
            unsure = any(_starts_inside_word(root, *item) for item in heredocs.items())
            return Source(text, root, heredocs, not (unsure or root.has_error))
        false.update(wrong[:1] if root.has_error else wrong)
        if len(false) > _MAX_FALSE_HEREDOCS:
            raise LimitError(f"has more than {_MAX_FALSE_HEREDOCS} `<<` that open no here-document")
    root = _tree(text)
    return Source(text, root, {}, not root.has_error)
