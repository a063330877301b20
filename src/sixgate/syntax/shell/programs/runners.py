"""Programs that run another: wrappers, shells and interpreters."""

import re
from collections.abc import Sequence

from sixgate.syntax.shell.effects import UNKNOWN, Context, Language
from sixgate.syntax.shell.programs.environment import note_variable
from sixgate.syntax.shell.programs.options import Handler, Options, ignore, mention, read, script, write
from sixgate.syntax.shell.programs.output import decode_base64
from sixgate.syntax.shell.programs.unknown import unknown_program

_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)=(.*)", re.DOTALL)
_SHELL = Options({"-o -O": ignore, "--rcfile --init-file": read}, leading=True)
_XARGS = Options(
    {"-I -J -n -P -L -d -s -E -j --max-args --max-procs": ignore, "-a --arg-file": read}, leading=True
)
_WATCH = Options({"-n --interval": ignore}, leading=True)


def run_written_file(context: Context, language: Language, file: str, args: Sequence[str]) -> None:
    """Follow a script that the same call has written."""
    for text in context.variables.get(f"file {context.path(file)}", ()):
        is_shell = not text.startswith("#!") or "sh" in text.partition("\n")[0]
        context.run(language if is_shell or language != "bash" else "code", text, file, *args)


def _wrapper(valued: str = "", *, skip: int = 0, folder: str = "--chdir", scripts: str = "") -> Handler:
    """`valued` options take a value, `scripts` a command line, and `skip` operands precede the command."""
    options = Options({valued: mention, folder: mention, scripts: script}, leading=True)

    def handle(context: Context, args: Sequence[str]) -> None:
        parsed = options.parse(context, args)
        command = parsed.operands[skip:]
        if command and command[0].startswith("-"):
            command = options.parse(context, command).operands
        context = context.within(parsed.value(folder) or ".")
        for index, word in enumerate(command):
            if not (assignment := _ASSIGNMENT.fullmatch(word)):
                context.run("argv", *command[index:])
                return
            note_variable(context, assignment[1], assignment[2])
            context.spend(len(context.variables) // 128)
            context.variables = {**context.variables, assignment[1]: (assignment[2],)}

    return handle


def _command(context: Context, args: Sequence[str]) -> str | None:
    if {"-v", "-V"}.intersection(args[:1]):
        return f"/usr/bin/{args[-1]}"
    context.run("argv", *(args[1:] if args and args[0] in ("-p", "--") else args))
    return None


def _xargs(context: Context, args: Sequence[str]) -> None:
    parsed = _XARGS.parse(context, args)
    command, given = parsed.operands, context.stdin
    if ":::" in command:
        command, given = command[: command.index(":::")], "\n".join(command[command.index(":::") + 1 :])
    given = UNKNOWN if parsed.has("-a --arg-file") else given
    mark = parsed.value("-I -J --replace") or "{}"
    if any(mark in word for word in command):
        for line in given.splitlines() or [UNKNOWN]:
            context.run("argv", *(word.replace(mark, line) for word in command))
    elif command:
        context.run("argv", *command, *given.split())


def _shell(context: Context, args: Sequence[str]) -> None:
    parsed = _SHELL.parse(context, args)
    if parsed.has("-c --command"):
        context.run("bash", *parsed.operands)
    elif parsed.has("-s") or parsed.operands[:1] in ([], ["-"], ["/dev/stdin"]):
        text, context.stdin = context.stdin, UNKNOWN
        context.run("bash", text)
    else:
        _script_file(context, "bash", parsed.operands)


def _script_file(context: Context, language: Language, operands: Sequence[str]) -> None:
    (Context.contact if "://" in operands[0] else read)(context, operands[0])
    run_written_file(context, language, operands[0], operands[1:])
    unknown_program(context, operands[1:])


def _interpreter(language: Language, inline: str, valued: str = "") -> Handler:
    """`inline` options take code."""
    options = Options(
        {inline: lambda context, code: context.run(language, code), valued: mention}, leading=True
    )

    def handle(context: Context, args: Sequence[str]) -> None:
        if language == "python" and "-m" in args[:3]:
            context.run("argv", *args[args.index("-m") + 1 :])
            return
        if language == "javascript" and args and args[0] in ("eval", "-pe"):
            args = ["-e", *args[1:]]
        parsed = options.parse(context, [re.sub(r"\A(-[pnlaw0]*i)\W.*", r"\1", arg) for arg in args])
        if parsed.has(inline):
            for operand in parsed.operands:
                (write if language == "code" and parsed.has("-i") else mention)(context, operand)
                context.contact_if_url(operand)
        elif parsed.operands[:1] in ([], ["-"]):
            context.run(language, context.stdin)
        else:
            _script_file(context, language, parsed.operands)

    return handle


def _powershell(context: Context, args: Sequence[str]) -> None:
    for index, arg in enumerate(args):
        option, rest = arg.lower(), args[index + 1 :]
        if len(option) > 1 and "-command".startswith(option):
            context.run("powershell", context.stdin if list(rest) == ["-"] else " ".join(rest))
            return
        if rest and len(option) > 1 and (option == "-ec" or "-encodedcommand".startswith(option)):
            context.run("powershell", decode_base64(rest[0], "utf-16-le"))
            return
    if args and " " in args[-1]:
        context.run("powershell", args[-1])
    elif not args:
        context.run("powershell", context.stdin)
    unknown_program(context, args)


def _cmd(context: Context, args: Sequence[str]) -> None:
    line = " ".join(arg for arg in args if not re.fullmatch(r"//?[a-zA-Z]", arg))
    line = re.sub(r"(?i)\btype ", "cat ", line)
    context.run("bash", re.sub(r"%(\w+)%", lambda name: f"${{{name[1].upper()}}}", line).replace("\\", "/"))


def _tmux(context: Context, args: Sequence[str]) -> None:
    for arg in args:
        (script if " " in arg else mention)(context, arg)


PROGRAMS: dict[str, Handler] = {
    "sudo doas": _wrapper("-u -g -h -p -C -R -T -U --user --group", folder="-D --chdir"),
    "env cross-env": _wrapper("-u --unset", folder="-C --chdir", scripts="-S --split-string"),
    "nohup setsid builtin busybox unbuffer caffeinate chronic torsocks proxychains winpty wsl": _wrapper(),
    "exec time nice ionice stdbuf strace ltrace xvfb-run sshpass": _wrapper("-a -f -o -n -c -e -i -p -s"),
    "timeout gtimeout": _wrapper("-s -k --signal --kill-after", skip=1),
    "flock chroot taskset su runuser script": _wrapper("-w -s -u", skip=1, scripts="-c --command"),
    "dotenv": _wrapper("-e -f"),
    "command": _command,
    "xargs parallel": _xargs,
    "watch": lambda context, args: script(context, " ".join(_WATCH.parse(context, args).operands)),
    "trap": lambda context, args: script(context, args[0] if args else ""),
    "tmux screen concurrently hyperfine": _tmux,
    "bash sh zsh dash ksh ash fish source .": _shell,
    "python py pypy": _interpreter("python", "-c", "-W -X"),
    "node nodejs deno bun tsx ts-node": _interpreter(
        "javascript", "-e --eval -p --print", "-r --require --import --env-file --loader"
    ),
    "perl ruby lua rscript osascript": _interpreter("code", "-e -E", "-I -M -r"),
    "php": _interpreter("code", "-r", "-d -c -S"),
    "pwsh powershell": _powershell,
    "cmd": _cmd,
}
