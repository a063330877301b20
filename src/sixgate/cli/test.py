"""`sixgate test`: run plugins through the gates."""

import sys
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from sixgate.errors import TroubleError, UsageError

Format = Literal["text", "json", "markdown", "junit"]


def test(
    *specs: Annotated[str, Parameter(allow_leading_hyphen=True)],
    others: Annotated[tuple[str, ...], Parameter(name="--with")] = (),
    quick: bool = False,
    browser: Annotated[bool | None, Parameter(negative="--no-browser")] = None,
    dsh: tuple[str, ...] = (),
    build: bool = False,
    allow_scripts: bool = False,
    ignore_version_gate: bool = False,
    config: Path | None = None,
    show: tuple[Path, ...] = (),
    format: Format = "text",
    out: Path = Path("results"),
) -> int:
    """Run plugins through the six gates on the real DSH, sandboxed."""
    import anyio
    import msgspec

    from sixgate.gates.config import Config, load_config
    from sixgate.gates.job import Job, Options
    from sixgate.gates.rig import prepare_rig
    from sixgate.gates.run import run_test
    from sixgate.gates.store import save_report
    from sixgate.gates.watcher import Watcher
    from sixgate.host.builds import DEFAULT_DSH
    from sixgate.plugin.spec import parse_spec

    if not specs:
        raise UsageError("Name a plugin: a folder, a tarball, an npm name or a git URL.")
    for spec in (*specs, *others):
        parse_spec(spec)
    for folder in show:
        if not folder.is_dir():
            raise UsageError(f"--show {folder} is not a folder.")
    options = Options(
        others=others,
        quick=quick,
        browser=browser,
        build=build,
        allow_scripts=allow_scripts,
        ignore_version_gate=ignore_version_gate,
        show=tuple(folder.resolve() for folder in show),
        config=load_config(config) if config else Config(),
    )
    out = out.resolve()
    statuses = set()
    for version in dsh or [DEFAULT_DSH]:
        rig = prepare_rig(version)
        for spec in specs:
            job = Job((spec,), version, options, out)
            if format == "text":
                from sixgate.report.results.live import LiveGates

                with LiveGates(spec) as watcher:
                    report = anyio.run(run_test, job, rig, watcher)
            else:
                report = anyio.run(run_test, job, rig, Watcher())
            assert report
            try:
                report = save_report(report, out)
            except TroubleError as error:
                print(f"sixgate: {error}", file=sys.stderr)
                statuses.add(3)
            if format == "json":
                print(msgspec.json.encode(report).decode())
            elif format == "text":
                from sixgate.report.results.terminal import print_report

                print_report(report)
            else:
                from sixgate.report.results.junit import JUnit
                from sixgate.report.results.markdown import Markdown

                (JUnit() if format == "junit" else Markdown()).extend([report]).write(sys.stdout)
            statuses.add(report.exit_status)
    return 1 if 1 in statuses else max(statuses)
