"""Follow a PowerShell script, keeping track of its variables and folder."""

import re

from msgspec.structs import replace
from tree_sitter import Node

from sixgate.syntax.shell.effects import MAX_DEPTH, UNKNOWN, Context, check_depth
from sixgate.syntax.shell.powershell.cmdlets import CMDLETS, Argument, Strings, bind, run_cmdlet, run_method
from sixgate.syntax.shell.powershell.grammar import STRING, SUBEXPRESSION, parse
from sixgate.syntax.shell.programs import run_program
from sixgate.syntax.shell.programs.environment import note_variable

_HOLE = rf"`(?P<escaped>[\s\S])|(?P<code>{SUBEXPRESSION})|\$(?P<variable>\{{[^{{}}]*\}}|(?:\w+:(?=\w))?\w+)"
_IN_STRING = re.compile(_HOLE)
_IN_WORD = re.compile(rf"(?P<string>{STRING})|{_HOLE}", re.VERBOSE)
_PARAMETER = re.compile(r"-([A-Za-z]\w*)(:|\Z)")
_TEXTS = frozenset({"string_literal", "generic_token", "command_name", "integer_literal", "simple_name"})
_WEB_PARAMETERS = frozenset({"uri", "outfile", "infile", "method", "body", "headers", "usebasicparsing"})
# The grammar wraps an expression in several nodes for each level that a person would count.
_MAX_NODE_DEPTH = 3 * MAX_DEPTH


def read_powershell(context: Context, text: str) -> None:
    _Session(context).script(text)


