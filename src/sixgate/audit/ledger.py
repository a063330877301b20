"""What has been seen so far. Text from the plugin is made inert, redacted and bounded as it comes in."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from sixgate.audit.record import USUAL_SEVERITY, Capability, Finding, Gap, Severity
from sixgate.policy.secrets import is_secret_name, redact
from sixgate.syntax.javascript.folding import PACKAGE
from sixgate.syntax.javascript.values import HOLE
from sixgate.text import one_line

EVIDENCE_LENGTH = 160
# Redaction sees more than is shown, so that a cut never hides what marks a secret.
EVIDENCE_CONTEXT = 500


def shown(text: str, limit: int = EVIDENCE_LENGTH) -> str:
    return one_line(redact(text[:EVIDENCE_CONTEXT].replace(PACKAGE, ".").replace(HOLE, "…")), limit)


def listed(names: Iterable[str], most: int = 8) -> str:
    ordered = sorted(names)
    return ", ".join(ordered[:most]) + (f" and {len(ordered) - most} more" if ordered[most:] else "")


class Place(NamedTuple):
    file: str
    line: int
    evidence: str = ""


@dataclass
class Ledger:
    findings: set[Finding] = field(default_factory=set)
    gaps: set[Gap] = field(default_factory=set)
    hosts: set[str] = field(default_factory=set)
    variables: set[str] = field(default_factory=set)
    credential_paths: set[str] = field(default_factory=set)
    inject: set[str] = field(default_factory=set)
    whole_environment: bool = False

    def add(
        self, capability: Capability, place: Place, detail: str, severity: Severity | None = None
    ) -> None:
        """`detail` must be safe already."""
        file, evidence = one_line(place.file, 1000), shown(place.evidence)
        self.findings.add(
            Finding(capability, severity or USUAL_SEVERITY[capability], file, place.line, evidence, detail)
        )

    def gap(self, place: Place, reason: str) -> None:
        self.gaps.add(Gap(one_line(place.file, 1000), reason))
        self.add("unresolved", place, f"Not analysed: {reason}.")

    def contact(self, place: Place, hosts: Iterable[str]) -> None:
        self.hosts.update(hosts)
        self.add("network", place, f"Contacts {listed(hosts)}.")

    def variable(self, place: Place, name: str) -> None:
        name = one_line(name, 100)
        self.variables.add(name)
        if is_secret_name(name):
            self.add("env-access", place, f"Uses {name}, which looks like a secret.", "review")
        else:
            self.add("env-access", place, f"Uses {name}.")

    def environment(self, place: Place, detail: str) -> None:
        self.whole_environment = True
        self.add("env-access", place, detail, "review")

    def credential(self, place: Place, path: str) -> None:
        # One spelling, whether or not the folder that it lies in was worked out.
        path = re.sub(r"\A[\0/]*/(?=\.)", f"{HOLE}/", path)
        self.credential_paths.add(shown(path))
        self.add("credential-access", place, f"Touches {shown(path)}.")

    def merge(self, other: "Ledger") -> None:
        for name, value in vars(other).items():
            vars(self)[name] |= value
