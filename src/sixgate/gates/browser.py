"""The `browser` check: does the web UI still load with the plugin's client half?"""

import re
from collections.abc import Sequence
from posixpath import normpath

from sixgate.errors import TroubleError
from sixgate.gates.places import place
from sixgate.gates.record import Check, Location
from sixgate.gates.sheet import Sheet
from sixgate.gates.t1_install import key_line
from sixgate.host.chromium import VISIT_S, Sight, find_browser
from sixgate.host.profile import Profile
from sixgate.plugin.package import Package

_FAILED = "Failed to load plugins"
# Requests that fail because the sandbox is offline.
_NOISE = re.compile(r"Failed to load resource|net::ERR_|WebSocket connection")
_FIX = (
    "The client half must be one script that calls `window.__ModuleLoader__.load` with the package's name "
    "as `id`, requires only modules that this DSH serves, and does not throw."
)


async def check_browser(profile: Profile, without_plugin: Profile, wanted: bool | None, sheet: Sheet) -> None:
    with_client = [package for package in sheet.packages if package.manifest.get("dsh", "client")]
    if not (bool(with_client) if wanted is None else wanted):
        why = "The plugin has no client half." if wanted is None else "Left out by --no-browser."
        sheet.end_check("browser", Check(passed=None, reason=why))
        return
    try:
        browser = find_browser()
    except TroubleError as error:
        sheet.end_check("browser", Check(passed=None, reason=str(error)))
        return
    async with sheet.watcher.busy():
        sheet.begin("browser")
        sight, log = await browser.visit(profile)
        check = judge(sight, log, with_client)
        shown = (sight.text if sight else None) or ""
        if check.passed is False and not any(package.name in shown for package in with_client):
            # The page does not name the plugin, so see whether it is any better without it.
            if not without_plugin.folder.exists():
                without_plugin.create()
            control = judge(*await browser.visit(without_plugin), [])
            if not control.passed:
                check = Check(
                    passed=None,
                    reason=f"The web UI does not load here even without the plugin. {control.reason}",
                )
        sheet.end_check("browser", check, "\n".join([*(sight.errors if sight else []), log]))


def judge(sight: Sight | None, log: str, packages: Sequence[Package]) -> Check:
    if not sight:
        return Check(passed=None, reason=f"Chromium did not get to the page: {key_line(log)}")
    if sight.text and sight.text.strip() and _FAILED not in sight.text:
        return Check(passed=True, reason="The web UI loads.")
    if sight.text is None:
        seen = f"The web UI did not finish loading within {VISIT_S} s."
    else:
        seen = f'The web UI shows only "{_FAILED}".' if sight.text.strip() else "The web UI is blank."
    errors = [_brief(error) for error in sight.errors if not _NOISE.search(error)]
    if not errors or any(error.endswith(": failed") for error in errors):
        errors = [*map(_brief, sight.kept), *errors]
    said = list(dict.fromkeys(errors))[:3] or [(sight.text or "").partition(_FAILED)[2]]
    return Check(passed=False, reason=f"{seen} {' | '.join(said)}", fix=_FIX, location=_client_file(packages))


def _brief(error: str) -> str:
    """Without its stack, and without the address that lists every plugin in a bundle."""
    return re.sub(r"\S*plugins/\?\?\S+ ", "", error.partition("\n    at ")[0]).strip()


def _client_file(packages: Sequence[Package]) -> Location | None:
    if len(packages) != 1:
        return None
    manifest = packages[0].manifest
    file = manifest.string("exports", "./client") or manifest.string("exports", "./client", "default")
    return place(packages[0], normpath(file)) if file else None
