"""How much a note matters."""

from typing import Literal, get_args

Severity = Literal["nit", "concern", "blocker"]
SEVERITIES: tuple[Severity, ...] = get_args(Severity)
rank = SEVERITIES.index
