"""A program that no table knows: go by the usual meaning of its options, and the look of its operands."""

import re
from collections.abc import Sequence
from itertools import pairwise

from sixgate.syntax.shell.effects import UNKNOWN, URL, Context
from sixgate.syntax.shell.programs.options import Role, by_name, ignore, mention, write

_DOTTED_HOST = re.compile(r"[\w-]+(?:\.[\w-]+)+(?::\d+)?(?:/|\Z)")
_ASSIGNED_URL = re.compile(r"[\w.:-]+=[a-z][\w+.-]*://", re.IGNORECASE)


def endpoint(context: Context, value: str) -> None:
    """A URL, a host, or the name of one that is set up elsewhere."""
    if URL.match(value) or _DOTTED_HOST.match(value) or UNKNOWN in value:
        context.contact(value)


_ROLES: dict[str, Role] = by_name(
    {
        "-m --message --msg --title --body --notes --description --comment": ignore,
        "--subject --summary --text": ignore,
        "--grep --regex --regexp --pattern --testNamePattern --label --format --query --jq --author": ignore,
        "--exclude --exclude-dir --ignore --ignore-pattern --ignore-glob --skip": ignore,
        "--base --base-href --public-url --public-path --homepage --origin --allow-origin": ignore,
        "-o -out --out --output --outfile --out-file --output-file --outdir --out-dir --outDir": write,
        "--output-dir --dest --destination --install-dir --log-file --logfile -keyout": write,
        "--registry --proxy --https-proxy --index-url --extra-index-url --repository-url": endpoint,
    }
)
_IN_PLACE = frozenset({"--write", "--fix", "--in-place", "--inplace"})


def unknown_program(context: Context, args: Sequence[str]) -> None:
    rewrites = not _IN_PLACE.isdisjoint(args)
    role: Role | None = None
    for previous, arg in pairwise(["", *args]):
        if arg.startswith("-"):
            name, equals, arg = arg.partition("=")
            role = _ROLES.get(name)
            if not equals:
                if name[2:3] in ("/", "~", "."):
                    _ROLES.get(name[:2], mention)(context, name[2:])
                continue
        if role:
            role(context, arg)
        elif URL.match(arg):
            context.contact(arg)
        elif rewrites and not previous.startswith(("--config", "--ignore", "-c")):
            context.write(arg)
        elif not _ASSIGNED_URL.match(arg):
            context.mention(arg.removeprefix("file://"))
        role = None
