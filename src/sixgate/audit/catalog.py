"""Look-ups in the tables of APIs."""

from sixgate.audit import libraries, platform
from sixgate.syntax.javascript.values import GLOBAL, GLOBAL_MODULES, GLOBAL_NAMES, member_path

APIS = {**platform.APIS, **libraries.APIS}
_ALIASES = {**platform.ALIASES, **libraries.ALIASES}


def _owners(path: str) -> list[str]:
    return [path[:at] for at, letter in enumerate(path) if letter == "."]


_PATHS = {*APIS, *_ALIASES, *platform.URL_SETTERS}
_KNOWN = _PATHS | {owner for path in _PATHS for owner in _owners(path)}
# Whoever holds one of these can do whatever its members do. Bundles pass the rest around all the time.
_POWERFUL = {owner for path, api in APIS.items() if api.uses for owner in _owners(path)} | {platform.REQUIRE}
_POWERFUL -= {GLOBAL, "module", "globalThis.navigator", "FileHandle", "XMLHttpRequest", "App", "Socket"}
_POWERFUL -= {"Browser", "Datagram"}

GLOBALS = sorted(
    {path.split(".")[1] for path in _KNOWN if path.startswith(f"{GLOBAL}.")}
    | {*GLOBAL_NAMES, *GLOBAL_MODULES}
)


def known(path: str) -> str | None:
    """The tables' name for a module or a path, if it leads to anything in them."""
    return _ALIASES.get(path, path) if path in _KNOWN else None


def member(path: str, key: str) -> str | None:
    return known(member_path(path, key)) or known(f"{path}.*")


def is_powerful(path: str) -> bool:
    return path in _POWERFUL


def label(path: str) -> str:
    return path.removeprefix(f"{GLOBAL}.").removesuffix(".*")
