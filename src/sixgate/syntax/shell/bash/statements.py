"""Follow a bash script statement by statement, keeping track of its variables, folder and output."""

import shlex
from collections.abc import Sequence
from functools import partial

from tree_sitter import Node

from sixgate.syntax.shell.bash.grammar import Source, parse
from sixgate.syntax.shell.bash.state import BUILTINS, merged, positional
from sixgate.syntax.shell.bash.words import Words
from sixgate.syntax.shell.effects import UNKNOWN, Context, Variables, check_depth
from sixgate.syntax.shell.programs import run_program
from sixgate.syntax.shell.programs.environment import note_variable

_SIMPLE = frozenset(
    {"command", "declaration_command", "unset_command", "test_command"}
    | {"variable_assignment", "variable_assignments", "file_redirect"}
)
_WORDS = frozenset({"string", "concatenation", "expansion", "command_substitution", "process_substitution"})
_BRANCHES = frozenset({"elif_clause", "else_clause", "case_item"})
_TRANSPARENT = frozenset({"builtin", "time", "!", "coproc"})


def read_bash(context: Context, text: str, args: Sequence[str]) -> None:
    """`args` start with `$0`, as after `bash -c TEXT`."""
    shell = _Shell(context)
    if args:
        shell.assign({**positional(args[1:]), "0": args[0]})
    shell.script(text, context.stdin)
    # A shell that lives on may call these later.
    for name in list(shell.functions):
        if name not in shell.called:
            shell.call(name, [UNKNOWN] * 9, UNKNOWN)


