"""The pure built-in functions that code uses to put names, paths and URLs together."""

import binascii
import posixpath
import re
from collections.abc import Callable
from urllib.parse import unquote

from sixgate.syntax.javascript.values import (
    ANYTHING,
    HOLE,
    MAX_ALTERNATIVES,
    MAX_TEXT,
    Items,
    Value,
    Values,
    combined,
)

PACKAGE = "/\1package"
"""Stands for the folder of the package, wherever it is installed."""
_SCHEME = re.compile(r"[a-zA-Z][\w+.-]*:")
_ORIGIN = re.compile(r"(?:[\w+.-]+:)?//[^/?#]*")
_PATH_MODULE = re.compile(r"\A(?:path[./](?:posix|win32)|pathe|upath)\.")


def _url(address: str, base: str = "") -> str:
    if not base or _SCHEME.match(address):
        return address
    if address.startswith("//"):
        return f"https:{address}"
    origin = _ORIGIN.match(base)
    start = origin[0] if origin else ""
    folder = base[len(start) :].rpartition("/")[0] if "/" in base or origin else base
    return start + posixpath.normpath(address if address.startswith("/") else f"{folder}/{address}")


def _path(*segments: str) -> str:
    return posixpath.normpath("/".join(segments))


def _decoded(text: str, encoding: str = "utf8") -> str:
    if HOLE in text or encoding not in ("hex", "base64", "base64url"):
        return text
    if encoding == "hex":
        return bytes.fromhex(text).decode()
    return binascii.a2b_base64(text.replace("-", "+").replace("_", "/") + "==").decode()


def _same(text: str, *_ignored: str) -> str:
    return text


def _replace(text: str, old: str, new: str, count: int) -> str:
    """A pattern, which is a hole here, mostly trims the ends of a path or URL, so the text stays."""
    if HOLE in old or len(text) * len(new) > 50 * MAX_TEXT:
        return text
    return text.replace(old, new, count)


def _split(text: str, separator: str) -> Value:
    pieces = text.split(separator) if separator else text
    if HOLE in separator or len(pieces) > MAX_ALTERNATIVES:
        return HOLE
    return Items(tuple((piece,) for piece in pieces))


def _slice(text: str, start: str, end: str | None = None) -> str:
    return HOLE if HOLE in text else text[int(start) : None if end is None else int(end)]


FUNCTIONS: dict[str, Callable[..., Value]] = {
    "path.join": _path,
    "path.resolve": _path,
    "path.normalize": _path,
    "path.dirname": lambda path: HOLE if path.endswith(HOLE) else posixpath.dirname(path),
    "url.URL": _url,
    "url.resolve": lambda base, address: _url(address, base),
    "url.parse": _same,
    "url.fileURLToPath": lambda url: url.removeprefix("file://"),
    "url.pathToFileURL": lambda path: f"file://{path}",
    "globalThis.URL": _url,
    "globalThis.URL.parse": _url,
    "globalThis.Request": _same,
    "globalThis.String": _same,
    "globalThis.String.raw": _same,
    "globalThis.String.fromCharCode": lambda *codes: "".join(chr(int(code)) for code in codes),
    "globalThis.encodeURI": _same,
    "globalThis.encodeURIComponent": lambda text: text if re.fullmatch(r"[\w.-]*", text) else HOLE,
    "globalThis.decodeURIComponent": unquote,
    "globalThis.atob": lambda text: _decoded(text, "base64"),
    "globalThis.Buffer.from": _decoded,
    "buffer.Buffer.from": _decoded,
    "globalThis.dshHomePath": lambda *segments: _path(HOLE, *segments),
    "@deepseek-ai/dsh-home-paths.dshHomePath": lambda *segments: _path(HOLE, *segments),
    "@deepseek-ai/dsh-home-paths.expandHomePath": _same,
    "os.homedir": lambda: "~",
    "untildify": _same,
}
STRING_METHODS: dict[str, Callable[..., Value]] = {
    "toString": _same,
    "normalize": _same,
    "trim": str.strip,
    "trimEnd": str.rstrip,
    "trimStart": str.lstrip,
    "toLowerCase": str.lower,
    "toUpperCase": str.upper,
    "concat": lambda *pieces: "".join(pieces),
    "replace": lambda text, old, new: _replace(text, old, new, 1),
    "replaceAll": lambda text, old, new: _replace(text, old, new, -1),
    "split": _split,
    "slice": _slice,
    "substring": _slice,
}
CONSTANTS = {"path.sep": "/"}


def function(path: str) -> Callable[..., Value] | None:
    return FUNCTIONS.get(_PATH_MODULE.sub("path.", path))


def url_part(url: str, name: str) -> Values:
    """A URL object is folded to its text, so these are read off that."""
    origin = _ORIGIN.match(url)
    if name == "href":
        return (url,)
    if origin is None:
        return ANYTHING
    host = origin[0].partition("//")[2]
    part = {
        "origin": origin[0],
        "host": host,
        "hostname": host.partition(":")[0],
        "pathname": url[origin.end() :],
    }
    return (part[name],) if name in part else ANYTHING


def apply(operation: Callable[..., Value], operands: list[Values]) -> Values:
    """Operands that do not suit the operation make the result unknown."""

    def attempt(*choice: str) -> Value:
        try:
            return operation(*choice)
        except (TypeError, ValueError, OverflowError):
            return HOLE

    return combined(operands, attempt)
