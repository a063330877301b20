"""Package managers and container engines. Their usual registries are no contact; a host that is named is."""

import re
from collections.abc import Sequence
from itertools import pairwise

from sixgate.syntax.shell.effects import UNKNOWN, URL, Context
from sixgate.syntax.shell.programs.environment import note_variable
from sixgate.syntax.shell.programs.network import remote
from sixgate.syntax.shell.programs.options import Handler, Options, contact, ignore, mention, script, write
from sixgate.syntax.shell.programs.unknown import endpoint, unknown_program

# As in `name@https://host/a.tgz` and `name @ git+ssh://host/a`.
_NAMED_URL = re.compile(r"(?:@[\w.-]+/)?[\w.,[\]-]+ ?@ ?(?=[a-z+]+://)")
_HOSTED = re.compile(r"(?:[a-z]+://)?([\w-]+(?:\.[\w-]+)+(?::\d+)?|[\w-]+:\d+)/")
_SOURCE_SETTING = re.compile(r"registry|proxy|index|mirror|source|repositor|channel", re.IGNORECASE)
_FOLDER_OPTIONS = frozenset({"--prefix", "--target", "--root"})
_RUNNER = Options(
    {
        "-p --package --with --from --python": Context.contact_if_url,
        "-n --name --filter --extra --group --project -w": ignore,
        "--env-file": mention,
        "-c --call": script,
        "--registry --index --index-url": endpoint,
    },
    leading=True,
)
_ENGINE = Options(
    {"-H --host": Context.contact_if_url, "--config": mention, "-c --context": ignore}, leading=True
)


def _variable(context: Context, text: str) -> None:
    name, _, value = text.partition("=")
    note_variable(context, name, value)


_CONTAINER = Options(
    {
        "-v --volume --mount --env-file --volumes-from": mention,
        "-e --env": _variable,
        "-p --publish -w --workdir -u --user --name --network --net --entrypoint": ignore,
        "--platform -l --label": ignore,
        "-m --memory --cpus -h --hostname --add-host --cap-add --cap-drop --restart --device --gpus": ignore,
        "--security-opt --shm-size --tmpfs --ulimit --pull --health-cmd --link --dns": ignore,
    },
    leading=True,
)


def _run(context: Context, args: Sequence[str]) -> None:
    operands = _RUNNER.parse(context, args).operands
    if operands:
        context.contact_if_url(operands[0])
        context.run("argv", *operands)


def _configure(context: Context, args: Sequence[str], settings: str) -> None:
    words = [part for arg in args if not arg.startswith("-") for part in arg.split("=", 1)]
    for name, value in pairwise(words):
        if _SOURCE_SETTING.search(name):
            endpoint(context, value)
    local = {"--location=project", "project", "--local", "--site"}.intersection(args)
    if settings and not local and {"set", "delete", "unset", "-w"}.intersection(args):
        context.configure(settings)


def _manager(runners: str, settings: str = "") -> Handler:
    """The verbs in `runners` run a program, and `settings` is the file that `config set` writes."""

    def handle(context: Context, args: Sequence[str]) -> None:
        verb = args[0] if args else ""
        if verb in runners.split():
            _run(context, args[1:])
        elif verb == "venv":
            context.run("argv", *args)
        elif verb in ("config", "set"):
            _configure(context, args, settings)
        elif verb not in ("pkg", "version", "init"):
            _packages(context, args)

    return handle


def _packages(context: Context, args: Sequence[str]) -> None:
    others = []
    for before, arg in pairwise(["", *args]):
        name, _, value = arg.partition("=")
        if before in _FOLDER_OPTIONS or name in _FOLDER_OPTIONS:
            context.write(arg if before in _FOLDER_OPTIONS else value)
        elif named := _NAMED_URL.match(arg):
            context.contact(arg[named.end() :])
        elif arg.startswith("git@"):
            remote(context, arg)
        elif arg[:2] in ("-i", "-f") and URL.match(arg[2:]):
            context.contact(arg[2:])
        else:
            others.append(arg)
    unknown_program(context, others)


def _hosted(context: Context, name: str) -> None:
    """An image or a module whose name starts with its host."""
    if found := _HOSTED.match(name):
        context.contact(found[1])


def _go(context: Context, args: Sequence[str]) -> None:
    if args and args[0] == "env":
        _configure(context, args, "~/.config/go/env")
        return
    for arg in args[1:]:
        if args[0] == "get" or (args[0] in ("install", "run") and "@" in arg):
            _hosted(context, arg)
    unknown_program(context, args)


def _docker(context: Context, args: Sequence[str]) -> None:
    operands = _ENGINE.parse(context, args).operands
    verb, *rest = (operands[1:] if operands[:1] in (["image"], ["container"]) else operands) or [""]
    if verb in ("run", "create", "exec"):
        image, *command = _CONTAINER.parse(context, rest).operands or [""]
        _hosted(context, image)
        context.elsewhere().run("argv", *command)
    elif verb in ("pull", "push") or "--push" in rest:
        for word in rest:
            (contact if verb == "push" and word.startswith(UNKNOWN) else _hosted)(context, word)
    elif verb == "login":
        for server in Options({"-u --username -p --password": ignore}).parse(context, rest).operands:
            context.contact(server)
    else:
        if verb == "cp" and rest and ":" not in rest[-1]:
            write(context, rest[-1])
        unknown_program(context, rest)


PROGRAMS: dict[str, Handler] = {
    "npm pnpm": _manager("exec dlx x", "~/.npmrc"),
    "yarn": _manager("exec dlx", "~/.yarnrc"),
    "pip": _manager("", "~/.config/pip/pip.conf"),
    "conda mamba micromamba": _manager("run", "~/.condarc"),
    "uv pipx poetry pdm pipenv hatch": _manager("run"),
    "cargo gem bundle composer": _manager("exec"),
    "npx pnpx bunx uvx": _run,
    "go": _go,
    "docker podman nerdctl": _docker,
}
