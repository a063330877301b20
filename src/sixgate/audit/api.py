"""The form of the tables of APIs. `platform` and `libraries` fill them."""

from typing import Literal, NamedTuple

from sixgate.audit.record import Capability

Reading = Literal[
    "", "open", "command", "binding", "code", "function", "module", "variable", "timer", "worker"
]


class Api(NamedTuple):
    """What calling a function does. The tuples hold positions of arguments."""

    uses: tuple[Capability, ...] = ()
    paths: tuple[int, ...] = ()
    urls: tuple[int, ...] = ()
    """A URL, or options that hold one or a host."""
    hosts: tuple[int, ...] = ()
    reading: Reading = ""
    """The arguments need a reading of their own."""
    returns: str = ""
    """The table's name for the result."""
    detail: str = ""
    passive: bool = False
    """Handing it to other code is not taken for calling it."""


def members(owner: str, names: str, api: Api, *, sync: bool = False) -> dict[str, Api]:
    """Entries for several members of one owner. `*` stands for any other, and `.` for the owner itself."""
    endings = ("", "Sync") if sync else ("",)
    return {
        owner if name == "." else f"{owner}.{name}{end}": api for name in names.split() for end in endings
    }


NOTHING = Api()
READ = Api(("fs-read",), paths=(0,))
WRITE = Api(("fs-write",), paths=(0,))
MOVE = Api(("fs-write",), paths=(0, 1))
COPY = Api(("fs-read", "fs-write"), paths=(0, 1))
RUN = Api(("subprocess",), reading="command")
FETCH = Api(("network",), urls=(0,))
REQUEST = Api(("network",), urls=(0, 1))
CONNECT = Api(("network",), urls=(0,), hosts=(1,))
LISTEN = Api(("network",), detail="Listens for connections.")
EVALUATE = Api(("dynamic-exec",), reading="code")
