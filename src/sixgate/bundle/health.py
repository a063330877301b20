"""What `sixgate doctor` says about the bundle."""

import tarfile
import zlib
from collections.abc import Iterator

from sixgate import __version__
from sixgate.bundle.home import dsh_home
from sixgate.bundle.pack import PACKAGE, files_in
from sixgate.bundle.profile import Profile
from sixgate.bundle.rows import MODULES, clashes, compose
from sixgate.bundle.settings import ROW, read_settings
from sixgate.bundle.trial import first_changed, python_fault, read_packed
from sixgate.errors import TroubleError, UsageError
from sixgate.host.health import Finding
from sixgate.syntax.yaml import Js
from sixgate.text import one_line


def check() -> list[Finding]:
    """At least one finding for each profile of the user's DSH home that has the bundle."""
    findings: list[Finding] = []
    for manifest in sorted(dsh_home().glob("profiles/*/package.json")):
        if manifest.parent.name != "node_modules" and f'"{PACKAGE}"'.encode() in manifest.read_bytes():
            findings += _examine(Profile(manifest.parent.name))
    return findings or [
        Finding("bundle", "absent", f"in no profile of {dsh_home()}", "Run `sixgate install`.")
    ]


def _examine(profile: Profile) -> Iterator[Finding]:
    subject, reinstall = _subject(profile), f"Run `sixgate install --profile {profile.name}`."
    try:
        manifest = profile.manifest()
    except UsageError as error:
        yield Finding(subject, "broken", str(error), "Correct that file.")
        return
    if PACKAGE not in manifest.dsh.profile.bundles:
        yield Finding(subject, "absent", "installed, but switched off", reinstall)
    elif fault := _damage(profile, manifest.dependencies.get(PACKAGE, "")) or python_fault(profile.package):
        yield Finding(subject, "broken", fault, reinstall)
    else:
        packed = read_packed(profile.package)
        detail = f"{packed.version}, on {packed.python()}"
        if packed.version == __version__:
            yield Finding(subject, "ok", detail)
        else:
            yield Finding(subject, "ok", f"{detail}; this sixgate is {__version__}", reinstall)
        yield from check_rows(profile)


def _damage(profile: Profile, spec: str) -> str | None:
    tarball = profile.folder / spec.removeprefix("file:")
    try:
        changed = first_changed(profile.package, files_in(tarball))
    except (OSError, tarfile.TarError, zlib.error):
        return f"its tarball is missing or damaged ({tarball})"
    return changed and f"its file {changed} is missing or changed"


def check_rows(profile: Profile) -> Iterator[Finding]:
    """Whatever in the profile's layers keeps an intact bundle from guarding it."""
    subject = _subject(profile)
    try:
        composed = compose(profile)
    except UsageError as error:
        yield Finding(subject, "broken", one_line(str(error)), "Correct that file.")
        return
    except TroubleError as error:
        yield Finding(subject, "absent", f"its settings were not checked: {error}")
        return
    for cause, remedy in clashes(profile, composed):
        yield Finding(subject, "broken", cause, remedy)
    for warning in composed.warnings:
        if any(f'name mismatch for "{row}"' in warning for row in MODULES):
            yield Finding(subject, "broken", one_line(warning), "Delete the `name` of that entry.")
    for row in composed.rows:
        if (row.get("id"), row.get("name")) == (ROW, MODULES[ROW]) and not _is_computed(row):
            try:
                if row.get("disabled") or not read_settings(row.get("config")).sentinel_enabled:
                    yield Finding(subject, "absent", f"the sentinel is switched off in row {ROW}")
            except UsageError as error:
                yield Finding(subject, "broken", "the sentinel asks about every call", str(error))


def _is_computed(value: object) -> bool:
    """Whether it holds a `!!js` expression, which only a running DSH can evaluate."""
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return isinstance(value, Js) or any(map(_is_computed, parts))


def _subject(profile: Profile) -> str:
    return f"bundle in profile {profile.name}"
