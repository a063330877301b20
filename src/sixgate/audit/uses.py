"""Turns what happens to a followed value into findings, by the tables of APIs."""

from collections.abc import Iterable

from sixgate.audit import catalog, platform, readings, targets
from sixgate.audit.api import Api
from sixgate.audit.recorder import Recorder
from sixgate.syntax.javascript import nodes
from sixgate.syntax.javascript.cargo import COPY, MAX_WRAPS
from sixgate.syntax.javascript.values import ANY, GLOBAL, Call, Outside, Site, member_path, texts

_ENVIRONMENT_COPY = f"{platform.ENVIRONMENT}{COPY}"
_TIMERS = {path for path, api in catalog.APIS.items() if api.reading == "timer"}
_NOT_FILES = {0, 1, 2, "/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/null", ":memory:"} | {
    Outside(f"process.{stream}.fd") for stream in ("stdin", "stdout", "stderr")
}


class Uses:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._unnamed_globals: dict[str, Site] = {}

    def member(self, path: str, key: str, site: Site) -> str | None:
        recorder = self._recorder
        if key == COPY:
            return _ENVIRONMENT_COPY if path == platform.ENVIRONMENT else path
        found = None if key == ANY else catalog.member(path, key)
        if path == _ENVIRONMENT_COPY:
            if key != ANY and not nodes.is_changed(site.source, site.node):
                recorder.variable(site, key)
        elif path == platform.ENVIRONMENT and found is None:
            recorder.variable(site, None if key == ANY else key)
        elif key == ANY and path == GLOBAL:
            # Plugins keep their own state there, so this matters only if it is then called.
            found = f"{ANY}{len(self._unnamed_globals)}"
            self._unnamed_globals[found] = site
        elif key == ANY and catalog.is_powerful(path) and path != platform.REQUIRE:
            recorder.add(
                "unresolved", site, f"A member of {catalog.label(path)} is picked by a computed name."
            )
        elif found in platform.URL_SETTERS and nodes.is_changed(site.source, site.node):
            assignment = site.at(site.source.parent(site.node))
            recorder.element_address(
                platform.URL_SETTERS[found], assignment, recorder.evaluator.evaluate(assignment)
            )
        return found

    def reach(self, path: str) -> int:
        """Bundles put the global object and its timers everywhere, to no effect that matters here."""
        if path in self._unnamed_globals or path in _TIMERS:
            return 0
        return 1 if path == GLOBAL else MAX_WRAPS

    def escape(self, path: str, site: Site) -> None:
        recorder, api = self._recorder, catalog.APIS.get(path)
        if path == platform.ENVIRONMENT:
            recorder.ledger.environment(recorder.place(site), "Passes on the whole environment.")
        elif api and api.uses and not api.passive and not path.endswith("*"):
            recorder.use(api, path, site, api.uses)
        elif catalog.is_powerful(path):
            recorder.add(
                "unresolved", site, f"{catalog.label(path)} is handed to code that cannot be followed."
            )

    def call(self, path: str, call: Call) -> Iterable[str]:
        recorder = self._recorder
        if path in self._unnamed_globals:
            recorder.add("unresolved", self._unnamed_globals[path], "A global is called by a computed name.")
        api = catalog.APIS.get(path)
        if api is None or (api.paths and not self._touches_more_than_streams(call, api)):
            return ()
        if api.reading == "module":
            return self._load(call)
        uses = readings.READINGS[api.reading](recorder, call, api) if api.reading else api.uses
        if (api.urls or api.hosts) and readings.destination(recorder, call, api):
            uses = tuple(capability for capability in uses if capability != "network")
        recorder.use(api, path, call.site, uses)
        if path == f"{GLOBAL}.eval":
            # `eval("require")` is how code hides an import from a bundler.
            names = targets.strings(recorder.arguments(call, 0))
            return filter(None, (catalog.known(member_path(GLOBAL, name)) for name in names))
        return (api.returns,) if api.returns else ()

    def _touches_more_than_streams(self, call: Call, api: Api) -> bool:
        """Records the credential paths among the arguments too."""
        recorder = self._recorder
        evaluator = recorder.path_evaluator()
        paths = evaluator.arguments(call, api.paths)
        for credential in targets.credential_paths(evaluator, paths):
            recorder.ledger.credential(recorder.place(call.site), credential)
        return not paths or not _NOT_FILES.issuperset(paths)

    def _load(self, call: Call) -> Iterable[str]:
        """`require` or `import()`. A shim that forwards its `arguments` is judged by its own callers."""
        if not call.arguments or call.site.source.spelling(call.arguments[0]) == "arguments":
            return ()
        specifiers = texts(self._recorder.arguments(call, 0))
        return [path for text in specifiers if (path := readings.loaded(self._recorder, call.site, text))]
