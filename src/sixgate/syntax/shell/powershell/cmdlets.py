"""What cmdlets and .NET methods do with their arguments."""

import posixpath
from collections.abc import Sequence
from typing import NamedTuple

from sixgate.syntax.shell.effects import UNKNOWN, Context
from sixgate.syntax.shell.programs.files import copy_to, remove
from sixgate.syntax.shell.programs.options import Role, by_name, contact, ignore, mention, read, write
from sixgate.syntax.shell.programs.output import decode_base64
from sixgate.syntax.shell.programs.transfers import fetch

Strings = list[str]
Argument = tuple[str, Strings]
"""A parameter's name and no values, or no name and the values."""


class Cmdlet(NamedTuple):
    name: str
    positions: dict[str, Role]
    """The parameters that may be given without their names, in order."""
    named: dict[str, Role] = {}  # noqa: RUF012
    piped: str = ""
    """The parameter that the pipeline fills."""


def _powershell(context: Context, text: str) -> None:
    context.run("powershell", text)


def _is_dotted(context: Context, name: str) -> None:
    if name != ".":
        context.contact(name)


_FROM: dict[str, Role] = {"path": Context.read_tree, "destination": ignore}
_WEB: dict[str, Role] = {"outfile": write, "infile": read, "proxy": contact}
_TABLE = {
    "get-content gc cat type import-csv import-clixml get-filehash format-hex": ({"path": read}, {}, "path"),
    "get-childitem gci ls dir get-item gi test-path resolve-path invoke-item": (
        {"path": mention, "filter": mention},
        {"include": mention},
        "path",
    ),
    "set-location cd sl chdir push-location pushd": ({"path": mention},),
    "select-string sls": ({"pattern": ignore, "path": read},),
    "set-content sc add-content ac clear-content clc": ({"path": write, "value": ignore},),
    "out-file tee-object tee export-csv export-clixml start-transcript": ({"path": write},),
    "new-item ni mkdir md": ({"path": ignore}, {"name": ignore, "target": mention}),
    "remove-item ri rm del erase rd rmdir": ({"path": remove}, {}, "path"),
    "copy-item cpi cp copy": (_FROM, {}, "path"),
    "move-item mi mv move": ({**_FROM, "path": remove}, {}, "path"),
    "rename-item ren rni": ({"path": write, "newname": ignore},),
    "compress-archive": ({"path": Context.read_tree, "destinationpath": write}, {}, "path"),
    "expand-archive": ({"path": read, "destinationpath": Context.fill},),
    "invoke-webrequest iwr invoke-restmethod irm": ({"uri": fetch}, _WEB),
    "start-bitstransfer": ({"source": Context.contact_if_url, "destination": ignore},),
    "test-netconnection tnc test-connection resolve-dnsname enter-pssession new-pssession": (
        {"computername": _is_dotted},
        {"targetname": contact, "hostname": contact, "name": contact},
    ),
    "invoke-command icm": ({}, {"computername": _is_dotted, "hostname": contact}),
    "send-mailmessage": ({}, {"smtpserver": contact, "attachments": read}),
    "invoke-expression iex": ({"command": _powershell}, {}, "command"),
    "start-process saps start": ({"path": Context.contact_if_url, "argumentlist": ignore},),
    "join-path": ({"path": ignore, "childpath": ignore},),
    "split-path": ({"path": ignore}, {}, "path"),
    "new-object": ({"typename": ignore, "argumentlist": ignore},),
    "write-output echo write": ({"inputobject": ignore}, {}, "inputobject"),
    "write-host write-error write-warning write-verbose write-information read-host get-command gcm get-help"
    " where-object where ? foreach-object foreach % select-object select out-string get-location pwd gl": (
        {},
    ),
}
CMDLETS = {
    name: Cmdlet(names.partition(" ")[0], *row)  # type: ignore[arg-type]
    for names, row in _TABLE.items()
    for name in names.split()
}
_SYNONYMS = {
    "literalpath": "path",
    "filepath": "path",
    "lp": "path",
    "pspath": "path",
    "args": "argumentlist",
}
_VALUED = tuple(
    """value method body headers contenttype encoding itemtype type exclude erroraction ea timeoutsec
    useragent credential totalcount tail head first last depth port inputobject form websession
    sessionvariable authentication token delimiter context to from subject scriptblock workingdirectory
    windowstyle verb""".split()  # noqa: SIM905
)


