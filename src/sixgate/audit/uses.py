"""Turns what happens to a followed value into findings."""

from collections.abc import Callable, Iterable

from sixgate.audit import catalog, libraries, platform, targets
from sixgate.audit.api import Api
from sixgate.audit.commands import record_command
from sixgate.audit.ledger import EVIDENCE_CONTEXT, Ledger, Place, listed, shown
from sixgate.audit.record import Capability
from sixgate.syntax.javascript import nodes
from sixgate.syntax.javascript.evaluate import Evaluator
from sixgate.syntax.javascript.folding import PACKAGE
from sixgate.syntax.javascript.values import ANY, GLOBAL, HOLE, Call, Site, Values, module_path, texts

_DOES: dict[Capability, str] = {
    "fs-read": "Reads files with {}.",
    "fs-write": "Changes files with {}.",
    "subprocess": "Starts a process with {}.",
    "network": "Contacts an address that is known only at run time.",
    "dynamic-exec": "Runs code from text with {}.",
}
_UNNAMED_GLOBAL = f"{GLOBAL}[?]"
_STANDARD_STREAMS = (0, 1, 2, "/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/null")
_DATA_ENDINGS = (".json", ".css", ".scss", ".less", ".svg", ".png", ".jpg", ".gif", ".webp", ".woff2")


