"""Programs that reach another machine by ssh, a raw socket or a protocol of their own."""

import re
from collections.abc import Mapping, Sequence

from sixgate.syntax.shell.effects import UNKNOWN, URL, Context
from sixgate.syntax.shell.programs.files import copy_to
from sixgate.syntax.shell.programs.options import (
    Handler,
    Options,
    Role,
    by_name,
    contact,
    ignore,
    mention,
    program,
    read,
    script,
    write,
)
from sixgate.syntax.shell.programs.unknown import unknown_program

_REMOTE = re.compile(r"(?![A-Za-z]:[/\\]|file:)((?:[^/@]*@)?(?:\[[^]/]+\]|[^/:]+)):(.*)", re.DOTALL)
_SOCAT_HOST = re.compile(
    r"(?:tcp|udp|sctp|ssl|openssl|dtls|socks|proxy)[\w-]*(?<!listen)(?<!recv)(?<!-l)", re.I
)


def remote(context: Context, word: str) -> str | None:
    """If `word` is a URL or `[user@]host:path`, record the contact and return the path."""
    if URL.match(word):
        context.contact(word)
        return word
    if found := _REMOTE.match(word):
        context.contact(found[1])
        return found[2]
    return None


def _hosts(context: Context, value: str) -> None:
    for host in value.split(","):
        if host != "none":
            context.contact(host)


def _ssh_setting(context: Context, setting: str) -> None:
    name, value, *_ = [*re.split(r"[=\s]+", setting, maxsplit=1), ""]
    roles: dict[str, Role] = {"proxyjump": _hosts, "hostname": _hosts, "identityfile": read}
    command = name.lower().endswith("command")
    roles.get(name.lower(), script if command else ignore)(context, value.replace("%h", "localhost"))


def _forward(context: Context, value: str) -> None:
    if len(parts := value.split(":")) > 2:
        context.contact(parts[-2])


_SSH_ROLES: dict[str, Role] = {"-i -F": read, "-J": _hosts, "-o": _ssh_setting, "-c -l -S": ignore}
_SSH = Options(
    {**_SSH_ROLES, "-p -b -B -D -e -I -m -O -Q -w": ignore, "-E": write, "-L -R": _forward, "-W": contact},
    leading=True,
)
_SCP = Options({**_SSH_ROLES, "-P -X": ignore})
_RSYNC = Options(
    {
        "-e --rsh": script,
        "--exclude --include -f --filter --port --timeout --bwlimit --chmod --chown --rsync-path": ignore,
        "--files-from --exclude-from --include-from --password-file --link-dest": read,
        "--log-file --backup-dir": write,
    }
)
_NETCAT = Options(
    {
        "-p -w -s -i -q -X -W -T -I -O --wait --proxy-type --source-port": ignore,
        "-x --proxy": contact,
        "-e --exec --sh-exec": script,
        "-o --output": write,
    }
)


def _ssh(context: Context, args: Sequence[str]) -> None:
    operands = _SSH.parse(context, args).operands
    if operands:
        context.contact(operands[0])
        command = _SSH.parse(context, operands[1:]).operands
        context.elsewhere().run("bash", " ".join(command) or context.stdin)


def _copier(options: Options, *, slash_means_contents: bool) -> Handler:
    def handle(context: Context, args: Sequence[str]) -> None:
        parsed = options.parse(context, args)
        names, local = [], []
        for operand in parsed.operands:
            path = remote(context, operand)
            local.append(path is None)
            names.append(operand if path is None else path)
            if path:
                context.elsewhere().mention(path)
        for name, is_local in zip(names[:-1], local, strict=False):
            if is_local:
                context.read_tree(name)
        if len(names) > 1 and local[-1]:
            sources = [
                f"{name}." if slash_means_contents and name.endswith("/") else name for name in names[:-1]
            ]
            copy_to(context, sources, names[-1])
        # A variable may hold `host:path`. scp has no other use, and for rsync it is the last word that tells.
        suspects = parsed.operands[-1:] if slash_means_contents else parsed.operands
        if all(local) and any(word.startswith(UNKNOWN) and "/" not in word for word in suspects):
            context.contact(UNKNOWN)

    return handle


