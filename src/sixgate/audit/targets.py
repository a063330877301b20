"""What a call's arguments point at: hosts, files and commands."""

import re
from collections.abc import Iterator

from sixgate.policy.credentials import is_credential_path, matches_credential_path
from sixgate.policy.hosts import host_of
from sixgate.syntax.javascript.values import HOLE, Added, Items, Resolver, Site, Values, texts

_URL_OPTIONS = ("url", "uri", "href", "baseURL", "baseUrl", "prefixUrl", "origin", "connectionString", "dsn")
_AUTHORITY = re.compile(r"\s*(?:[a-zA-Z\0][\w+.:\0-]*:)?//([^/?#\\]*)")
_LOCAL_SCHEME = re.compile(r"(?:data|blob|file):", re.IGNORECASE)
_DOT_NAMES = [
    re.compile(rb"""%b(\.[a-z][\w.-]*)(?:['"`, /]{1,6}([\w.-]+))?(?:['"`, /]{1,6}([\w.-]+))?""" % start)
    for start in (b"'", b'"', b"`", b"/")
]


def hints_at_credentials(text: bytes) -> bool:
    """Whether a string starts a credential path with a dotted name, whole or in pieces."""
    found = {
        b"/".join(names[:end])
        for pattern in _DOT_NAMES
        for names in pattern.findall(text)
        for end in (1, 2, 3)
    }
    return any(is_credential_path(path.decode()) for path in found)


def bare_host(authority: str) -> str | None:
    """A hole right after a whole name is taken for the path, as in `ORIGIN + path`."""
    name, hole, rest = authority.rpartition("@")[2].partition(HOLE)
    is_whole = ":" in name or (
        re.search(r"(?:\.[a-zA-Z]{2,}|\Alocalhost|(?:\.\d+){3})\Z", name) and "." not in rest
    )
    return host_of(name.removesuffix(":")) if is_whole or not hole else None


def url_host(url: str) -> str | None:
    authority = None if is_local(url) else _AUTHORITY.match(url)
    host = bare_host(authority[1]) if authority else None
    # Without a scheme, `//name` is more often two paths that were joined.
    return host if host and ("." in host or not url.lstrip().startswith("//")) else None


def is_local(url: str) -> bool:
    return bool(_LOCAL_SCHEME.match(url))


def objects(values: Values) -> Values:
    return tuple(
        v for v in values if isinstance(v, Added) or (isinstance(v, Site) and v.node.type == "object")
    )


def strings(values: Values) -> list[str]:
    return [value for value in values if isinstance(value, str)]


def hosts(resolver: Resolver, urls: Values, names: Values) -> set[str]:
    """`urls` holds URLs and objects of options; `names` holds bare hosts."""
    addresses = strings(urls)
    if options := objects(urls):
        options += objects(resolver.member(options, "socket"))
        addresses += [url for key in _URL_OPTIONS for url in strings(resolver.member(options, key))]
        names += (*(strings(resolver.member(options, "hostname")) or resolver.member(options, "host")),)
    found = [*map(url_host, addresses), *(url_host(name) or bare_host(name) for name in strings(names))]
    return set(filter(None, found))


def is_credential(path: str) -> bool:
    path = path.replace(HOLE, "x")
    return matches_credential_path(path) if "*" in path else is_credential_path(path)


def credential_paths(resolver: Resolver, values: Values) -> list[str]:
    """Among paths, and the options that hold one."""
    paths = values + tuple(v for key in ("path", "cwd") for v in resolver.member(objects(values), key))
    return [path for path in strings(paths) if is_credential(path)]


def commands(resolver: Resolver, operands: list[Values]) -> Iterator[list[str]]:
    """Each command as its words. One word alone is a line for a shell."""
    first, second = (operands[at] if at < len(operands) else () for at in (0, 1))
    if options := objects(first):
        first = tuple(v for key in ("command", "argv", "cmd") for v in resolver.member(options, key))
        second = options
    second += resolver.member(objects(second), "args")
    for program in first[:10]:
        for start in _words(program) if isinstance(program, Items) else [texts((program,))]:
            tails = [words for value in second[:10] if isinstance(value, Items) for words in _words(value)]
            yield from (start + tail or [HOLE] for tail in tails or [[]])


def _words(items: Items) -> list[list[str]]:
    """A few vectors that between them hold each alternative of each word."""
    choices = [texts(element) for element in items.elements]
    count = min(max(map(len, choices), default=1), 10)
    return [[words[at % len(words)] for words in choices] for at in range(count)]