class Uses:
    """`read_inline` analyses code that stands in a string. `fixed_place` is where such a string stood."""

    def __init__(
        self,
        evaluator: Evaluator,
        ledger: Ledger,
        read_inline: Callable[[str, Place], None],
        fixed_place: Place | None,
    ) -> None:
        self._evaluator = evaluator
        self._ledger = ledger
        self._read_inline = read_inline
        self._fixed_place = fixed_place

    def place(self, site: Site) -> Place:
        source, node = site.source, site.node
        start, end = node.byte_range
        if end - start < 30 and node.type not in nodes.CALLS | nodes.ACCESSES:
            # A bare name says little without what surrounds it.
            start, end = source.parent(node).byte_range
            start = max(start, node.start_byte - 60)
        evidence = source.text[start : min(end, start + EVIDENCE_CONTEXT)].decode(errors="replace")
        return self._fixed_place or Place(source.name, node.start_point[0] + 1, evidence)

    def member(self, path: str, key: str, site: Site) -> str | None:
        if key == ANY and path == GLOBAL:
            return _UNNAMED_GLOBAL
        if key == ANY:
            if path == platform.ENVIRONMENT:
                self._ledger.environment(self.place(site), "Picks a variable by a name that is computed.")
            elif catalog.is_powerful(path) and path != platform.REQUIRE:
                self._unresolved(site, f"A member of {catalog.label(path)} is picked by a computed name.")
            return None
        found = catalog.member(path, key)
        if found is None and path == platform.ENVIRONMENT:
            self._ledger.variable(self.place(site), key)
        elif found in platform.URL_SETTERS:
            self._url_set(platform.URL_SETTERS[found], site.at(site.source.parent(site.node)))
        return found

    def _url_set(self, api: Api, assignment: Site) -> None:
        if assignment.node.type == "assignment_expression":
            self.requested(api, assignment, self._evaluator.evaluate(assignment))

    def requested(self, api: Api, site: Site, urls: Values) -> None:
        """An element's address, which counts only if it names a host; most name the page's own assets."""
        if hosts := targets.hosts(self._evaluator, urls, ()):
            self._ledger.contact(self.place(site), hosts)
            self._record(api, "", site, [capability for capability in api.uses if capability != "network"])

    def escape(self, path: str, site: Site) -> None:
        api = catalog.APIS.get(path)
        if path == platform.ENVIRONMENT:
            self._ledger.environment(self.place(site), "Passes on the whole environment.")
        elif api and api.uses and not api.passive and not path.endswith("*"):
            self._record(api, path, site, api.uses)
        elif catalog.is_powerful(path):
            self._unresolved(site, f"{catalog.label(path)} is handed to code that cannot be followed.")

    def call(self, path: str, call: Call) -> Iterable[str]:
        if path == _UNNAMED_GLOBAL:
            self._unresolved(call.site, "A global is called by a computed name.")
        api = catalog.APIS.get(path)
        if api is None:
            return ()
        if api.reading == "module":
            return self._load(call)
        uses = _READINGS[api.reading](self, call, api) if api.reading else api.uses
        paths = self._arguments(call, api.paths)
        if paths and all(path in _STANDARD_STREAMS or path == ":memory:" for path in paths):
            return ()
        for credential in targets.credential_paths(self._evaluator, paths):
            self._ledger.credential(self.place(call.site), credential)
        if (api.urls or api.hosts) and self._name_destination(call, api):
            uses = tuple(capability for capability in uses if capability != "network")
        self._record(api, path, call.site, uses)
        return (api.returns,) if api.returns else ()

    def _arguments(self, call: Call, positions: Iterable[int]) -> Values:
        given = filter(None, map(call.argument, positions))
        return tuple(value for site in given for value in self._evaluator.argument(site))

    def _record(self, api: Api, path: str, site: Site, uses: Iterable[Capability]) -> None:
        for capability in uses:
            detail = api.detail or _DOES[capability].format(catalog.label(path))
            self._ledger.add(capability, self.place(site), detail)

    def _unresolved(self, site: Site, detail: str) -> None:
        self._ledger.add("unresolved", self.place(site), detail)

    def _name_destination(self, call: Call, api: Api) -> bool:
        """Records what is known of a request's destination, and says whether that is all of it."""
        urls, place = self._arguments(call, api.urls), self.place(call.site)
        hosts = targets.hosts(self._evaluator, urls, self._arguments(call, api.hosts))
        if hosts:
            self._ledger.contact(place, hosts)
        addresses = texts(self._arguments(call, api.urls[:1]))
        relative = [url for url in addresses if url.startswith(("/", "./")) and not url.startswith("//")]
        if relative and not hosts:
            self._ledger.add("network", place, "Requests a path on the page's or the client's own server.")
        rest = [url for url in addresses if url not in relative and not targets.is_local(url)]
        if targets.literals(urls[:1]) or api.hosts:
            return bool(hosts)
        return all(map(targets.url_host, rest))

    def _load(self, call: Call) -> list[str]:
        """`require` or `import()`. A shim that forwards its `arguments` is judged by its own callers."""
        first = call.argument(0)
        if first is None or first.source.spelling(first.node) == "arguments":
            return []
        found = [self.loaded(call.site, specifier) for specifier in self._evaluator.strings(first)]
        return list(filter(None, found))

    def loaded(self, site: Site, specifier: str) -> str | None:
        """Records what loading a module does. Returns its name in the tables, if it has one."""
        project, importer = self._evaluator.project, site.source.name
        if HOLE in specifier or specifier.startswith(("data:", "blob:", "http:", "https:")):
            self._ledger.add(
                "dynamic-exec", self.place(site), "Imports code that is chosen or made at run time."
            )
            if host := targets.url_host(specifier):
                self._ledger.contact(self.place(site), {host})
        elif specifier in libraries.ON_IMPORT:
            self._record(api := libraries.ON_IMPORT[specifier], specifier, site, api.uses)
        elif (path := project.locate(importer, specifier)) is None:
            return catalog.known(module_path(specifier))
        elif targets.is_credential(path):
            self._ledger.credential(self.place(site), path)
        elif not (project.resolve(importer, specifier) or path.endswith(_DATA_ENDINGS) or "?" in path):
            self._unresolved(site, f"Imports {shown(specifier)}, which is not among the files analysed.")
        return None

    def _open(self, call: Call, _api: Api) -> tuple[Capability, ...]:
        given = call.argument(1)
        flags = [v for v in self._evaluator.evaluate(given) if not isinstance(v, Site)] if given else []
        if not flags:
            return ("fs-read",)
        spelled = given.source.spelling(given.node) if given else ""
        modes = {"O_RDONLY": "r", "O_WRONLY": "w"}
        named = [mode for name, mode in modes.items() if name in spelled]
        letters = "".join(flag if isinstance(flag, str) else "".join(named) or "+" for flag in flags)
        uses: dict[Capability, str] = {"fs-read": f"r+{HOLE}", "fs-write": f"wa+{HOLE}"}
        return tuple(capability for capability, marks in uses.items() if set(marks) & set(letters))

    def _command(self, call: Call, api: Api) -> tuple[Capability, ...]:
        programs: set[str] = set()
        for words in targets.commands(
            self._evaluator, self._evaluator.operands(Call(call.site, call.arguments[:2]))
        ):
            if "".join(words).strip(HOLE):
                record_command(self._ledger, self.place(call.site), words)
                programs.update(shown(word, 40) for word in words[0].split()[:1] if HOLE not in word)
        if programs:
            self._ledger.add("subprocess", self.place(call.site), f"Runs {listed(programs)}.")
        return () if programs else api.uses

    def _code(self, call: Call, api: Api) -> tuple[Capability, ...]:
        is_function = nodes.last_name(call.site.source, nodes.callee(call.site.node)) == "Function"
        for code in targets.strings(self._arguments(call, [max(len(call.arguments) - 1, 0) * is_function])):
            self._read_inline(code.replace(HOLE, "_"), self.place(call.site))
        return ("dynamic-exec",)

    def _timer(self, call: Call, api: Api) -> tuple[Capability, ...]:
        first = call.argument(0)
        if first is None or first.node.type in nodes.FUNCTIONS:
            return ()
        return self._code(call, api) if targets.strings(self._evaluator.evaluate(first)) else ()

    def _worker(self, call: Call, api: Api) -> tuple[Capability, ...]:
        if True in self._evaluator.member(targets.literals(self._arguments(call, [1])), "eval"):
            return self._code(call, api)
        for script in texts(self._arguments(call, [0])):
            self.loaded(call.site, script if PACKAGE in script or HOLE in script or ":" in script else "")
        return ()

    def _variable(self, call: Call, _api: Api) -> tuple[Capability, ...]:
        first = call.argument(0)
        for name in self._evaluator.names(first) if first else [ANY]:
            self.member(platform.ENVIRONMENT, name, call.site)
        return ()


_READINGS: dict[str, Callable[[Uses, Call, Api], tuple[Capability, ...]]] = {
    "open": Uses._open,
    "command": Uses._command,
    "code": Uses._code,
    "timer": Uses._timer,
    "worker": Uses._worker,
    "variable": Uses._variable,
}
