"""What well-known programs do with their arguments."""

import re
from collections.abc import Sequence

from sixgate.syntax.shell.effects import UNKNOWN, Context
from sixgate.syntax.shell.programs import files, git, network, output, packages, runners, text, transfers
from sixgate.syntax.shell.programs.options import Handler, by_name
from sixgate.syntax.shell.programs.unknown import unknown_program

_PROGRAMS: dict[str, Handler] = {
    name: handler
    for module in (files, git, network, output, packages, runners, text, transfers)
    for name, handler in by_name(module.PROGRAMS).items()
}
_DECORATION = re.compile(r"\.(?:exe|cmd|bat)\Z|(?<=python|..ruby|..perl|...pip|...php)[\d.]+(?:\.exe)?\Z")


def program_name(word: str) -> str:
    """`/usr/bin/python3.12` and `PYTHON.EXE` are both `python`."""
    name = word.replace("\\", "/").rpartition("/")[2].lower()
    return name if name in _PROGRAMS else _DECORATION.sub("", f"   {name}").lstrip()


def run_program(context: Context, argv: Sequence[str]) -> str:
    """Record a program's effects, and return what it prints."""
    name = program_name(argv[0])
    context.effects.programs.append(name)
    if "/" in argv[0]:
        context.mention(argv[0])
        runners.run_written_file(context, "bash", argv[0], argv[1:])
    printed = _PROGRAMS.get(name, unknown_program)(context, argv[1:])
    return UNKNOWN if printed is None else printed
