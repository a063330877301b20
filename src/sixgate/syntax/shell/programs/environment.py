"""Variables that send programs to a host or hand them a command."""

import re

from sixgate.syntax.shell.effects import URL, Context

_PROXY = re.compile(r"(?:https?|all|ftp|rsync|npm_config_(?:https_)?)_?proxy", re.IGNORECASE)
_SOURCE = re.compile(
    r"(?:npm_config|yarn|pnpm|bun|corepack|pip|uv|twine|poetry|cargo|conda|rustup|homebrew)_\w*"
    r"(?:registry|registry_server|index|url|links|mirror|server|domain)|goproxy|docker_host|\w+_mirror",
    re.IGNORECASE,
)
_COMMANDS = frozenset({"GIT_SSH_COMMAND", "PROMPT_COMMAND", "RSYNC_RSH"})


def note_variable(context: Context, name: str, value: str) -> None:
    if value and _PROXY.fullmatch(name):
        context.contact(value)
    elif _SOURCE.fullmatch(name) and URL.match(value):
        for url in re.split(r"[,| ]", value):
            context.contact_if_url(url)
    elif name in _COMMANDS:
        context.run("bash", value)
    elif "/" in value or name.endswith(("FILE", "PATH")):
        # A bare name, such as `.env`, may yet be only text. It counts where it is used.
        context.mention(value)
