"""`sixgate doctor`."""

import sys
from itertools import chain

from rich.console import Console
from rich.table import Table
from rich.text import Text

from sixgate.bundle import health
from sixgate.host.checkup import check_machine
from sixgate.text import inert

_MARKS = {"ok": ("✓", "green"), "absent": ("–", "yellow"), "broken": ("✗", "bold red")}
_PIPED_WIDTH = 10_000


def doctor() -> int:
    """Say what is there, what is wrong and what to do. Exits with 3 if something is broken."""
    findings = list(chain(check_machine(), health.check()))
    table = Table.grid(padding=(0, 1))
    for finding in findings:
        detail = Text(inert(finding.detail))
        if finding.remedy:
            detail.append(f"\n{inert(finding.remedy)}", "dim")
        table.add_row(Text(*_MARKS[finding.state]), Text(inert(finding.subject), "bold"), detail)
    table.columns[-1].overflow = "fold"
    console = Console(width=None if sys.stdout.isatty() else _PIPED_WIDTH)
    with console.capture() as capture:
        console.print(table)
    print("\n".join(line.rstrip() for line in capture.get().splitlines()))
    return 3 if any(finding.state == "broken" for finding in findings) else 0
