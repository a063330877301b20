"""A comparison as text or Markdown."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import TextIO

from rich.console import Console
from rich.text import Text

from sixgate.report.markdown_text import code, plain
from sixgate.report.results.compare import KINDS, Change, Kind, Side
from sixgate.report.results.markdown import ICONS, table_head, table_row
from sixgate.report.results.screen import COLOURS, hanging, open_console, show
from sixgate.report.results.tally import version_order
from sixgate.text import one_line

_STYLES: dict[Kind, str] = {"regressed": "red", "fixed": "green", "untested": "yellow"}
_TITLES: dict[Kind, str] = {"untested": "Untested on one side or both"}


def write_changes_text(changes: list[Change], out: TextIO) -> None:
    console = open_console(out)
    hosts, mixed = _hosts(changes)
    show(console, [Text(hosts, "bold")])
    for kind, title, group in _sections(changes):
        show(console, [Text(), Text(title, f"bold {_STYLES.get(kind, '')}")])
        for change in group:
            show(console, list(_lines(console, change, mixed)))
    regressed = any(change.change == "regressed" for change in changes)
    show(
        console,
        [Text(), hanging(console, Text(), Text(_totals(changes), "bold red" if regressed else "bold"))],
    )


def write_changes_markdown(changes: list[Change], out: TextIO) -> None:
    hosts, mixed = _hosts(changes)
    out.write(f"## sixgate: {plain(hosts)}\n\n**{_totals(changes)}**\n")
    for _, title, group in _sections(changes):
        out.write(f"\n### {title}\n{table_head(['Plugin', 'Before', 'Now', 'Reason', 'Fix'])}")
        for change in group:
            sides = (
                f"{ICONS[side.outcome]} {code(_status(side, mixed), in_table=True)}" if side else ""
                for side in (change.old, change.new)
            )
            why = _troubled(change)
            notes = [plain(why.reason), plain(why.fix or "")] if why else ["", ""]
            out.write(table_row([code(_name(change), in_table=True), *sides, *notes]))


def _sections(changes: list[Change]) -> Iterator[tuple[Kind, str, list[Change]]]:
    for kind, members in groupby(changes, key=lambda change: change.change):
        group = list(members)
        yield kind, f"{_TITLES.get(kind, kind.capitalize())} ({len(group):,})", group


def _lines(console: Console, change: Change, mixed: bool) -> Iterator[Text]:
    sides = [Text(_status(side, mixed), COLOURS[side.outcome]) for side in (change.old, change.new) if side]
    if sides[0] == sides[-1]:
        del sides[1:]
    yield hanging(console, Text("  "), Text.assemble((_name(change), "bold"), "  ", Text(" → ").join(sides)))
    if why := _troubled(change):
        yield hanging(console, Text("    "), Text(one_line(why.reason), "dim"))
        if why.fix and change.change == "regressed":
            yield hanging(console, Text.assemble(("    fix: ", "bold green")), Text(one_line(why.fix, 2000)))


def _troubled(change: Change) -> Side | None:
    """The side whose reason explains the change."""
    sides = [side for side in (change.new, change.old) if side]
    if change.change == "untested":
        return min(sides, key=lambda side: ("untested", "fail", "pass").index(side.outcome))
    return change.new if change.new and change.new.outcome != "pass" else None


def _name(change: Change) -> str:
    versions = dict.fromkeys(side.version for side in (change.old, change.new) if side and side.version)
    return one_line(f"{change.plugin} {' → '.join(versions)}", 300)


def _status(side: Side, with_dsh: bool) -> str:
    return f"{side.status} on {one_line(side.dsh_version, 40)}" if with_dsh else side.status


def _hosts(changes: list[Change]) -> tuple[str, bool]:
    """The heading, and whether a side has several versions, so that each row must name its own."""
    old = sorted({change.old.dsh_version for change in changes if change.old}, key=version_order)
    new = sorted({change.new.dsh_version for change in changes if change.new}, key=version_order)
    hosts = ", ".join(new) if old == new else f"{', '.join(old)} → {', '.join(new)}"
    return one_line(f"DSH {hosts}"), max(len(old), len(new)) > 1


def _totals(changes: list[Change]) -> str:
    counts = Counter(change.change for change in changes)
    return ", ".join(f"{counts[kind]:,} {kind}" for kind in KINDS if counts[kind] or kind in KINDS[:2])
