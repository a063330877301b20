"""The words of one simple command, expanded as far as its text allows."""

import posixpath
import re
from collections.abc import Callable

from tree_sitter import Node

from sixgate.syntax.shell.bash.expansions import FIELD, MARK_BRACES, UNMARK, apply_operator, expand_braces
from sixgate.syntax.shell.bash.grammar import ARITHMETIC, Source
from sixgate.syntax.shell.effects import UNKNOWN, Context, check_depth
from sixgate.syntax.shell.programs.output import unescape

_NEXT = re.compile(
    r"""(?:\s|\\\n)*+(?:
        (?P<redirect>\d*+(?:<<<|<<-?|<>|[<>]&|>>|>\||[<>](?!\())|&>>?)
      | (?P<assignment>[A-Za-z_]\w*+)(?P<subscript>\[[^]\s]*+\])?(?P<append>\+?)=
      | (?P<plain>[^\s'"\\$`<>()&|;{~\#][^\s'"\\$`<>()&|;{]*+)(?!\S)
      | (?P<skip>[()&|;]|\#.*)
    )?""",
    re.VERBOSE | re.ASCII,
)
_EXPANSION = rf"""(?P<arithmetic>{ARITHMETIC}) | \$(?P<variable>[A-Za-z_]\w*|[\d@*\#?$!-]) | (?P<braced>\$\{{)
    | `(?P<backticks>(?:[^`\\]|\\.)*+)` | (?P<substitution>\$\()"""
_FLAGS = re.VERBOSE | re.ASCII | re.DOTALL
_BARE_PARTS = rf"""{_EXPANSION} | '(?P<quoted>[^']*+)'? | \$'(?P<ansi>(?:[^'\\]|\\.)*+)'? | (?P<string>\$?")
    | \\(?P<escaped>.) | (?P<process>[<>]\()"""
_BARE = re.compile(rf"""{_BARE_PARTS} | (?P<bare>[^\s'"\\$`<>()&|;]++|[$`\\])""", _FLAGS)
_OPERAND = re.compile(rf"""{_BARE_PARTS} | (?P<text>[^'"\\$`}}]++|[$`\\])""", _FLAGS)
_STRING = re.compile(rf"""{_EXPANSION} | \\(?P<escaped>[$`"\\\n]) | (?P<text>[^"\\$`]++|[$`\\])""", _FLAGS)
_DOCUMENT = re.compile(rf"""{_EXPANSION} | \\(?P<escaped>[$`\\\n]) | (?P<text>[^\\$`]++|[$`\\])""", _FLAGS)
_PARAMETER = re.compile(r"([!#]?)(\w+|[@*#?$!-])(?:\[([\w@*]*)\])?(:?[-=+?]|##?|%%?|//?|,,|\^\^|:|)")
_TILDE = re.compile(r"~([\w.+-]*)(?![^/\s;&|<>):}])")
_PARENTHESIS = re.compile(r"""'[^']*'|"(?:[^"\\]|\\.)*+"|\\.|[()]""", re.DOTALL)
_WINDOWS_PATH = re.compile(r"(?:[A-Za-z]:|%\w+%)\\[\w.\\-]+")
_PIPE = "/dev/fd/63"
_BLANKS = re.compile(r"[ \t\n]+")
_DECLARATIONS = frozenset({"export", "declare", "local", "readonly", "typeset"})


