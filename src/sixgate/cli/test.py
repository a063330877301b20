"""`sixgate test`: run plugins through the gates."""

from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Group, Parameter

from sixgate.errors import UsageError

_AUTHORS = Group("Deviations from the standard", sort_key=1)
_MANY = Group("Many plugins", sort_key=2)


def test(
    *specs: str,
    dsh: Annotated[list[str] | None, Parameter(metavar="VERSION")] = None,
    browser: Annotated[bool | None, Parameter(negative="--no-browser")] = None,
    format: Literal["text", "json", "markdown", "junit"] = "text",
    out: Annotated[Path, Parameter(metavar="DIR")] = Path("results"),
    others: Annotated[list[str] | None, Parameter(name="--with", metavar="SPEC", group=_AUTHORS)] = None,
    quick: Annotated[bool, Parameter(group=_AUTHORS, show_default=False)] = False,
    build: Annotated[bool, Parameter(group=_AUTHORS, show_default=False)] = False,
    allow_scripts: Annotated[bool, Parameter(group=_AUTHORS, show_default=False)] = False,
    ignore_version_gate: Annotated[bool, Parameter(group=_AUTHORS, show_default=False)] = False,
    config: Annotated[Path | None, Parameter(metavar="FILE", group=_AUTHORS)] = None,
    show: Annotated[list[Path] | None, Parameter(metavar="DIR", group=_AUTHORS)] = None,
    listed: Annotated[
        Path | None, Parameter(name="--from", metavar="FILE", group=_MANY, allow_leading_hyphen=True)
    ] = None,
    installed: Annotated[str | None, Parameter(metavar="PROFILE", group=_MANY)] = None,
    resume: Annotated[bool, Parameter(group=_MANY, show_default=False)] = False,
    cluster: Annotated[str | None, Parameter(metavar="ADDRESS", group=_MANY)] = None,
) -> int:
    """Run plugins through the six gates on the real DSH, sandboxed.

    Parameters
    ----------
    specs
        Each a folder, a tarball, an npm name, a git URL or `github:owner/repo`.
    dsh
        The DSH to test on: a version, or the path of an installed one. Repeat it to compare.
    browser
        Load the web UI in Chromium. By default, for plugins with a client half.
    format
        What goes to standard output. `json` is one report a line.
    out
        Where reports are saved.
    others
        Install this plugin first, to find conflicts. Repeatable.
    quick
        Skip the 12 s window.
    build
        Run the plugin's own build first, offline.
    allow_scripts
        Run install scripts, offline.
    ignore_version_gate
        Waive the host's check of the plugin's DSH range.
    config
        YAML with settings for rows, arguments for tools, and tools to skip.
    show
        Let the plugin read this folder. Repeatable.
    listed
        Read specs from this file, one a line. `-` is standard input.
    installed
        Test the plugins of this DSH profile, each alone and all together.
    resume
        Skip inputs whose saved report still holds.
    cluster
        Run on the Dask cluster whose scheduler is here.
    """
    from sixgate.batch.plan import Plan, absolute
    from sixgate.batch.results import writable
    from sixgate.gates.config import Config, load_config
    from sixgate.gates.job import Options
    from sixgate.host.builds import DEFAULT_DSH
    from sixgate.plugin.spec import parse_spec

    one_plugin = len(specs) == 1 and not listed
    # Among several, a bad one becomes a report, and the rest go on.
    for spec in (*(specs if one_plugin else ()), *(others or ())):
        parse_spec(spec)
    if installed is not None:
        if specs or listed or others or build:
            raise UsageError("--installed tests a profile as it is: no specs, --from, --with or --build.")
        specs, scripts_approved = _installed(installed)
        allow_scripts |= scripts_approved
    elif listed:
        from sixgate.batch.inputs import read_specs

        specs = (*specs, *read_specs(listed))
    elif not specs:
        raise UsageError("Name a plugin: a folder, a tarball, an npm name or a git URL.")
    options = Options(
        others=tuple(dict.fromkeys(absolute(others or ()))),
        quick=quick,
        browser=browser,
        build=build,
        allow_scripts=allow_scripts,
        ignore_version_gate=ignore_version_gate,
        show=tuple(map(_shown, show or ())),
        config=load_config(config) if config else Config(),
    )
    plan = Plan(
        specs=specs,
        versions=list(dict.fromkeys(dsh or [DEFAULT_DSH])),
        options=options,
        out=writable(out),
        format=format,
        resume=resume,
        cluster=cluster,
        profile=installed,
    )
    if one_plugin and len(plan.versions) == 1 and not cluster:
        from sixgate.batch.single import test_one

        return test_one(plan)
    from sixgate.batch.many import test_many

    return test_many(plan)


def _installed(profile: str) -> tuple[tuple[str, ...], bool]:
    from sixgate.batch.installed import read_installed
    from sixgate.batch.results import say

    found = read_installed(profile)
    for package, why in found.left_out.items():
        say(f"{package} is left out: {why}.")
    return tuple(map(str, found.folders)), found.scripts_approved


def _shown(folder: Path) -> Path:
    if not folder.is_dir():
        raise UsageError(f"--show {folder} is not a folder.")
    return folder.resolve()