class _Session:
    """Every value is a list of strings. `tables` has the hash tables, and under no name the last one read."""

    def __init__(self, context: Context) -> None:
        self.context = replace(context, backslashes=True)
        self.variables: dict[str, Strings] = {}
        self.tables: dict[str, dict[str, Strings]] = {}
        self.folders: list[str] = []
        self.text, self.depth, self.branches = "", context.depth, 0

    def script(self, text: str) -> Strings:
        self.context.spend(1 + len(text) // 64)
        outer = self.text
        self.text, root = parse(text)
        if root.has_error and self.text.strip():
            self.context.effects.parsed = False
        values = self._value(root)
        self.text = outer
        return values

    def _source(self, node: Node) -> str:
        return self.text[node.start_byte : node.end_byte].strip()

    def _value(self, node: Node) -> Strings:
        while node.child_count == 1 and node.type not in _TEXTS and node.type not in ("variable", "command"):
            node = node.children[0]
        self.depth += 1
        check_depth(self.depth, _MAX_NODE_DEPTH)
        if node.type in _TEXTS:
            values = [self._word(self._source(node))]
        else:
            values = _READERS.get(node.type.replace("_argument_", "_"), _Session._each)(self, node)
        self.context.spend(1 + sum(len(value) + 16 for value in values) // 256)
        self.depth -= 1
        return values

    def _each(self, node: Node) -> Strings:
        return [value for child in node.named_children for value in self._value(child)]

    def _word(self, text: str, holes: re.Pattern[str] = _IN_WORD) -> str:
        return holes.sub(self._hole, text)

    def _hole(self, hole: re.Match[str]) -> str:
        text = hole[hole.lastgroup or 0]
        match hole.lastgroup:
            case "escaped":
                return {"n": "\n", "t": "\t"}.get(text, text)
            case "code":
                return " ".join(self.script(text[2:-1]))
            case "variable":
                values = self._lookup(text)
                self.context.spend(sum(map(len, values)) // 256)
                return values[0] if len(values) == 1 else UNKNOWN
        quote = text.lstrip("@")[0]
        body = text[2:-2].strip("\n") if text[0] == "@" else text[1:-1].replace(quote * 2, quote)
        return body if quote == "'" else self._word(body, _IN_STRING)

    def _lookup(self, written: str) -> Strings:
        name = _variable_name(written)
        if name in self.variables:
            return self.variables[name]
        if name == "profile":
            return [f"{self.context.home}/.config/powershell/Microsoft.PowerShell_profile.ps1"]
        if name in ("pwd", "null"):
            return [self.context.cwd if name == "pwd" else ""]
        inherited = name == "home" or name.startswith("env:")
        return list((inherited and self.context.lookup(name.removeprefix("env:").upper())) or [UNKNOWN])

    def _variable(self, node: Node) -> Strings:
        return self._lookup(self._source(node))

    def _assignment(self, node: Node) -> Strings:
        target, operator, source = node.named_children[0], node.named_children[1], node.named_children[-1]
        name = _variable_name(re.sub(r"\A\[.*\]\s*", "", self._source(target)))
        values = self._value(source)
        if self._source(source).startswith("@{"):
            self.tables[name] = self.tables.get("", {})
        if self._source(operator) == "+=":
            values = self._sum(self._lookup(name), values)
        if name.startswith("env:"):
            note_variable(self.context, name[4:].upper(), " ".join(values))
        # In a branch, the earlier value may stay.
        self.variables[name] = values + (self.variables.get(name, []) if self.branches else [])
        return []

    def _table(self, node: Node) -> Strings:
        entries = (entry.named_children for body in node.named_children for entry in body.named_children)
        self.tables[""] = {
            self._source(parts[0]).strip("'\"").lower(): self._value(parts[-1]) for parts in entries if parts
        }
        return [UNKNOWN]

    def _sum(self, left: Strings, right: Strings) -> Strings:
        return [left[0] + right[0]] if len(left) == len(right) == 1 else left + right

    def _addition(self, node: Node) -> Strings:
        # The grammar nests sums to the left, as deep as they are long.
        terms, kind = [], node.type
        while node.type == kind and node.named_child_count > 1:
            terms.append(node.named_children[-1])
            node = node.named_children[0]
        total = self._value(node) if terms else self._each(node)
        for term in reversed(terms):
            total = self._sum(total, self._value(term))
        return total

    def _format(self, node: Node) -> Strings:
        form, *values = self._each(node) or [""]
        return [re.sub(r"\{(\d)\}", lambda hole: "".join(values[int(hole[1]) :][:1]), form)]

    def _comparison(self, node: Node) -> Strings:
        self._each(node)
        return [UNKNOWN]

    def _member(self, node: Node) -> Strings:
        owner, member = node.named_children[0], self._source(node.named_children[-1]).lower()
        values = self._value(owner)
        if owner.type == "type_literal":
            return [member]
        if member in ("path", "fullname") or self._source(owner).lower() == "$profile":
            return values
        return self.tables.get(_variable_name(self._source(owner)), {}).get(member, [UNKNOWN])

    def _invocation(self, node: Node) -> Strings:
        if node.named_child_count < 3:
            return self._each(node)
        owner, member, arguments = node.named_children[0], node.named_children[-2], node.named_children[-1]
        self._value(owner)
        name = self._source(owner).strip("[]") if owner.type == "type_literal" else ""
        return run_method(self.context, name, self._source(member), self._value(arguments))

    def _branches(self, node: Node) -> Strings:
        self.branches += 1
        values = self._each(node)
        self.branches -= 1
        return values

    def _foreach(self, node: Node) -> Strings:
        if node.named_child_count < 3:
            return self._each(node)
        variable, items, body = node.named_children[-3:]
        return self._repeat(_variable_name(self._source(variable)), self._value(items), body)

    def _repeat(self, name: str, items: Strings, body: Node) -> Strings:
        values = []
        for item in dict.fromkeys(items or [UNKNOWN]):
            self.variables[name] = [item]
            values += self._value(body)
        return values

    def _pipeline(self, node: Node) -> Strings:
        values: Strings = []
        for child in node.named_children:
            is_command = child.type == "command"
            values = self._command(child, values) if is_command else values + self._value(child)
        return values

    def _redirection(self, node: Node) -> Strings:
        for target in node.named_children[1:]:
            for path in self._value(target):
                self.context.write(path)
        return []

    def _arguments(self, elements: list[Node], piped: Strings) -> list[Argument]:
        arguments: list[Argument] = []
        for element in elements:
            text = self._source(element)
            if parameter := _PARAMETER.match(text):
                arguments.append((parameter[1], []))
                if value := text[parameter.end() :]:
                    arguments.append(("", [self._word(value)]))
            elif text.startswith("@") and (table := self.tables.get(text[1:].lower())):
                arguments += [part for key, values in table.items() for part in ((key, []), ("", values))]
            elif text.startswith("{"):
                arguments.append(("", self._repeat("_", piped, element)))
            elif element.type == "redirection":
                self._redirection(element)
            elif element.type != "command_argument_sep":
                arguments.append(("", self._value(element)))
        return arguments

    def _command(self, node: Node, piped: Strings | None = None) -> Strings:
        head, elements = (
            node.child_by_field_name("command_name"),
            node.child_by_field_name("command_elements"),
        )
        program = "".join(self._value(head)[:1]) if head else UNKNOWN
        arguments = self._arguments(elements.named_children if elements else [], piped or [])
        name = program.lower().rpartition("\\")[2]
        lowered = [(parameter.lower(), values) for parameter, values in arguments]
        if name in ("curl", "wget") and not _WEB_PARAMETERS.isdisjoint(dict(lowered)):
            name = "iwr"
        if name in ("pop-location", "popd") and self.folders:
            self.context.cwd = self.folders.pop()
        if name not in CMDLETS:
            words = [word for key, values in arguments for word in ([f"-{key}"] if key else values)]
            stdin = "\n".join(piped) if piped else UNKNOWN
            return [run_program(replace(self.context, stdin=stdin), [program, *words])]
        bound = bind(CMDLETS[name], lowered, piped or [])
        values = run_cmdlet(self.context, CMDLETS[name], bound)
        if CMDLETS[name].name == "set-location":
            self.folders.append(self.context.cwd)
            self.context.cwd = self.context.path((bound.get("path") or ["~"])[0])
        return values


def _variable_name(written: str) -> str:
    return re.sub(r"\A(?:script|global|local|using):", "", written.strip("$@{}").lower())


_READERS = {
    "variable": _Session._variable,
    "command": _Session._command,
    "pipeline_chain": _Session._pipeline,
    "assignment_expression": _Session._assignment,
    "hash_literal_expression": _Session._table,
    "member_access": _Session._member,
    "invokation_expression": _Session._invocation,
    "foreach_statement": _Session._foreach,
    "redirection": _Session._redirection,
    "additive_expression": _Session._addition,
    "comparison_expression": _Session._comparison,
    "format_expression": _Session._format,
    "type_literal": lambda _session, _node: [],
    **dict.fromkeys(("if_statement", "switch_statement", "try_statement"), _Session._branches),
}
