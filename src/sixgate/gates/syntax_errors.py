"""Node reports no file or line for a module that does not parse, so find them."""

from collections.abc import Sequence

from msgspec.structs import replace

from sixgate.gates.places import cite, of_stack
from sixgate.gates.record import Problem
from sixgate.host.profile import MODULES, Profile
from sixgate.plugin.package import Package

_MOST_FILES = 40
_CHECK_EACH = 'for file; do node --check "$file" || exit; done'


async def pinpoint(found: Problem, profile: Profile, packages: Sequence[Package]) -> Problem:
    if found.cause != "syntax-error" or (found.location and found.location.file.endswith("js")):
        return found
    files = [
        f"{MODULES}/{package.name}/{path.relative_to(package.folder)}"
        for package in packages
        for path in sorted(package.folder.rglob("*js"), key=lambda path: (len(path.parts), path))
        if path.suffix in (".js", ".mjs")
    ]
    command = ["sh", "-c", _CHECK_EACH, "sh", *files[:_MOST_FILES]]
    log = (await profile.machine.sandbox.run(command, profile.walls(), seconds=10)).log
    same_error = any(line.startswith("SyntaxError") and line in found.reason for line in log.splitlines())
    where = of_stack(packages, log) if same_error else None
    return replace(found, reason=found.reason + cite(where), location=where) if where else found
