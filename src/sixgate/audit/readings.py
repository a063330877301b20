"""Calls whose effect depends on their arguments. Each reading returns the capabilities left to record."""

import re
from collections.abc import Callable

from sixgate.audit import catalog, libraries, targets
from sixgate.audit.api import Api
from sixgate.audit.commands import record_command
from sixgate.audit.ledger import listed, shown
from sixgate.audit.record import Capability
from sixgate.audit.recorder import Recorder
from sixgate.syntax.javascript import nodes
from sixgate.syntax.javascript.values import HOLE, Call, Site, module_path, texts

Capabilities = tuple[Capability, ...]
_ASSETS = (
    ".json",
    ".css",
    ".scss",
    ".less",
    ".svg",
    ".png",
    ".jpg",
    ".gif",
    ".webp",
    ".woff2",
    ".md",
    ".html",
)
_FLAG_NAMES = {"O_RDONLY": "r", "O_WRONLY": "w"}
_MODES: dict[Capability, set[str]] = {"fs-read": {"r", "+", HOLE}, "fs-write": {"w", "a", "+", HOLE}}
_BINDINGS: dict[str, Capability] = {
    **dict.fromkeys(["spawn_sync", "process_wrap"], "subprocess"),
    **dict.fromkeys(["tcp_wrap", "udp_wrap"], "network"),
}
_MOST_ALTERNATIVES = 10


def loaded(recorder: Recorder, site: Site, specifier: str) -> str | None:
    """Records what importing a module does. Returns its name in the tables, if it has one."""
    project, importer = recorder.evaluator.project, site.source.name
    if HOLE in specifier or specifier.startswith(("data:", "blob:", "http:", "https:")):
        recorder.add("dynamic-exec", site, "Imports code that is chosen or made at run time.")
        if host := targets.url_host(specifier):
            recorder.ledger.contact(recorder.place(site), {host})
    elif api := libraries.ON_IMPORT.get(specifier):
        recorder.use(api, specifier, site, api.uses)
    elif (path := project.locate(importer, specifier)) is None:
        return catalog.known(module_path(specifier))
    elif project.resolve(importer, specifier):
        return None
    elif targets.is_credential(path):
        recorder.ledger.credential(recorder.place(site), path)
    elif not (path.endswith(_ASSETS) or project.is_inert(path)):
        recorder.add(
            "unresolved", site, f"Imports {shown(specifier)}, which is not among the files analysed."
        )
    return None


def destination(recorder: Recorder, call: Call, api: Api) -> bool:
    """Records what is known of a request's destination, and says whether that is all of it."""
    urls = recorder.arguments(call, *api.urls)
    hosts = targets.hosts(recorder.evaluator, urls, recorder.arguments(call, *api.hosts))
    addresses = texts(recorder.arguments(call, *api.urls[:1]))
    relative = [url for url in addresses if url.startswith(("/", "./")) and not url.startswith("//")]
    if hosts:
        recorder.ledger.contact(recorder.place(call.site), hosts)
    if api.hosts or targets.objects(urls[:1]):
        return bool(hosts)
    if relative and not hosts:
        recorder.add("network", call.site, "Requests a path on the page's or the client's own server.")
    return all(url in relative or targets.is_local(url) or targets.url_host(url) for url in addresses)


def _open(recorder: Recorder, call: Call, _api: Api) -> Capabilities:
    flags = [flag for flag in recorder.arguments(call, 1) if not isinstance(flag, Site)]
    if not flags:
        return ("fs-read",)
    spelled = call.site.source.spelling(call.arguments[1])
    by_constant = "".join(mode for name, mode in _FLAG_NAMES.items() if name in spelled) or "+"
    letters = set("".join(flag if isinstance(flag, str) else by_constant for flag in flags))
    return tuple(capability for capability, marks in _MODES.items() if marks & letters)


def _command(recorder: Recorder, call: Call, api: Api) -> Capabilities:
    operands = recorder.evaluator.operands(Call(call.site, call.arguments[:2]))
    programs: set[str] = set()
    for words in targets.commands(recorder.evaluator, operands):
        if "".join(words).strip(HOLE):
            record_command(recorder.ledger, recorder.place(call.site), words)
        first = words[0] if words[1:] else words[0].strip().partition(" ")[0]
        programs.add(re.split(r"[/\\]", first)[-1] or HOLE)
    known = {shown(program, 40) for program in programs if HOLE not in program}
    if known:
        others = ", or a program chosen at run time" if len(known) < len(programs) else ""
        recorder.add("subprocess", call.site, f"Runs {listed(known)}{others}.")
    return () if known else api.uses


def _code(recorder: Recorder, call: Call, _api: Api, position: int = 0) -> Capabilities:
    for code in targets.strings(recorder.arguments(call, position))[:_MOST_ALTERNATIVES]:
        if HOLE not in code:
            recorder.read_inline(code, recorder.place(call.site))
    return ("dynamic-exec",)


def _timer(recorder: Recorder, call: Call, api: Api) -> Capabilities:
    if not call.arguments or call.arguments[0].type in nodes.FUNCTIONS:
        return ()
    is_text = targets.strings(recorder.evaluator.without_callers().arguments(call, [0]))
    return _code(recorder, call, api) if is_text else ()


def _worker(recorder: Recorder, call: Call, api: Api) -> Capabilities:
    if True in recorder.evaluator.member(targets.objects(recorder.arguments(call, 1)), "eval"):
        return _code(recorder, call, api)
    for script in texts(recorder.arguments(call, 0)):
        if HOLE in script or not script.startswith("."):
            loaded(recorder, call.site, script)
    return ()


def _variable(recorder: Recorder, call: Call, _api: Api) -> Capabilities:
    for name in texts(recorder.arguments(call, 0)):
        recorder.variable(call.site, None if HOLE in name else name)
    return ()


def _binding(recorder: Recorder, call: Call, _api: Api) -> Capabilities:
    return tuple(_BINDINGS.get(name, "unresolved") for name in texts(recorder.arguments(call, 0)))


READINGS: dict[str, Callable[[Recorder, Call, Api], Capabilities]] = {
    "open": _open,
    "binding": _binding,
    "command": _command,
    "code": _code,
    "function": lambda recorder, call, api: _code(recorder, call, api, max(len(call.arguments) - 1, 0)),
    "timer": _timer,
    "worker": _worker,
    "variable": _variable,
}
