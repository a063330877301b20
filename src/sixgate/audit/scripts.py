"""The scripts that a package manager runs when the package is installed."""

import re
import shlex

from sixgate.audit.code import Package
from sixgate.audit.commands import record_command
from sixgate.audit.ledger import Place
from sixgate.audit.manifest import Manifest
from sixgate.audit.recorder import UNKNOWN_ADDRESS

HOOKS = {
    **dict.fromkeys(["preinstall", "install", "postinstall"], "Runs when the package is installed."),
    **dict.fromkeys(["preprepare", "prepare", "postprepare"], "Runs when the package is installed from git."),
}
# pnpm runs these too for a package from git, if it has `prepare` or its entry file has yet to be built.
_BUILD_HOOKS = ("prepublish", "prepack", "publish")
_OTHER_SCRIPT = re.compile(
    r"\b(?:npm|pnpm|yarn|bun)\s+(?:-\S+\s+)*(?:run(?:-script)?\s+)?(?:-\S+\s+)*([\w:.-]+)"
)
_SHELL_FILE = re.compile(r"(?<![\w./-])[\w./-]+\.(?:ba)?sh\b")
_INLINE_JAVASCRIPT = re.compile(
    r"""\b(?:node|bun|tsx)(?:\s+--[\w=-]+){0,5}\s+(?:-e|-p|-pe|--eval|--print)[\s=]+('[^']*'|"(?:\\.|[^"\\])*")"""
)


def record_scripts(package: Package, manifest: Manifest) -> None:
    tree, ledger = package.tree, package.ledger
    scripts = manifest.table("scripts")
    if manifest.path("binding.gyp") in tree.sizes and not scripts.keys() & {"install", "preinstall"}:
        ledger.add("subprocess", Place(manifest.path("binding.gyp"), 1), "Is compiled when it is installed.")
    waiting = {name: detail for name, detail in HOOKS.items() if scripts.get(name, "").strip()}
    if "prepare" in waiting or package.lacks(manifest.main()):
        waiting |= {name: HOOKS["prepare"] for name in _BUILD_HOOKS if scripts.get(name, "").strip()}
    order = list(waiting)
    for name in order:
        place = manifest.place("scripts", name, scripts[name])
        ledger.add("subprocess", place, waiting[name])
        _record_shell(package, scripts[name], place)
        for file in {manifest.path(path) for path in _SHELL_FILE.findall(scripts[name])} & tree.sizes.keys():
            if tree.fits(file, ledger):
                text = package.text(file).decode()
                _record_shell(package, text, Place(file, 1, scripts[name]))
        for called in _OTHER_SCRIPT.findall(scripts[name]):
            for other in (f"pre{called}", called, f"post{called}"):
                if other in scripts and other not in waiting:
                    waiting[other] = waiting[name]
                    order.append(other)


def _record_shell(package: Package, script: str, place: Place) -> None:
    ledger = package.ledger
    # Inline JavaScript gets the audit's own analysis, which tells a use from a mention.
    for quoted in _INLINE_JAVASCRIPT.findall(script):
        package.read_inline("".join(shlex.split(quoted)), place)
    effects = record_command(ledger, place, [_INLINE_JAVASCRIPT.sub("true", script)])
    if effects.limit or not effects.parsed:
        ledger.gap(place, f"the script {effects.limit or 'has a syntax error'}")
    if any(contact.host is None for contact in effects.contacts):
        ledger.add("network", place, UNKNOWN_ADDRESS)
    if any(not path.startswith("/dev/") for path in effects.writes):
        ledger.add("fs-write", place, "Changes files during installation.")
    for name in effects.variables:
        ledger.variable(place, name)