class _Shell:
    """Each method that follows a statement returns what it prints. `variables` is replaced, never changed."""

    def __init__(self, context: Context) -> None:
        self.context, self.depth = context, context.depth
        self.variables: Variables = {**context.variables, "PWD": (context.cwd,)}
        self.functions: dict[str, tuple[Source, Node]] = {}
        self.called: set[str] = set()
        self.running: set[str] = set()

    def assign(self, values: dict[str, str]) -> None:
        if values:
            self.context.spend(len(self.variables) // 128)
            self.variables = {**self.variables, **{name: (value,) for name, value in values.items()}}

    def _or(self, other: Variables) -> None:
        if other is not self.variables:
            self.context.spend(len(other) // 32)
            self.variables = merged(other, self.variables)

    def script(self, text: str, stdin: str) -> str:
        self.context.spend(1 + len(text) // 64)
        source = parse(text)
        if not source.parsed:
            self.context.effects.parsed = False
        return self._statement(source, source.root, stdin)

    def call(self, name: str, args: Sequence[str], stdin: str) -> str:
        self.called.add(name)
        if name in self.running:
            return UNKNOWN
        before = self.variables
        self.running.add(name)
        self.assign(positional(args))
        output = self._statement(*self.functions[name], stdin)
        self.running.remove(name)
        # What the function set may have been local to it.
        self._or({**before, "PWD": self.variables["PWD"]})
        self.variables = {**self.variables, **{key: before.get(key, (UNKNOWN,)) for key in positional(())}}
        return output

    def _statement(self, source: Source, node: Node, stdin: str, outer: Node | None = None) -> str:
        """The grammar hangs the redirections of a list's last command on `outer`, around the whole list."""
        kind = node.type
        if kind in _SIMPLE:
            return self._simple(source, outer or node, node.start_byte, stdin)
        self.depth += 1
        check_depth(self.depth)
        if kind in ("list", "pipeline", "redirected_statement", "negated_command"):
            output = self._chain(source, node, stdin, outer)
        elif outer:
            words = self._words(source, outer, node.end_byte, outer.end_byte, stdin, 0)
            words.redirect()
            output = self._compound(source, node, words.context.stdin)
        else:
            output = self._compound(source, node, stdin)
        self.depth -= 1
        return output

    def _chain(self, source: Source, node: Node, stdin: str, outer: Node | None) -> str:
        # The grammar nests chains to the left, as deep as they are long.
        links: list[tuple[str, Node, Node | None]] = []
        while node.type in ("list", "pipeline", "redirected_statement", "negated_command"):
            first, *rest = (child for child in node.named_children if child.type != "comment")
            if node.type == "redirected_statement":
                outer = outer or node
            else:
                for child in reversed(rest):
                    links.append((node.type, child, outer))
                    outer = None
            node = first
        start = self.variables
        output = self._statement(source, node, stdin, outer)
        skipped = self.variables
        for kind, child, outer in reversed(links):
            if kind == "pipeline":
                self.variables = start
                output = self._statement(source, child, output, outer)
                self.variables = start
            else:
                start = self.variables
                output += self._statement(source, child, stdin, outer)
        # What follows `&&` may not run. But `mkdir a && cd a` is taken at its word.
        if links and links[0][0] == "list" and skipped is not self.variables:
            self._or({**skipped, "PWD": self.variables["PWD"]})
        return output

    def _compound(self, source: Source, node: Node, stdin: str) -> str:
        kind, before = node.type, self.variables
        body = node.child_by_field_name("body")
        if kind == "function_definition" and body:
            name = node.named_children[0]
            if (
                key := source.text[name.start_byte : name.end_byte]
            ) in self.functions and key not in self.called:
                self.call(key, [UNKNOWN] * 9, UNKNOWN)
            self.called.discard(key)
            self.functions[key] = (source, body)
            for redirection in node.children_by_field_name("redirect"):
                self._statement(source, redirection, stdin)
            return ""
        if kind == "for_statement" and body:
            return self._loop(source, node, body, stdin)
        if kind == "ERROR":
            self._salvage(source, node, stdin)
        output = self._sequence(source, node, stdin)
        if kind in ("while_statement", "c_style_for_statement") and self._changed_since(before):
            self._sequence(source, node, stdin)
        if kind in ("subshell", "command_substitution", "process_substitution"):
            self.variables = before
        elif kind in ("if_statement", "case_statement", "while_statement"):
            self._or(before)
            return output and UNKNOWN
        return output

    def _changed_since(self, before: Variables) -> bool:
        """Whether a loop's second round would differ from its first."""
        self.context.spend(len(before) // 128)
        return any(self.variables[name] != values for name, values in before.items())

    def _sequence(self, source: Source, node: Node, stdin: str) -> str:
        outputs, before = [], self.variables
        for child in node.named_children:
            earlier, kind = self.variables, child.type
            if kind in _WORDS:
                self._words(source, child, child.start_byte, child.end_byte, stdin, 0)
            elif kind in _BRANCHES:
                self.variables = before
                outputs.append(self._statement(source, child, stdin))
                self._or(earlier)
            elif child.child_count:
                outputs.append(self._statement(source, child, stdin))
                if source.text[child.end_byte : child.end_byte + 3].lstrip(" ").startswith("&"):
                    self._or(earlier)
        return "".join(outputs)

    def _salvage(self, source: Source, node: Node, stdin: str) -> None:
        """Take each line of what did not parse as one command."""
        previous = node.prev_sibling
        start = (previous if previous and previous.type == "command" else node).start_byte
        for line in source.text[start : node.end_byte].split("\n"):
            self._execute(self._words(source._replace(text=line), source.root, 0, len(line), stdin, 0))

    def _loop(self, source: Source, node: Node, body: Node, stdin: str) -> str:
        variable, values = node.named_children[0], node.children_by_field_name("value")
        items = [UNKNOWN]
        if values:
            span = (source, node, values[0].start_byte, values[-1].end_byte, stdin)
            first = self._words(*span, 0)
            items = first.argv + [
                item for choice in range(1, first.choices) for item in self._words(*span, choice).argv
            ]
        outputs, before = [], self.variables
        for item in dict.fromkeys(items or [UNKNOWN]):
            self.assign({source.text[variable.start_byte : variable.end_byte]: item})
            outputs.append(self._statement(source, body, stdin))
        if len(outputs) == 1 and self._changed_since(before):
            self._statement(source, body, stdin)
        return "".join(outputs)

    def _output_of(self, source: Source, stdin: str, code: Node | str) -> str:
        before = self.variables
        output = self.script(code, stdin) if isinstance(code, str) else self._statement(source, code, stdin)
        self.variables = before
        return output

    def _words(self, source: Source, node: Node, start: int, end: int, stdin: str, choice: int) -> Words:
        folders, base = self.variables["PWD"], self.context
        cwd = folders[choice % len(folders)]
        context = Context(base.effects, base.work, base.home, cwd, self.variables, stdin, self.depth)
        words = Words(context, source, node, partial(self._output_of, source, stdin), choice)
        words.scan(start, end)
        words.choices = max(words.choices, len(folders))
        return words

    def _simple(self, source: Source, node: Node, start: int, stdin: str) -> str:
        before = self.variables
        words = self._words(source, node, start, node.end_byte, stdin, 0)
        output = self._execute(words)
        for choice in range(1, words.choices):
            after, self.variables = self.variables, before
            if self._execute(self._words(source, node, start, node.end_byte, stdin, choice)) != output:
                output = UNKNOWN
            self._or(after)
        return output

    def _execute(self, words: Words) -> str:
        context, argv = words.context, words.argv
        written = words.redirect()
        while len(argv) > 1 and (argv[1] in BUILTINS if argv[0] == "command" else argv[0] in _TRANSPARENT):
            if argv[1].startswith("-"):
                break
            argv = argv[1:]
        for name, value in words.assignments.items():
            note_variable(context, name, value)
        if not argv or argv[0] in BUILTINS:
            self.assign({**words.assignments, **(BUILTINS[argv[0]](context, argv[1:]) if argv else {})})
            return UNKNOWN if words.redirections and not argv else ""
        if words.assignments:
            context.variables = {**self.variables, **{name: (v,) for name, v in words.assignments.items()}}
        output = self._command(context, argv)
        if written and output.strip(UNKNOWN):
            # A script may be written and run in one call.
            key = f"file {context.path(written[0])}"
            self.assign({key: self.variables.get(key, ("",))[0] + output})
        return UNKNOWN if written and output else output

    def _command(self, context: Context, argv: Sequence[str]) -> str:
        name, args = argv[0], argv[1:]
        if name == "eval":
            return self.script(" ".join(args), context.stdin)
        if name in self.functions and name not in self.running:
            definition = self.functions[name][1].parent
            if definition and definition.parent and definition.parent.parent:
                # It is defined in a branch, so the program of that name may run instead.
                run_program(context, argv)
            return self.call(name, args, context.stdin)
        if alias := self.variables.get(f"alias {name}"):
            others = {key: values for key, values in context.variables.items() if key != f"alias {name}"}
            context.variables = others
            context.run("bash", f"{alias[0]} {shlex.join(args)}")
        if name == "printf" and len(args) > 1 and args[0] == "-v":
            self.assign({args[1]: run_program(context, [name, *args[2:]])})
            return ""
        return run_program(context, argv)
