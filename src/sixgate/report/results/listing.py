"""Saved results as text or JSON Lines."""

from collections.abc import Iterable
from itertools import chain, islice
from typing import TextIO

import msgspec

from sixgate.gates.record import Report
from sixgate.report.results.screen import open_console, show
from sixgate.report.results.summary import Summary
from sixgate.report.results.terminal import print_report, report_line


def write_text(reports: Iterable[Report], out: TextIO, *, full: bool = False) -> None:
    """One report is shown in full. Many have a line each, unless `full`, and then a summary."""
    console, rest = open_console(out), iter(reports)
    head = list(islice(rest, 2))
    if len(head) == 1:
        print_report(head[0], console)
        return
    summary, width = Summary(), console.width if console.is_terminal else None
    for index, report in enumerate(chain(head, rest)):
        summary.add(report)
        if full:
            if index:
                out.write("\n")
            print_report(report, console)
        else:
            show(console, [report_line(report, with_dsh=True, width=width)])
    summary.write(out)


def write_json(records: Iterable[msgspec.Struct], out: TextIO) -> None:
    for record in records:
        out.write(msgspec.json.encode(record).decode() + "\n")