def bind(cmdlet: Cmdlet, arguments: Sequence[Argument], piped: Strings) -> dict[str, Strings]:
    """Parameters by their full names. An unknown one is taken for a switch, so that it hides no value."""
    known = [*cmdlet.positions, *cmdlet.named, *_SYNONYMS, *_VALUED]
    bound: dict[str, Strings] = {}
    loose, waiting = [], ""
    for name, values in arguments:
        if name:
            fits = [full for full in known if full.startswith(name) and not "force".startswith(name)]
            waiting = name if name in known else fits[0] if fits else ""
        elif waiting:
            bound[_SYNONYMS.get(waiting, waiting)], waiting = values, ""
        else:
            loose.append(values)
    free = [name for name in cmdlet.positions if name not in bound]
    for index, values in enumerate(loose if free else []):
        bound.setdefault(free[min(index, len(free) - 1)], []).extend(values)
    if cmdlet.piped and piped:
        bound.setdefault(cmdlet.piped, piped)
    return bound


def run_cmdlet(context: Context, cmdlet: Cmdlet, bound: dict[str, Strings]) -> Strings:
    """Record a cmdlet's effects, and return its output."""
    for name, role in (cmdlet.positions | cmdlet.named).items():
        for value in bound.get(name, ()):
            role(context, value)
    paths = bound.get("path", ["."])
    match cmdlet.name:
        case "copy-item" | "move-item":
            copy_to(context, paths, (bound.get("destination") or ["."])[0])
        case "start-bitstransfer":
            for target in bound.get("destination", ()):
                (contact if "://" in target else write)(context, target)
        case "new-item":
            for path in paths:
                context.write("/".join([path, *bound.get("name", ())]))
        case "rename-item" if paths:
            context.write("/".join([paths[0], "..", *bound.get("newname", ())]))
        case "start-process":
            context.run("argv", *paths, *" ".join(bound.get("argumentlist", ())).split())
        case "new-object":
            return run_method(
                context, "".join(bound.get("typename", ())), "new", bound.get("argumentlist", [])
            )
        case "join-path":
            return ["/".join([path, *bound.get("childpath", ())]) for path in paths]
        case "split-path":
            return [posixpath.dirname(path.replace("\\", "/")) or path for path in paths]
        case "get-childitem":
            return paths
        case "get-location":
            return [context.cwd]
        case "write-output":
            return bound.get("inputobject", [])
    return [UNKNOWN]


_METHODS: dict[str, tuple[Role, ...]] = by_name(
    {
        "writealltext writealllines writeallbytes appendalltext appendalllines appendtext createtext": (
            write,
        ),
        "openwrite createdirectory delete save streamwriter": (write,),
        "readalltext readalllines readallbytes readlines opentext streamreader": (read,),
        "copy": (read, write),
        "move": (write, write),
        "downloadstring downloaddata uploadstring uploaddata uploadvalues createhttp": (fetch,),
        "getasync getstringasync getbytearrayasync postasync putasync": (fetch,),
        "downloadfile": (fetch, write),
        "uploadfile": (fetch, mention, mention),
        "tcpclient udpclient smtpclient connect connectasync gethostaddresses gethostentry": (contact,),
        "writeline write replace contains startswith endswith split match ismatch": (),
        "add append appendline escapedatastring": (),
    }
)
_FOLDERS = {"userprofile": "HOME", "applicationdata": "APPDATA", "localapplicationdata": "LOCALAPPDATA"}


def run_method(context: Context, owner: str, method: str, args: Strings) -> Strings:
    """`owner` is a type's name, if the method is static."""
    name = (owner.rpartition(".")[2] if method == "new" else method).lower()
    first = args[0] if args else UNKNOWN
    match name:
        case "combine":
            return ["/".join(args)]
        case "getfolderpath" | "getenvironmentvariable":
            return list(context.lookup(_FOLDERS.get(first.lower(), first.upper())) or [UNKNOWN])
        case "frombase64string":
            return [decode_base64(first)]
        case "getstring" | "getfullpath" | "uri":
            return [first]
    if name in _METHODS:
        for role, arg in zip(_METHODS[name], args, strict=False):
            role(context, arg)
    else:
        for arg in args:
            context.contact_if_url(arg)
            context.mention(arg)
    return [UNKNOWN]
