"""The helpers and module wrappers that tsc, Babel, esbuild, Rollup and webpack put around code."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from sixgate.syntax.javascript import nodes
from sixgate.syntax.javascript.nodes import field
from sixgate.syntax.javascript.source import Source
from sixgate.syntax.javascript.values import Outside, Site, Values

# Each returns its argument, or something with the same members and effects.
_PASSES_ON = re.compile(
    r"(?:[\w$.]+\.)?(?:__to(?:ESM|CommonJS)|__import(?:Default|Star)|_+interop\w+|getDefaultExportFrom\w+"
    r"|getAugmentedNamespace|promisify(?:All)?|callbackify|pify|__spread(?:Values|Props)|_objectSpread"
    r"|__assign|_extends)[$\d]*"
    r"|Object\.(?:freeze|seal|create|assign)|Promise\.(?:resolve|all)|Proxy|Array\.from|Set|structuredClone"
    # The grammar reads `await (x).y` as a call.
    r"|await"
)
_EXPORTS_ALL = re.compile(r"(?:[\w$]+\.)?(?:__exportStar|__reExport)")
_DEFINES_GETTERS = re.compile(r"__export\d*|_export|[\w$]+\.d")
_GETS_DEFAULT = re.compile(r"[\w$]+\.n")
_RUNS_ASYNC = re.compile(r"__awaiter|__async|asyncToGenerator")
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


def awaits_by_yield(source: Source, node: Node) -> bool:
    """Whether this is inside an async function that was compiled to a generator."""
    generator = nodes.enclosing(source, node, nodes.FUNCTIONS)
    call = source.parent(source.parent(generator)) if generator else node
    return call.type == "call_expression" and bool(_RUNS_ASYNC.search(callee_name(source, call)))


def _helper_text(function: Site) -> bytes:
    start, end = function.node.byte_range
    return function.source.text[start:end] if end - start <= _LONGEST_HELPER else b""


def is_import_helper(function: Site) -> bool:
    """Recognises by its body a helper whose name was minified away."""
    text = _helper_text(function)
    return b"__esModule" in text or (b"getOwnPropertyDescriptor" in text and b"default" in text)


def defines_getters(name: str, functions: list[Site]) -> bool:
    """Whether a call is `helper(target, {name: () => value})`."""
    return bool(_DEFINES_GETTERS.fullmatch(name)) or any(
        re.search(rb"(?s)for ?\(var \S+ in .*get: ?[\w$]+\[", _helper_text(function))
        for function in functions
    )


def module_loads(source: Source, wrapper: Node) -> Iterator[Node]:
    """The calls that load a bundled module, given the function that wraps its code."""
    entry = wrapper
    while (holder := source.parent(entry)).type in ("parenthesized_expression", "pair"):
        entry = holder
    if holder.type == "array":
        key = next(str(position) for position, item in nodes.items(holder) if item == entry)
    elif holder.type == "object":
        key = nodes.name_of(source, nodes.key_of(entry))
    else:
        return
    for token in source.tokens(key):
        literal = source.parent(token) if token.type == "string_fragment" else token
        listed = source.parent(literal)
        if listed.type == "arguments" and len(nodes.parts(listed)) == 1:
            call = source.parent(listed)
            if field(call, "function").type == "identifier":
                yield call


def lazy_loader(source: Source, wrapper: Node) -> Node | None:
    """esbuild's `__commonJS(wrapper)`, whose result is a function that returns the module."""
    holder = source.parent(wrapper)
    if holder.type == "object" and holder.named_child_count == 1:
        holder = source.parent(holder)
    return source.parent(holder) if holder.type == "arguments" and len(nodes.parts(holder)) == 1 else None
