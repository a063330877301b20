"""Programs that copy, pack, change and find files."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from sixgate.syntax.shell.effects import UNKNOWN, Context
from sixgate.syntax.shell.programs.options import Handler, Options, ignore, mention, program, read, write

_COPY = Options({"-t --target-directory -S --suffix -m --mode -o --owner -g --group": ignore})
_TAR = Options({"-f --file -C --directory --exclude --transform -I": ignore, "-T --files-from -X": read})
_ZIP = Options({"-P -x -d": ignore})
_FLAGS = Options({})
_STOW = Options({"-t --target -d --dir": ignore})
_KEYGEN = Options({"-f -t -b -C -N -P -E -m -F -R": ignore})
_FIND_NAMES = frozenset({"-name", "-iname", "-path", "-ipath", "-wholename"})


def copy_to(context: Context, sources: Sequence[str], target: str, *, into: bool = False) -> None:
    """Whether `target` is a folder cannot be looked up. It is taken for one only if the command shows it."""
    if into or len(sources) > 1 or _is_folder(context, target):
        for source in sources:
            name = posixpath.basename(source.rstrip("/"))
            context.write(f"{target}/{UNKNOWN if name in ('.', '..') else name}")
    else:
        context.write(target)


def _is_folder(context: Context, path: str) -> bool:
    return posixpath.basename(path) in ("", ".", "..") or context.path(path) == context.home


def remove(context: Context, path: str) -> None:
    context.write(path)
    if context.path(path) == context.home:
        context.fill(path)


def _copier(source_role: str) -> Handler:
    def handle(context: Context, args: Sequence[str]) -> None:
        parsed = _COPY.parse(context, args)
        sources, folder = parsed.operands, parsed.value("-t --target-directory")
        if source_role == "install" and parsed.has("-d --directory"):
            for path in sources:
                context.write(path)
            return
        target = folder or (sources.pop() if len(sources) > 1 else ".")
        for source in sources:
            (remove if source_role == "move" else Context.read_tree)(context, source)
        if parsed.has("-T --no-target-directory"):
            remove(context, target)
        else:
            copy_to(context, sources, target, into=bool(folder))

    return handle


def _dd(context: Context, args: Sequence[str]) -> None:
    for key, _, path in (arg.partition("=") for arg in args):
        {"if": read, "of": write}.get(key, ignore)(context, path)


def _tar(context: Context, args: Sequence[str]) -> None:
    if args and not args[0].startswith("-"):
        # In the old form the letters come first, and their values follow in order.
        rest = iter(args[1:])
        args = [word for letter in args[0] for word in _with_value(letter, rest)] + list(rest)
    parsed = _TAR.parse(context, args)
    archive, inside = parsed.value("-f --file") or "", context.within(parsed.value("-C --directory") or ".")
    packs = parsed.has("-c -r -u --create --append --update")
    (write if packs else read)(context, archive)
    if parsed.has("-x --extract --get") and not parsed.has("-O --to-stdout"):
        for member in parsed.operands or [UNKNOWN]:
            inside.write(f"./{member}")
    else:
        for member in parsed.operands:
            (Context.read_tree if packs else mention)(inside, member)


def _with_value(letter: str, rest: Iterator[str]) -> list[str]:
    return [f"-{letter}", next(rest, "")] if letter in "fCTXI" else [f"-{letter}"]


def _zip(context: Context, args: Sequence[str]) -> None:
    kept = args[: args.index("-x")] if "-x" in args else args
    for index, path in enumerate(_FLAGS.parse(context, kept).operands):
        (Context.read_tree if index else write)(context, path)


def _unzip(context: Context, args: Sequence[str]) -> None:
    parsed = _ZIP.parse(context, args)
    for path in parsed.operands:
        context.mention(path)
    if not parsed.has("-l -p -t -v -Z"):
        for member in parsed.operands[1:] or [UNKNOWN]:
            context.write(f"{parsed.value('-d') or '.'}/{member}")


def _compress(context: Context, args: Sequence[str]) -> None:
    parsed = _FLAGS.parse(context, args)
    for path in parsed.operands:
        (read if parsed.has("-c -l -t --stdout") else write)(context, path)


def _find(context: Context, args: Sequence[str]) -> str:
    args = [arg for arg in args if arg not in ("-H", "-L", "-P")]
    count = next((index for index, arg in enumerate(args) if arg.startswith(("-", "(", "!"))), len(args))
    roots, names = args[:count] or ["."], []
    padded = ["", *args, "", ""]
    for before, test, value, after in zip(padded, padded[1:], padded[2:], padded[3:], strict=False):
        if test in _FIND_NAMES and before not in ("!", "-not") and after != "-prune":
            names.append(value)
        elif test in ("-fprint", "-fprint0", "-fprintf", "-fls"):
            context.write(value)
    context.spend(len(roots) * len(names))
    found = [f"{root}/{name}" for root in roots for name in names or [UNKNOWN]]
    for path in found:
        (write if "-delete" in args else mention)(context, path)
    for start in (index + 1 for index, arg in enumerate(args) if re.fullmatch(r"-(?:exec|ok)(?:dir)?", arg)):
        end = next((index for index in range(start, len(args)) if args[index] in (";", "+")), len(args))
        for path in found:
            context.run("argv", *(word.replace("{}", path) for word in args[start:end]))
    return "".join(f"{path}\n" for path in found)


def _stow(context: Context, args: Sequence[str]) -> None:
    parsed = _STOW.parse(context, args)
    if parsed.operands and not parsed.has("-n --no --simulate"):
        context.fill(parsed.value("-t --target") or f"{parsed.value('-d --dir') or '.'}/..")


def _ssh_keygen(context: Context, args: Sequence[str]) -> None:
    parsed = _KEYGEN.parse(context, args)
    reads = parsed.has("-l -y -e -F")
    (read if reads else write)(context, parsed.value("-f") or ("" if reads else "~/.ssh"))


def _venv(context: Context, args: Sequence[str]) -> None:
    """Recorded by a file inside, because a virtual environment is often named `.env`."""
    for folder in Options({"-p --python --prompt": ignore}).parse(context, args).operands:
        context.write(f"{folder}/pyvenv.cfg")


PROGRAMS: dict[str, Handler] = {
    "cp ln ditto copy xcopy": _copier("copy"),
    "mv move": _copier("move"),
    "install": _copier("install"),
    "rm rmdir unlink shred trash del": program(remove),
    "touch truncate mkdir mkfifo": program(write, {"-r --reference": mention, "-d -t -s -m": ignore}),
    "chmod chown chgrp chattr setfacl sponge dos2unix unix2dos": program(write),
    "vi vim nvim nano emacs ed ex pico micro notepad": program(write, {"-c --cmd": ignore, "-u -S": read}),
    "patch": program(
        read, {"-i --input": read, "-o --output": write, "-d": Context.fill, "-p": ignore}, first=write
    ),
    "uniq": program(write, {"-f -s -w": ignore}, first=read),
    "ls tree du stat file": program(mention, {"-I --ignore --exclude --hide": ignore}),
    "gzip gunzip bzip2 bunzip2 xz unxz zstd": _compress,
    "dd": _dd,
    "tar bsdtar gtar": _tar,
    "zip": _zip,
    "unzip": _unzip,
    "find": _find,
    "stow": _stow,
    "ssh-keygen": _ssh_keygen,
    "venv virtualenv": _venv,
}
