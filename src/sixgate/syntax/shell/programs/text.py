"""Programs that take a pattern or a little program first, and then files."""

import re
from collections.abc import Sequence
from itertools import pairwise

from sixgate.syntax.shell.effects import Context
from sixgate.syntax.shell.programs.options import (
    Handler,
    Options,
    ignore,
    mention,
    program,
    read,
    script,
    write,
)

_SED_FILE = re.compile(r"(?:^|[;\n{/\d$])[ gIp]*([rRwW]) +([^\s;]+)$", re.MULTILINE)
_AWK_FILE = re.compile(r"""(>|<)\s*"([^"]+)"|system\(\s*"([^"]+)"|"([^"]+)"\s*\|\s*getline|\|\s*"([^"]+)\"""")


def _included(context: Context, glob: str) -> None:
    if not glob.startswith("!"):
        context.mention(glob)


def _sed_script(context: Context, text: str) -> None:
    for letter, file in _SED_FILE.findall(text):
        (read if letter in "rR" else write)(context, file)


def _awk_script(context: Context, text: str) -> None:
    for arrow, file, *commands in _AWK_FILE.findall(text):
        if arrow:
            (write if arrow == ">" else read)(context, file)
        elif re.match(r"[\w/]+ \S", command := "".join(commands)):
            script(context, command)


_SEARCH = {
    "-e --regexp -m --max-count -A -B -C --context --after-context --before-context": ignore,
    "--exclude --exclude-dir --ignore --ignore-dir": ignore,
    "-f --file": read,
    "--include --glob --iglob": _included,
}
_GREP = Options({**_SEARCH, "-d -D": ignore})
_RIPGREP = Options(
    {**_SEARCH, "-g": _included, "-t --type -T --type-not -r --replace -j -M -E --max-depth --sort": ignore}
)
_SED = Options({"-e --expression": _sed_script, "-f --file": read, "-l": ignore})
_AWK = Options({"-e --source": _awk_script, "-f --file": read, "-F -v -i": ignore})
_JQ = Options({"-f --from-file": read, "--indent -L -o -p -I": ignore})


def _search(options: Options, *, recursive: bool) -> Handler:
    def handle(context: Context, args: Sequence[str]) -> None:
        parsed = options.parse(context, args)
        files = parsed.operands if parsed.has("-e --regexp -f --file --files") else parsed.operands[1:]
        deep = recursive or parsed.has("-r -R --recursive --dereference-recursive")
        for file in files or (["."] if deep else []):
            (Context.read_tree if deep else read)(context, file)

    return handle


def _sed(context: Context, args: Sequence[str]) -> None:
    # BSD's `-i ''` takes a suffix. GNU's is glued on, and may hold any letter.
    parsed = _SED.parse(context, [re.sub(r"\A(-[nErsuz]*i).+", r"\1", arg) for arg in args if arg])
    files = parsed.operands
    if files and not parsed.has("-e --expression -f --file"):
        _sed_script(context, files.pop(0))
    for file in files:
        (write if parsed.has("-i -I --in-place") else read)(context, file)


def _awk(context: Context, args: Sequence[str]) -> None:
    parsed = _AWK.parse(context, args)
    files = parsed.operands
    if files and not parsed.has("-e --source -f --file"):
        _awk_script(context, files.pop(0))
    for file in files:
        (write if parsed.value("-i") == "inplace" else read)(context, file)


def _jq(context: Context, args: Sequence[str]) -> None:
    kept, rest = [], iter(args)
    for arg in rest:
        if arg in ("--arg", "--argjson", "--slurpfile", "--rawfile"):
            _name, value = next(rest, ""), next(rest, "")
            if arg.endswith("file"):
                context.read(value)
        elif arg not in ("e", "eval"):
            kept.append(arg)
    parsed = _JQ.parse(context, kept)
    for file in parsed.operands if parsed.has("-f --from-file") else parsed.operands[1:]:
        (write if parsed.has("-i --inplace --in-place") else read)(context, file)


def _test(context: Context, args: Sequence[str]) -> str:
    for operator, operand in pairwise(args):
        if re.fullmatch(r"-[defrswxLh]", operator):
            context.mention(operand)
    return ""


PROGRAMS: dict[str, Handler] = {
    "grep egrep fgrep zgrep": _search(_GREP, recursive=False),
    "rg ag ack": _search(_RIPGREP, recursive=True),
    "sed gsed": _sed,
    "awk gawk mawk": _awk,
    "jq yq": _jq,
    "test [ [[": _test,
    "sd": program(write, first=ignore),
    "findstr": program(mention, first=ignore),
    "sort shuf iconv": program(read, {"-o --output": write, "-k -t": ignore}),
    "cut paste": program(read, {"-d -f -c": ignore}),
    "diff cmp comm": program(read, {"-x --exclude -I": ignore}),
    "head tail less more bat tac nl wc od xxd hexdump strings md5sum sha1sum sha256sum shasum": program(read),
}
