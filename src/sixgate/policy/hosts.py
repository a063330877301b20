"""Host names: found in URLs, spelled one way, and matched against an allow list."""

import re
from collections.abc import Iterable
from functools import lru_cache
from ipaddress import IPv6Address
from socket import inet_aton, inet_ntoa
from urllib.parse import unquote

_AUTHORITY = re.compile(r"(?:(?:https?|wss?|ftp):/*|[a-z][a-z0-9+.:-]*://|//)?([^/?#]*)", re.IGNORECASE)
_HOST_AND_PORT = re.compile(r"(\[[^\]]*\]|[^:]*)(?::[^:]*)?")
_NAME = re.compile(r"[a-z0-9_-]+(?:\.[a-z0-9_-]+)*")
_NUMERIC = re.compile(r"(?:0x[0-9a-f]+|[0-9]+)(?:\.(?:0x[0-9a-f]+|[0-9]+)){0,3}")
_LOOPBACK = re.compile(r"(?:.+\.)?localhost|127(?:\.[0-9]{1,3}){3}|0\.0\.0\.0|::1?")
# The two editions of IDNA turn these into different hosts.
_DISPUTED = re.compile("[ßς\u200c\u200d]")
_LONGEST_NAME = 253


def normal_host(name: str) -> str | None:
    """A bare host in lower-case ASCII, an address in its usual form, or None if `name` is neither."""
    name = name.lower().removesuffix(".")
    if len(name) > _LONGEST_NAME or _DISPUTED.search(name):
        return None
    try:
        if ":" in name:
            address = IPv6Address(name.removeprefix("[").removesuffix("]").partition("%")[0])
            return str(address.ipv4_mapped or address)
        if not name.isascii():
            name = name.encode("idna").decode()
        if _NUMERIC.fullmatch(name):
            return inet_ntoa(inet_aton(name))
    except (ValueError, OSError):
        return None
    return name if _NAME.fullmatch(name) else None


def host_of(url: str) -> str | None:
    """The host of a URL or of `[user@]host[:port][/path]`. None if it has none, or clients disagree on it."""
    authority = _AUTHORITY.match(url.strip())
    # A browser ends the host at a backslash, and curl does not.
    if not authority or "\\" in authority[1]:
        return None
    host = _HOST_AND_PORT.fullmatch(authority[1].rpartition("@")[2])
    return normal_host(unquote(host[1])) if host else None


def is_loopback(host: str) -> bool:
    """Whether a normalised host is this machine."""
    return bool(_LOOPBACK.fullmatch(host))


@lru_cache(maxsize=1024)
def host_pattern(entry: str) -> str | None:
    """An allow list's entry, `host` or `*.domain`, normalised. None if it is neither."""
    entry = entry.strip()
    host = normal_host(entry.removeprefix("*."))
    return f"*.{host}" if host and entry.startswith("*.") else host


def is_allowed(host: str, entries: Iterable[str]) -> bool:
    """Whether a normalised host is listed. `*.x` also matches `x`; an invalid entry matches nothing."""
    return any(
        pattern == host or (pattern.startswith("*.") and f".{host}".endswith(pattern[1:]))
        for pattern in filter(None, map(host_pattern, entries))
    )
