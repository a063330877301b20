"""What a JavaScript error at boot means for the plugin's author."""

import re
from collections.abc import Sequence
from posixpath import basename, normpath

from sixgate.gates.causes import problem
from sixgate.gates.places import cite, essential, headline, in_manifest, mention, of_fault, owner_of
from sixgate.gates.record import Location, Problem
from sixgate.gates.t0_static import other_case
from sixgate.host.events import Fault
from sixgate.host.profile import MODULES
from sixgate.plugin.manifest import BUILD_HOOKS
from sixgate.plugin.package import Package

_CAUSES = {
    r'tool ".*" is already registered': "duplicate-tool",
    r"duplicate loader entry id": "duplicate-id",
    r"does not provide an export named|Named export .* not found": "export-missing",
    r"\b(require|module|exports|__dirname|__filename) is not defined": "commonjs-in-esm",
    r"Cannot find (package|module)|ERR_PACKAGE_PATH_NOT_EXPORTED": "package-missing",
    r"invalid config:": "bad-config",
    r"invalid plugin, expect function": "not-a-plugin",
    r"pending \(waiting for service": "service-missing",
    r"^SyntaxError(?!.*JSON)|NODE_MODULES_TYPE_STRIPPING|UNKNOWN_FILE_EXTENSION": "syntax-error",
}
_ABSENT = re.compile(r"Cannot find (package|module)|ENOENT|not found|ERR_UNSUPPORTED_DIR_IMPORT")
_PATH = re.compile(rf"{re.escape(MODULES)}/[^\s'\",)]+")
_WANTED = re.compile(r"Cannot find (?:package|module) '([^']+)'")
_IMPORTER = re.compile(r"(?:imported from|Require stack:\s+-) (\S+)")


def explain_fault(
    fault: Fault, packages: Sequence[Package], subject: str, cause: str, near: Location | None = None
) -> Problem:
    """`cause` and `near` stand in where the error says nothing more exact."""
    fault = essential(fault)
    said = headline(fault)
    location = of_fault(packages, fault) or _importer(fault.message, packages)
    if absent := _ABSENT.search(said) and _absent_file(fault.message, packages):
        return _missing(*absent, f"{subject}: {said}{cite(location)}", location)
    known = (cause for pattern, cause in _CAUSES.items() if re.search(pattern, f"{said} {fault.code}"))
    return problem(next(known, cause), f"{subject}: {said}{cite(location)}", location or near)


def _importer(message: str, packages: Sequence[Package]) -> Location | None:
    wanted, importer = _WANTED.search(message), _IMPORTER.search(message)
    owner = importer and owner_of(packages, importer[1])
    if not wanted or not owner:
        return None
    return mention(*owner, basename(wanted[1]))


def _absent_file(message: str, packages: Sequence[Package]) -> tuple[Package, str] | None:
    paths = _PATH.findall(message)
    wanted, importer = _WANTED.search(message), _IMPORTER.search(message)
    if wanted and importer and wanted[1].startswith("."):
        # CommonJS quotes the request as it was written.
        paths.insert(0, normpath(f"{importer[1]}/../{wanted[1]}"))
    owners = filter(None, (owner_of(packages, path) for path in paths))
    return next(((package, file) for package, file in owners if file and not package.has(file)), None)


def _missing(package: Package, file: str, reason: str, location: Location | None) -> Problem:
    entry = package.manifest.string("main") if file == "index.js" else None
    # Node names index.js, its last guess, when `main` leads nowhere.
    file = normpath(entry) if entry and not package.has(entry) else file
    location = location or mention(package, "package.json", file)
    if package.has(f"{file}.js") or package.has(f"{file}/index.js"):
        return problem(
            "file-missing", reason, location, fix="Write the file's whole name: ES modules add no `.js`."
        )
    if {file, f"{file}.js"} & set(package.left_out):
        return problem("file-not-packed", reason, location)
    hook = next((hook for hook in BUILD_HOOKS if package.manifest.string("scripts", hook)), None)
    spelling = other_case(package, file)
    if hook and package.origin == "folder" and not spelling:
        reason = f"{file} is not there, and the folder's `{hook}` script has not been run to build it."
        return problem("not-built", reason, in_manifest(package, "scripts", hook))
    return problem("file-missing", f"{file} is not in the package{spelling}. {reason}", location)
