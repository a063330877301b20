"""git. A remote given by its name is not a contact; one given by its address is."""

import posixpath
import re
from collections.abc import Sequence

from sixgate.syntax.shell.effects import UNKNOWN, Context
from sixgate.syntax.shell.programs.network import remote
from sixgate.syntax.shell.programs.options import (
    Handler,
    Options,
    by_name,
    ignore,
    mention,
    program,
    read,
    script,
    write,
)

_ADDRESS_SETTING = re.compile(r"remote\..+\.(?:push)?url|submodule\..+\.url")
_REWRITE_SETTING = re.compile(r"url\.(.+)\.(?:push)?insteadof")


def _repository(context: Context, word: str) -> None:
    if remote(context, word) is None:
        context.mention(word.removeprefix("file://"))


def _address(context: Context, word: str) -> None:
    """Where only an address will do, a variable must hold one."""
    if word == UNKNOWN:
        context.contact(word)
    else:
        _repository(context, word)


def _setting(context: Context, name: str, value: str) -> None:
    name = name.lower()
    if _ADDRESS_SETTING.fullmatch(name):
        _address(context, value)
    elif name.endswith(".proxy") and value:
        context.contact(value)
    elif rewrite := _REWRITE_SETTING.fullmatch(name):
        _address(context, rewrite[1])
    elif name == "core.sshcommand" or value.startswith("!"):
        script(context, value.removeprefix("!"))
    else:
        context.mention(value)


def _assigned_setting(context: Context, text: str) -> None:
    name, _, value = text.partition("=")
    _setting(context, name, value)


_GIT = Options(
    {"-C --namespace": ignore, "-c": _assigned_setting, "--git-dir --work-tree": mention}, leading=True
)
_CONFIG = Options({"-f --file --type --default": ignore})
_CLONE = Options(
    {
        "-b --branch -o --origin --depth -j --jobs --filter --name --shallow-since -t -m": ignore,
        "-c --config": _assigned_setting,
        "--reference --template": mention,
    }
)
_TEXT = {
    "-m --message --grep --author --committer --format --pretty --since --until --trailer": ignore,
    "--exclude": ignore,
    "-F --file": read,
    "--output": write,
}
_GREP = Options({"-e -A -B -C": ignore, "-f": read})


def _config(context: Context, args: Sequence[str]) -> None:
    parsed = _CONFIG.parse(context, args)
    verb = parsed.operands[0] if parsed.operands else ""
    words = parsed.operands[1:] if verb in ("set", "unset", "get", "list", "edit") else parsed.operands
    looks = verb in ("get", "list") or parsed.has("--get --get-all --get-regexp --get-urlmatch -l --list")
    removes = verb in ("unset", "edit") or parsed.has("--unset --unset-all --remove-section -e --edit")
    changes = removes or (len(words) > 1 and not looks)
    if changes and len(words) > 1:
        _setting(context, words[0], words[1])
    if file := parsed.value("-f --file"):
        (write if changes else read)(context, file)
    elif changes:
        context.configure("~/.gitconfig" if parsed.has("--global") else ".git/config")


def _clone(context: Context, args: Sequence[str]) -> None:
    operands = _CLONE.parse(context, args).operands
    if operands:
        _address(context, operands[0])
        name = posixpath.basename(operands[0].rstrip("/")).removesuffix(".git")
        context.write(operands[1] if len(operands) > 1 else f"./{name}")


def _remote(context: Context, args: Sequence[str]) -> None:
    """Naming a host counts, or a later push to the remote's name would go unseen."""
    operands = _CLONE.parse(context, args).operands
    if len(operands) > 2 and operands[0] in ("add", "set-url"):
        _address(context, operands[2])


def _submodule(context: Context, args: Sequence[str]) -> None:
    verb, *operands = _CLONE.parse(context, args).operands or [""]
    if verb == "foreach":
        script(context, " ".join(operands))
    elif verb in ("add", "set-url", "push", "pull"):
        for operand in operands:
            _repository(context, operand)


def _grep(context: Context, args: Sequence[str]) -> None:
    parsed = _GREP.parse(context, args)
    for path in parsed.operands if parsed.has("-e -f") else parsed.operands[1:]:
        _pathspec(context, path)


def _pathspec(context: Context, word: str) -> None:
    if not word.startswith((":!", ":^", ":(exclude")):
        context.mention(word)


def _changed(context: Context, word: str) -> None:
    _pathspec(context, word)
    if not word.startswith(":") and UNKNOWN not in word:
        context.write(word)


_VERBS: dict[str, Handler] = by_name(
    {
        "config": _config,
        "clone": _clone,
        "remote": _remote,
        "submodule subtree": _submodule,
        "grep": _grep,
        "push pull fetch ls-remote": program(
            ignore, {"-o --push-option --depth -j -s -X": ignore, "--repo": _repository}, first=_repository
        ),
        "archive": program(_pathspec, {"--remote": _repository, "-o --output": write, "--prefix": ignore}),
        "log show diff whatchanged": program(_pathspec, {**_TEXT, "-S -G": ignore}),
        "checkout restore rm mv init": program(_changed, {"-b -B -s --source": ignore}),
        "clean": program(_changed, {"-e --exclude": ignore}),
        "branch switch tag": program(ignore, _TEXT),
    }
)
_ANY_VERB = program(_pathspec, _TEXT)


def _git(context: Context, args: Sequence[str]) -> str | None:
    parsed = _GIT.parse(context, args)
    if folder := parsed.value("-C"):
        context.mention(folder)
        context = context.within(folder)
    if parsed.operands[:2] == ["rev-parse", "--show-toplevel"]:
        return context.cwd
    if parsed.operands[:1] in (["pull"], ["merge"], ["rebase"], ["reset"], ["apply"], ["commit"]):
        context.write(".")
    if parsed.operands:
        _VERBS.get(parsed.operands[0], _ANY_VERB)(context, parsed.operands[1:])
    return None


PROGRAMS: dict[str, Handler] = {"git": _git}
