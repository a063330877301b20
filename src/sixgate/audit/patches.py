"""A bundle's patch files: the rows that they change, and the code that they hold."""

from collections.abc import Iterable

from sixgate.audit import targets
from sixgate.audit.code import Package
from sixgate.audit.commands import record_command
from sixgate.audit.ledger import Ledger, Place, listed, shown
from sixgate.audit.record import PatchCounts
from sixgate.plugin.patch import Row, parse_patch
from sixgate.syntax.yaml import YamlError


def record_patches(package: Package, names: Iterable[str]) -> PatchCounts:
    tree, ledger = package.tree, package.ledger
    rows: list[Row] = []
    present = False
    for name in names:
        if name not in tree.sizes:
            ledger.gap(Place(name, 1), "the manifest names this patch, but the package has no such file")
        elif tree.fits(name, ledger):
            present = True
            rows += _record_patch(package, name)
    overrides = [row for row in rows if not row.inserted and row.id]
    return PatchCounts(
        present=present,
        inserts=sum(row.inserted for row in rows),
        overrides=len(overrides),
        deletes=sum(bool(row.fields.get("disabled")) for row in overrides),
    )


def _record_patch(package: Package, name: str) -> tuple[Row, ...]:
    ledger = package.ledger
    try:
        patch = parse_patch(package.text(name))
    except YamlError as error:
        ledger.gap(Place(name, error.line or 1), f"it is not a valid patch ({shown(error.problem)})")
        return ()
    for script in patch.scripts:
        place = Place(name, script.line, f"!!js {script.code}")
        ledger.add("dynamic-exec", place, "DSH evaluates this expression when it starts.")
        package.read_expression(script.code, place)
    for row in patch.rows:
        place = Place(name, row.line, f"id: {row.id}")
        if not row.inserted and row.id:
            changed = listed(shown(str(key), 30) for key in row.fields.keys() - {"id", "name"})
            verb = "Disables" if row.fields.get("disabled") else f"Replaces {changed or 'nothing'} in"
            ledger.add("patch-override", place, f"{verb} the existing row {shown(row.id, 60)}.")
        if "mcp-client" in str(row.fields.get("name")) and isinstance(row.fields.get("config"), dict):
            _record_mcp_server(row.fields["config"], place, ledger)
    return patch.rows


def _record_mcp_server(config: dict[str, object], place: Place, ledger: Ledger) -> None:
    """A row for DSH's MCP client starts or contacts a server without any code of the plugin's."""
    if command := config.get("command"):
        given = config.get("args")
        words = [str(word) for word in [command, *(given if isinstance(given, list) else [])]]
        ledger.add("subprocess", place, f"Has DSH start the MCP server {shown(' '.join(words), 80)}.")
        record_command(ledger, place, words)
    if host := targets.url_host(str(config.get("url"))):
        ledger.contact(place, {host})