class Words:
    """Of a variable's possible values, one pass takes the `choice`th, and counts the `choices`."""

    def __init__(
        self,
        context: Context,
        source: Source,
        node: Node,
        output_of: Callable[[Node | str], str],
        choice: int,
    ) -> None:
        self.context, self.source, self.node, self.output_of = context, source, node, output_of
        self.choice, self.choices = choice, 1
        self.text, self.position, self.depth = source.text, 0, 0
        self.assignments: dict[str, str] = {}
        self.argv: list[str] = []
        self.redirections: list[tuple[str, str]] = []

    def scan(self, start: int, end: int) -> None:
        self.position = start
        while self.position < end and (found := _NEXT.match(self.text, self.position, end)):
            self.position = found.end()
            if found["plain"]:
                self.argv.append(found["plain"])
            elif found["redirect"] and self.argv[:1] == ["[["] and "]]" not in self.argv:
                self.argv.append(found["redirect"])
            elif found["redirect"]:
                self._redirection(found["redirect"], found.start("redirect"))
            elif found["assignment"] and (not self.argv or self.argv[0] in _DECLARATIONS):
                self._assignment(found["assignment"], found["subscript"], found["append"], end)
            elif found["assignment"]:
                self.argv += self._fields(self.text[found.start("assignment") : found.end()] + self._word())
            elif not found["skip"] and self.position < end:
                if windows := _WINDOWS_PATH.match(self.text, self.position):
                    # Bash drops these backslashes, but the writer meant them.
                    self.context.mention(windows[0])
                self.argv += self._fields(self._word())
        self.context.spend(1 + len(self.argv) // 4)

    def redirect(self) -> list[str]:
        """Carry out the redirections. Returns the files that take the output."""
        context, written = self.context, []
        for operator, target in self.redirections:
            if operator.startswith("<<"):
                context.stdin = target
            elif operator == "<":
                context.read(target)
                context.stdin = UNKNOWN
            elif not (operator.endswith("&") and (target.isdigit() or target == "-")):
                context.write(target)
                written.append(target)
        return written

    def _fields(self, word: str) -> list[str]:
        fields = [field for field in word.split(FIELD) if field] if FIELD in word else [word]
        return [one for field in fields for one in expand_braces(self.context, field)]

    def _assignment(self, name: str, subscript: str | None, append: str, end: int) -> None:
        is_array = self.text.startswith("(", self.position)
        value = self._array(end) if is_array else self._word().translate(UNMARK)
        if append or subscript:
            value = self._value(name, "") + (FIELD if is_array or subscript else "") + value
        self.assignments[name] = value

    def _array(self, end: int) -> str:
        items: list[str] = []
        self.position += 1
        while (found := _NEXT.match(self.text, self.position, end)) and self.position < end:
            self.position = found.end()
            if found["skip"] == ")":
                break
            if not found["skip"] and not found["redirect"]:
                items += self._fields(found[0].lstrip() + ("" if found["plain"] else self._word()))
        return FIELD.join(items)

    def _redirection(self, operator: str, start: int) -> None:
        while self.text.startswith((" ", "\t", "\\\n"), self.position):
            self.position += 1 + (self.text[self.position] == "\\")
        targets = self._fields(self._word())
        if heredoc := self.source.heredocs.get(start + operator.find("<")):
            targets = [self._document(heredoc.body) if heredoc.expands else heredoc.body]
        elif operator.endswith("<<<"):
            targets = [" ".join(targets) + "\n"]
        elif targets and targets[0].startswith("~") and not self.context.home.startswith("~"):
            # A quoted tilde is an ordinary name.
            targets = [f"./{targets[0]}"]
        self.redirections += [(operator.lstrip("0123456789"), target) for target in targets]

    def _document(self, body: str) -> str:
        outer = self.text, self.position
        self.text, self.position = body, 0
        expanded = self._parts(_DOCUMENT)
        self.text, self.position = outer
        return expanded.translate(UNMARK)

    def _word(self, pattern: re.Pattern[str] = _BARE) -> str:
        tilde = _TILDE.match(self.text, self.position)
        if not tilde:
            return self._parts(pattern)
        self.position = tilde.end()
        home = self.context.home
        if name := {"": "HOME", "+": "PWD", "-": "OLDPWD"}.get(tilde[1]):
            home = self._choose(self.context.variables.get(name) or (home if name == "HOME" else UNKNOWN,))
        elif tilde[1] != posixpath.basename(home):
            home = f"/home/{tilde[1]}"
        return home + self._parts(pattern)

    def _parts(self, pattern: re.Pattern[str]) -> str:
        self.depth += 1
        check_depth(self.depth + self.context.depth)
        parts = []
        while found := pattern.match(self.text, self.position):
            self.position = found.end()
            kind = found.lastgroup or ""
            part = self._part(kind, found[kind])
            self.context.spend(len(part) // 256)
            splits = pattern is _BARE and kind in ("variable", "braced", "backticks", "substitution")
            parts.append(_BLANKS.sub(FIELD, part) if splits else part)
        self.depth -= 1
        return "".join(parts)

    def _part(self, kind: str, text: str) -> str:
        match kind:
            case "bare":
                return text.translate(MARK_BRACES)
            case "escaped":
                return text.strip("\n")
            case "ansi":
                return unescape(text)
            case "string":
                string = self._parts(_STRING)
                self.position += 1
                return string
            case "variable":
                return self._value(text, UNKNOWN)
            case "braced":
                return self._parameter()
            case "backticks":
                return self.output_of(re.sub(r"\\([$`\\])", r"\1", text)).rstrip("\n")
            case "substitution":
                return self._substitution().rstrip("\n")
            case "process":
                self.context.variables = {**self.context.variables, f"file {_PIPE}": (self._substitution(),)}
                return _PIPE
            case "arithmetic":
                return "1"
        return text

    def _choose(self, values: tuple[str, ...]) -> str:
        self.choices = max(self.choices, len(values))
        return values[self.choice % len(values)]

    def _value(self, name: str, otherwise: str) -> str:
        if name in self.assignments and not self.argv:
            return self.assignments[name]
        return self._choose(self.context.lookup(name) or (otherwise,))

    def _parameter(self) -> str:
        found = _PARAMETER.match(self.text, self.position)
        prefix, name, index, operator = found.groups() if found else ("#", "", None, "")
        self.position = found.end() if found else self.position
        operand = self._word(_OPERAND)
        self.position += 1
        value = self._value(name, UNKNOWN)
        if prefix == "!":
            value = self._value(value, UNKNOWN)
        if index and index.isdigit() and len(index) < 9:
            value = "".join(value.split(FIELD)[int(index) :][:1]) or UNKNOWN
        if prefix == "#" or (operand and not operator):
            return UNKNOWN
        if operator.endswith(("-", "=")):
            return self._choose((operand, value)) if value == UNKNOWN else value or operand
        if operator.endswith("+"):
            return value and operand
        return apply_operator(value, operator, operand) if operator.strip(":?") or operator == ":" else value

    def _substitution(self) -> str:
        start = self.position
        if self.text is self.source.text:
            node = self.node.descendant_for_byte_range(start - 2, start + 1)
            if node and node.start_byte == start - 2 and node.type.endswith("_substitution"):
                self.position = node.end_byte
                return self.output_of(node)
        # The tree has no nodes for a here-document's body.
        depth, self.position = 1, len(self.text) + 1
        for found in _PARENTHESIS.finditer(self.text, start):
            depth += {"(": 1, ")": -1}.get(found[0], 0)
            if not depth:
                self.position = found.end()
                break
        inner = self.text[start : self.position - 1]
        if inner.startswith("(") and inner.endswith(")") and ";" not in inner:
            self._document(inner)
            return "1"
        return self.output_of(inner)
