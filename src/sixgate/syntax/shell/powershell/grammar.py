"""Parse PowerShell with tree-sitter, around the grammar's faults.

The grammar rejects everyday arguments: `$HOME/.x`, `--name=value`, `a,b`. So it is shown a text of the same
length in which each of those, and each string, is a plain quoted string. Values are read from the real text.
"""

import re

import tree_sitter_powershell
from tree_sitter import Language, Node

from sixgate.syntax.shell.tree import tree_of

_POWERSHELL = Language(tree_sitter_powershell.language())
SUBEXPRESSION = r"\$\((?:[^()]|\((?:[^()]|\([^()]*+\))*+\))*+\)"
STRING = rf"""@'\ *\n(?s:.*?)(?:\n'@|\Z) | @"\ *\n(?s:.*?)(?:\n"@|\Z) | '(?:[^']|'')*+'
    | "(?:`[\s\S]|""|{SUBEXPRESSION}|[^"`])*+" """
_STRINGS = re.compile(STRING, re.VERBOSE)
_TOKEN = re.compile(
    rf"""(?P<blank>`\n|<\#(?s:.*?)(?:\#>|\Z)|\#.*)
      | (?P<word>(?:{STRING}|\$\{{[^{{}}]*+\}}|{SUBEXPRESSION}(?=[/\\])|`.|[^\s(){{}};|&,'"<>`])++)
      | (?P<redirection>>>?(?!&)) | [^\ \t]""",
    re.VERBOSE,
)
_PATH_FROM_VALUE = re.compile(rf"""(?:\$[\w:]+|\$\{{[^}}]*\}}|{SUBEXPRESSION}|"[^"]*"|'[^']*')++[/\\]""")
_EXPRESSION = re.compile(r"""[$\['"!+]|@(?:\w*\Z|['"])|-?\d+(?:\.\.?\d+)?\]*\Z|[-*/%.]?=|[-*/%.?]\Z""", re.I)
_REDIRECTION = re.compile(r"(?:(?<!\S)[1-6*]|(?<![#>]))>>?(?:&[12])?")
_NUMBER = re.compile(r"\d+(?:\.\d+)?[kmgt]b|0x[\da-f]+", re.IGNORECASE)
_EMPTY_BLOCK = re.compile(r"(?<!@)\{ *\}")
_MISREAD = re.compile(r"(?<=\.)foreach(?=\()|(?<=\w)\+(?=\w+\]::)", re.IGNORECASE)
_NAME = re.compile(r"-?[A-Za-z_][\w-]*")
_KEY = re.compile(r"[\w-]+=")
_TYPOGRAPHY = str.maketrans("‘’‚‛“”„–—―\r\xa0", "''''\"\"\"---\n ")
_BEFORE_COMMAND = frozenset("\n;|({=&")


def _quoted(text: str) -> str:
    return f"'{'x' * (len(text) - 2)}'" if len(text) > 1 else "1"


def _plainer(word: str, before: str, *, attached: bool, listed: bool) -> str:
    """`before` is the last character that is not blank, and `attached` says that no blank follows it."""
    starts_command = before in _BEFORE_COMMAND
    is_expression = (
        _EXPRESSION.match(word) or (attached and before in ")}") or (before in "\n;{,(" and _KEY.match(word))
    )
    if _NUMBER.fullmatch(word):
        return "1" * len(word)
    if is_expression and not _PATH_FROM_VALUE.match(word):
        return _STRINGS.sub(lambda string: _quoted(string[0]), word)
    if _NAME.fullmatch(word) and (starts_command or not listed):
        return word
    return "x" * len(word) if starts_command else _quoted(word)


def parse(text: str) -> tuple[str, Node]:
    """The text as PowerShell reads it, and its tree."""
    text = text.replace("\r\n", "\n").translate(_TYPOGRAPHY) + "\n"
    text = _EMPTY_BLOCK.sub("{$null}", _REDIRECTION.sub(r" \g<0> ", text))
    before = "\n"

    def replace(token: re.Match[str]) -> str:
        nonlocal before
        if token["blank"]:
            return " " * len(token[0])
        plainer = token[0]
        if token["word"]:
            listed = "," in (before, text[token.end() : token.end() + 1]) and not text.startswith(
                (" =", "="), token.end()
            )
            attached = text[token.start() - 1] == before
            plainer = _plainer(plainer, before, attached=attached, listed=listed)
        before = plainer[-1]
        return plainer

    plain = _MISREAD.sub(lambda found: "x" * len(found[0]), _TOKEN.sub(replace, text))
    return text, tree_of(_POWERSHELL, plain)