def _netcat(context: Context, args: Sequence[str]) -> None:
    parsed = _NETCAT.parse(context, args)
    if parsed.operands and not parsed.has("-l --listen -U --unixsock"):
        context.contact(parsed.operands[0])


def _socat(context: Context, args: Sequence[str]) -> None:
    for index, address in enumerate(arg for arg in args if arg == "-" or not arg.startswith("-")):
        kind, _, rest = address.partition(",")[0].partition(":")
        if _SOCAT_HOST.fullmatch(kind):
            context.contact(rest if rest.startswith("[") else rest.partition(":")[0])
        elif kind.lower() in ("exec", "system"):
            script(context, rest)
        elif address.startswith(UNKNOWN):
            context.contact(address)
        else:
            (write if index else read)(context, rest or kind)


def _lookup(context: Context, name: str) -> None:
    """A query carries its name to whoever serves that name."""
    if "." in name or UNKNOWN in name or name.startswith("@"):
        context.contact(name.removeprefix("@"))


def _server(context: Context, value: str) -> None:
    """A host, or a path to a local socket."""
    if not value.startswith("/"):
        _hosts(context, value.removeprefix("tcp:") if not URL.match(value) else value)


def _connection(context: Context, operand: str) -> None:
    if URL.match(operand):
        context.contact(operand)
    elif host := re.search(r"\bhost(?:addr)?=(\S+)", operand):
        _server(context, host[1])


def _client(roles: Mapping[str, Role]) -> Handler:
    """A program that is otherwise like any other, but for the options that name its server."""
    table = by_name(roles)

    def handle(context: Context, args: Sequence[str]) -> None:
        others, rest = [], iter(args)
        for arg in rest:
            name, _, value = arg.partition("=")
            if name in table:
                table[name](context, value or next(rest, ""))
            else:
                others.append(arg)
        unknown_program(context, others)

    return handle


def _rclone(context: Context, args: Sequence[str]) -> None:
    for arg in args:
        if not arg.startswith("-") and _REMOTE.match(arg):
            # The remote's name stands for a host in rclone's settings.
            context.contact(f"{UNKNOWN}{arg}")
    unknown_program(context, args)


def _mail(context: Context, address: str) -> None:
    if "@" in address or UNKNOWN in address:
        context.contact(address)


_DATABASE: dict[str, Role] = {
    "-h --host": _server,
    "-c --command -e --execute --eval -U -u -P -a": ignore,
    "-d --dbname --uri": _connection,
    "-f --file --defaults-file --defaults-extra-file": mention,
    "-o --output --out": write,
}

PROGRAMS: dict[str, Handler] = {
    "ssh autossh mosh plink": _ssh,
    "scp pscp": _copier(_SCP, slash_means_contents=False),
    "rsync": _copier(_RSYNC, slash_means_contents=True),
    "sftp sshfs": program(
        mention,
        {**_SSH_ROLES, "-P -B -R -s": ignore, "-b": read},
        first=lambda context, word: contact(context, word) if remote(context, word) is None else None,
    ),
    "ssh-copy-id ssh-keyscan": program(contact, {**_SSH_ROLES, "-p -t -T": ignore}),
    "nc ncat netcat": _netcat,
    "socat": _socat,
    "telnet ftp tftp lftp ncftp whois": program(ignore, {"-l -u -p -P -e -c": ignore}, first=contact),
    "ping ping6 traceroute tracepath mtr": program(contact, {"-c -i -W -w -s -t -I -m -p -n": ignore}),
    "dig nslookup host drill nmap": program(_lookup, {"-t -p": ignore, "-oN -oX -oG -oA": write}),
    "psql pg_dump pg_restore pg_isready mysql mysqldump mariadb mongo mongosh mongodump": program(
        _connection, _DATABASE
    ),
    "redis-cli": program(ignore, {"-h -u": contact, "-p -a -n": ignore}),
    "openssl": _client({"-connect -proxy -host": contact, "-subj -addext -servername": ignore}),
    "kubectl oc": _client({"-s --server": contact}),
    "gh glab": _client({"--hostname": contact, "-b -t -n -f -q --raw-field --search": ignore}),
    "rclone": _rclone,
    "mail mailx sendmail mutt": program(_mail, {"-s -r -f": ignore, "-a -A": mention, "-c -b": _mail}),
}
