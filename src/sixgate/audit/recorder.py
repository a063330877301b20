"""Writes one file's findings into the ledger, citing the code that they come from."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from sixgate.audit import catalog, targets
from sixgate.audit.api import Api
from sixgate.audit.ledger import EVIDENCE_CONTEXT, Ledger, Place
from sixgate.audit.record import Capability
from sixgate.syntax.javascript import nodes
from sixgate.syntax.javascript.evaluate import Evaluator
from sixgate.syntax.javascript.values import Call, Site, Values

UNKNOWN_ADDRESS = "Contacts an address that is known only at run time."
_DOES: dict[Capability, str] = {
    "fs-read": "Reads files with {}.",
    "fs-write": "Changes files with {}.",
    "subprocess": "Starts a process with {}.",
    "network": UNKNOWN_ADDRESS,
    "dynamic-exec": "Runs code from text with {}.",
}
_SPEAKS_FOR_ITSELF = nodes.CALLS | nodes.ACCESSES
_SHORT = 30


@dataclass(frozen=True)
class Recorder:
    evaluator: Evaluator
    path_evaluator: Callable[[], Evaluator]
    """For the paths of files, which are many and seldom matter."""
    ledger: Ledger
    read_inline: Callable[[str, Place], None]
    fixed_place: Place | None
    """Where the code stood, if it stood in a string."""

    def place(self, site: Site) -> Place:
        source, node = site.source, site.node
        start, end = node.byte_range
        if node.type == "pair_pattern":
            # Redaction would take the new name in `TOKEN: token` for the secret.
            start, end = nodes.key_of(node).byte_range
        elif end - start < _SHORT and node.type not in _SPEAKS_FOR_ITSELF:
            # A bare name says little without what surrounds it.
            outer_start, end = source.parent(node).byte_range
            start = outer_start if start - outer_start < 2 * _SHORT else start
        evidence = source.text[start : min(end, start + EVIDENCE_CONTEXT)].decode(errors="replace")
        return self.fixed_place or Place(source.name, node.start_point[0] + 1, evidence)

    def add(self, capability: Capability, site: Site, detail: str) -> None:
        self.ledger.add(capability, self.place(site), detail)

    def use(self, api: Api, path: str, site: Site, uses: Iterable[Capability]) -> None:
        for capability in uses:
            self.add(capability, site, api.detail or _DOES[capability].format(catalog.label(path)))

    def arguments(self, call: Call, *positions: int) -> Values:
        return self.evaluator.arguments(call, positions)

    def element_address(self, api: Api, site: Site, urls: Values) -> None:
        """It counts only if it names a host, since most name the page's own assets."""
        if hosts := targets.hosts(self.evaluator, urls, ()):
            self.ledger.contact(self.place(site), hosts)
            self.use(api, "", site, [capability for capability in api.uses if capability != "network"])

    def variable(self, site: Site, name: str | None) -> None:
        if name is None:
            self.ledger.environment(self.place(site), "Picks a variable by a name that is computed.")
        else:
            self.ledger.variable(self.place(site), name)
