"""The bundle's rows in a profile: who else holds their ids, and the user's settings for them."""

from pathlib import Path

from yaml import MappingNode, ScalarNode, SequenceNode

from sixgate.bundle.pack import JS
from sixgate.bundle.profile import Composed, Profile
from sixgate.files import write_atomically
from sixgate.plugin.patch import parse_patch
from sixgate.syntax import yaml
from sixgate.text import one_line

MODULES = {row.id: row.fields["name"] for row in parse_patch((JS / "cordis.patch.yml").read_bytes()).rows}
"""What each of our rows loads, by its id."""
_REPLACED = {"dsh-plugin-audit": "dsh-plugin-audit", "advisor": "dsh-advisor"}
_BOM = "\ufeff"


def compose(profile: Profile) -> Composed:
    if profile.name.lower() != "desktop":
        return profile.compose()
    # DSH lets Desktop's own `dsh` add plugins to this profile, but never prints it.
    bundles = profile.manifest().dsh.profile.bundles
    return Composed([{"id": row, "name": name} for row, name in _REPLACED.items() if name in bundles], [])


def clashes(profile: Profile, composed: Composed) -> list[tuple[str, str]]:
    """The cause and the remedy for each foreign row with one of our ids. DSH would silently run only one."""
    dependencies = profile.manifest().dependencies
    found = []
    for row in composed.rows:
        row_id, module = str(row.get("id")), one_line(str(row.get("name")), 200)
        if MODULES.get(row_id, module) != module:
            package = next((name for name in dependencies if f"{module}/".startswith(f"{name}/")), None)
            remedy = (
                f"Run `dsh plugin --profile {profile.name} remove {package}`; your settings stay."
                if package
                else "Remove the plugin, or the entry of cordis.patch.yml, that inserts it."
            )
            found.append((f"{package or module} holds the row id {row_id}, which sixgate needs", remedy))
    return found


def adopt_settings(patch: Path) -> bool:
    """Point entries that name a replaced plugin at ours, and change nothing else. Returns whether any did.

    DSH's settings editor saves the plugin's name beside the id, and skips an entry whose name does not match.
    """
    saved = patch.read_bytes().decode(errors="surrogateescape") if patch.exists() else ""
    text = before = saved.removeprefix(_BOM)
    # One character for one keeps the positions right in a comment that is not UTF-8.
    root = yaml.compose(text.encode(errors="replace"))
    for entry in reversed(root.value) if isinstance(root, SequenceNode) else ():
        pairs = entry.value if isinstance(entry, MappingNode) else ()
        fields = {str(key.value): value for key, value in pairs if isinstance(value, ScalarNode)}
        if "id" in fields and "name" in fields and _REPLACED.get(fields["id"].value) == fields["name"].value:
            name = fields["name"]
            start, end = name.start_mark.index, name.end_mark.index
            text = (
                text[:start] + text[start:end].replace(name.value, MODULES[fields["id"].value]) + text[end:]
            )
    if text != before:
        data = (saved.removesuffix(before) + text).encode(errors="surrogateescape")
        write_atomically(patch.resolve(), data, patch.stat().st_mode & 0o777)
    return text != before
