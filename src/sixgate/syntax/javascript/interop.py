"""The helpers that tsc, Babel, esbuild, Rollup and webpack add to code."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from sixgate.syntax.javascript import nodes
from sixgate.syntax.javascript.source import Source
from sixgate.syntax.javascript.values import Outside, Site, Values

# Each returns its argument, or something with the same members and effects.
_PASSES_ON = re.compile(
    r"(?:[\w$.]+\.)?(?:__to(?:ESM|CommonJS)|__import(?:Default|Star)|_+interop\w+|getDefaultExportFrom\w+"
    r"|getAugmentedNamespace|promisify(?:All)?|callbackify|pify|__spread(?:Values|Props)|_objectSpread"
    r"|__assign|_extends|__rest|__objRest|_objectWithoutProperties)[$\d]*"
    r"|Object\.(?:freeze|seal|create|assign)|Promise\.(?:resolve|all)|Proxy|Array\.from|Set|structuredClone"
    # The grammar reads `await (x).y` as a call.
    r"|await"
)
_EXPORTS_ALL = re.compile(r"(?:[\w$]+\.)?(?:__exportStar|__reExport)")
_DEFINES_GETTERS = re.compile(r"__export\d*|_export|[\w$]+\.d")
_GETS_DEFAULT = re.compile(r"[\w$]+\.n")
_DEFINES_FIELD = re.compile(r"__publicField|_defineProperty")
DEFAULT_GETTER = "a"
"""The property by which the result of `require.n` gives the same as by a call."""
_LONGEST_HELPER = 700
LOADERS = frozenset(
    {"import", "globalThis.require", "module.require", "module.createRequire()", "process.getBuiltinModule"}
)


def is_loader(values: Values) -> bool:
    """Whether one of these loads modules. A wrapper's `require` parameter does."""
    return any(
        value.path in LOADERS
        if value.parameter is None
        else not value.path and value.parameter.source.spelling(value.parameter.node) == "require"
        for value in values
        if isinstance(value, Outside)
    )


def callee_name(source: Source, call: Node) -> str:
    callee = nodes.callee(call)
    return source.spelling(callee) if callee.end_byte - callee.start_byte < 80 else ""


def passes_on(name: str) -> bool:
    return bool(_PASSES_ON.fullmatch(name))


def copies(name: str) -> bool:
    """Of the helpers that pass a value on, those that read every member of it."""
    return bool(re.search("assign|[sS]pread|extends|Clone", name))


def exports_all(name: str) -> bool:
    return bool(_EXPORTS_ALL.fullmatch(name))


def gets_default(name: str) -> bool:
    """webpack's `require.n(module)`, which returns a function that returns the default export."""
    return bool(_GETS_DEFAULT.fullmatch(name))


def async_body(source: Source, call: Node) -> Node | None:
    """The generator in `__awaiter(this, ..., function* () {})`, which is an async function compiled."""
    given = nodes.arguments(call) if call.type == "call_expression" else []
    if not given or given[-1].type != "generator_function":
        return None
    takes_this = len(given) > 2 and given[0].type in ("this", "null", "unary_expression")
    return given[-1] if takes_this or "asyncToGenerator" in callee_name(source, call) else None


def awaits_by_yield(source: Source, node: Node) -> bool:
    generator = nodes.enclosing(source, node, nodes.FUNCTIONS)
    return generator is not None and async_body(source, source.parent(source.parent(generator))) == generator


def defines_field(name: str, given: list[Node]) -> bool:
    """Whether a call is `__publicField(this, "name", value)`, a class field compiled."""
    has_shape = len(given) == 3 and given[1].type == "string" and name.isidentifier()
    return has_shape and (given[0].type == "this" or bool(_DEFINES_FIELD.match(name)))


def helper_text(function: Site) -> bytes:
    start, end = function.node.byte_range
    return function.source.text[start:end] if end - start <= _LONGEST_HELPER else b""


def is_import_helper(function: Site) -> bool:
    """Recognises by its body a helper whose name was minified away."""
    text = helper_text(function)
    return b"__esModule" in text or (b"getOwnPropertyDescriptor" in text and b"default" in text)


def defines_getters(name: str, functions: list[Site]) -> bool:
    """Whether a call is `helper(target, {name: () => value})`."""
    return bool(_DEFINES_GETTERS.fullmatch(name)) or any(
        re.search(rb"(?s)for ?\(var \S+ in .*get: ?[\w$]+\[", helper_text(function)) for function in functions
    )


def listed_exports(table: Site) -> Iterator[tuple[str, int, Node, bool]]:
    """webpack's `["a", getter, "b", 0, value]`: each name, position and node, and whether it is a getter."""
    items = enumerate(nodes.parts(table.node) if table.node.type == "array" else ())
    for _, name in items:
        position, value = next(items, (0, name))
        is_getter = value.type != "number"
        if not is_getter:
            position, value = next(items, (0, name))
        yield nodes.name_of(table.source, name), position, value, is_getter
