"""Read Python, JavaScript, Ruby, Perl or PHP as what they share: strings, names, brackets and calls.

That is enough to fold constants and to see which call receives them, and no syntax error can stop it.
"""

import re

from sixgate.syntax.shell.effects import UNKNOWN, Context, Language, check_depth
from sixgate.syntax.shell.inline.calls import Calls, Items, Value, text_of
from sixgate.syntax.shell.programs.output import unescape

_COMMON = r"""(?P<string>(?P<prefix>\b[rRbBfFuU]{1,2})?(?:(?P<triple>'{3}|"{3})(?:\\.|.)*?(?:(?P=triple)|\Z)
        | '(?:[^'\\\n]|\\.)*+'? | "(?:[^"\\\n]|\\.)*+"? | `(?:[^`\\]|\\.)*+`?))
    | (?P<name>[$\w]+) | (?P<mark>[=!<>]=+|=>|\+=|\?\.|::|->|\|\||\?\?|\S|\n)"""
_HASH = rf"\#[^\n]* | {_COMMON}"
_SLASHES = (
    rf"""//[^\n]* | /\*.*?(?:\*/|\Z) | (?<=[(,=:!&|])\ ?/(?![/*])(?:[^/\\\n]|\\.){{1,200}}+/ | {_COMMON}"""
)
_TOKENS = {
    language: re.compile(pattern, re.VERBOSE | re.DOTALL)
    for language, pattern in {"python": _HASH, "code": _HASH, "javascript": _SLASHES}.items()
}
_HOLES = {
    "python": re.compile(r"\{([^{}]+)\}"),
    "javascript": re.compile(r"\$\{((?:[^{}]|\{[^{}]*+\})++)\}"),
    "code": re.compile(r"#\{([^{}]+)\}|(\$\w+(?:\{\w+\})?)"),
}
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_COMPARISONS = frozenset({"==", "===", "!=", "!==", "in"})
_BEFORE_TEXT = frozenset({"==", "===", "!=", "!==", "print", "puts", "say", "echo", "die"})
_END = ("end", "")


def read_code(context: Context, language: Language, text: str) -> None:
    calls = Calls(context, language)
    _Reader(calls, text, context.depth).read()
    calls.finish()


class _Reader:
    def __init__(self, calls: Calls, text: str, depth: int) -> None:
        self.calls, self.depth, self.index = calls, depth, 0
        self.tokens: list[tuple[str, str]] = []
        for found in _TOKENS[calls.language].finditer(text):
            if found.lastgroup:
                calls.context.spend()
                self.tokens.append((found.lastgroup, found[0]))

    def read(self) -> None:
        items = self._items("")
        self.calls.note(items)
        if self.calls.language == "code":
            # Perl and Ruby call without brackets.
            self.calls.note([item for item in items if not item[0]], used=True)

    def _peek(self, ahead: int = 0) -> tuple[str, str]:
        return self.tokens[self.index + ahead] if self.index + ahead < len(self.tokens) else _END

    def _items(self, closer: str) -> Items:
        """The values up to a closing bracket, each with the name that it is given, if any."""
        self.depth += 1
        check_depth(self.depth)
        items: Items = []
        while (token := self._peek()) is not _END and token[1] != closer:
            kind, text = token
            after = self._peek(1)[1]
            if kind == "mark" and text not in _CLOSERS:
                self.index += 1
            elif kind != "mark" and after in ("=", ":", "+="):
                self.index += 2
                value = self._expression()
                if after == "+=":
                    value = text_of(self.calls.variable(text)) + text_of(value)
                self.calls.context.spend(len(text_of(value)) // 256)
                if after != ":" and closer != ")":
                    self.calls.variables[text] = value
                items.append((text.strip("'\""), value))
            else:
                is_text = self.index > 0 and self.tokens[self.index - 1][1] in _BEFORE_TEXT
                value = self._expression()
                if not is_text and self._peek()[1] not in _COMPARISONS:
                    items.append((text if after in (",", "}") and closer == "}" else "", value))
        self.index += 1
        self.depth -= 1
        return items

    def _expression(self) -> Value:
        value = self._operand()
        while (operator := self._peek()[1]) in ("+", "/", ".", "%", "||", "??", "or"):
            self.index += 1
            left, right = text_of(value), self._operand()
            self.calls.context.spend(len(left) // 256)
            if operator == "%":
                value = re.sub(r"%[sd]", UNKNOWN, left.replace("%s", text_of(right), 1))
            elif operator in ("+", ".", "/") and not isinstance(value, list):
                value = left + ("/" if operator == "/" else "") + text_of(right)
            elif value == UNKNOWN:
                value = right
            else:
                self.calls.note([("", right)])
        return value

    def _operand(self) -> Value:
        while self._peek()[1] in ("await", "new"):
            self.index += 1
        kind, text = self._peek()
        if kind in ("mark", "end") and text not in _CLOSERS:
            return UNKNOWN
        self.index += 1
        if kind == "name":
            return self._suffixes(text, self.calls.variable(text))
        if kind == "string":
            return self._suffixes("", self._string(text))
        items = self._items(_CLOSERS[text])
        return self._suffixes("", items[0][1] if text == "(" and len(items) == 1 else items)

    def _suffixes(self, name: str, value: Value) -> Value:
        """Members, calls and subscripts. `name` is the dotted name so far, and `value` its value."""
        receiver: Value = UNKNOWN
        while True:
            (kind, text), (next_kind, member) = self._peek(), self._peek(1)
            if text in (".", "?.", "::", "->") and next_kind == "name" and not member.startswith("$"):
                self.index += 2
                name, receiver = f"{name[-80:]}.{member}", value
                value = self.calls.member(name, receiver)
            elif text == "(" and name not in ("if", "for", "while", "in", "of", "return"):
                self.index += 1
                items = self._items(")")
                value = self.calls.call(name, receiver, items)
                name = text_of(items) if name in ("require", "import", "__import__") else ""
                receiver = UNKNOWN
            elif (text == "[" and name not in ("in", "of", "return")) or (text == "{" and name == "$ENV"):
                self.index += 1
                key = member if next_kind == "name" and text == "{" else None
                items = self._items(_CLOSERS[text])
                name = f"{name[-80:]}.{key or text_of(items)}"
                value = self.calls.member(name, value)
            elif kind == "string" and text[0] == "`" and name == "$":
                self.index += 1
                self.calls.context.run("bash", self._string(text))
            else:
                return value

    def _string(self, literal: str) -> str:
        language = self.calls.language
        quoted = literal.lstrip("rRbBfFuU")
        prefix, quote = literal[: -len(quoted)].lower(), quoted[0]
        width = 3 if quoted.startswith(quote * 3) else 1
        text = quoted[width:].removesuffix(quote * width)
        if {"python": "f" in prefix, "javascript": quote == "`", "code": quote != "'"}[language]:
            text = _HOLES[language].sub(self._hole, text)
        text = text if "r" in prefix else unescape(text)
        if quote == "`" and language == "code":
            self.calls.context.run("bash", text)
        return text

    def _hole(self, hole: re.Match[str]) -> str:
        items = _Reader(self.calls, hole[hole.lastindex or 0], self.depth)._items("")
        return text_of(items[0][1]) if len(items) == 1 else UNKNOWN
