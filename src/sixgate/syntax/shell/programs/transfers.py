"""Programs that move data over HTTP."""

import posixpath
import re
from collections.abc import Sequence
from itertools import pairwise
from urllib.parse import unquote

from sixgate.syntax.shell.effects import UNKNOWN, URL, Context
from sixgate.syntax.shell.programs.options import (
    Handler,
    Options,
    contact,
    ignore,
    mention,
    program,
    read,
    write,
)

_FILE_URL = re.compile(r"file:(?://(?:localhost)?)?(?:/(?=[a-z]:))?", re.IGNORECASE)


def fetch(context: Context, url: str) -> None:
    """A `file:` URL is read, and anything else is contacted."""
    if scheme := _FILE_URL.match(url):
        context.read(unquote(re.split(r"[?#]", url[scheme.end() :])[0]))
    elif url:
        context.contact(url)


def _unseen(context: Context, file: str) -> None:
    """The addresses are in a file."""
    context.read(file)
    for url in context.stdin.split() if file == "-" else [UNKNOWN]:
        context.contact(url if URL.match(url) else UNKNOWN)


def _data(context: Context, value: str) -> None:
    if value.startswith("@"):
        context.read(value[1:])


def _field(context: Context, value: str) -> None:
    if file := re.match(r"""[^=@]*(?:=[@<]|:?=?@)"?([^;"]+)""", value):
        context.read(file[1])


def _detour(context: Context, value: str) -> None:
    """`HOST:PORT:ADDRESS[:PORT]`: the address is where the data goes."""
    for address in re.findall(r"(?:\A|,)(\[[^]]*\]|[^:,]+)", value.split(":", 2)[-1]):
        context.contact(address)


def _wgetrc(context: Context, setting: str) -> None:
    name, _, value = setting.partition("=")
    if re.fullmatch(r"(?:https?|ftp)_?proxy", name.strip().lower()):
        context.contact(value.strip())


_CURL = Options(
    {
        "-X --request -A --user-agent -e --referer -u --user -U --proxy-user": ignore,
        "-m --max-time -r --range": ignore,
        "-C --continue-at -Y -y -z --time-cond -Q --quote -P -t --data-raw --form-string --url": ignore,
        "--connect-timeout --retry --retry-delay --retry-max-time --max-redirs --max-filesize": ignore,
        "--limit-rate --proto --proto-redir --proto-default --noproxy --interface --oauth2-bearer": ignore,
        "--aws-sigv4 --ciphers --tls-max --cert-type --key-type --pass --request-target --rate": ignore,
        "--speed-limit --speed-time --keepalive-time --expect100-timeout --local-port --parallel-max": ignore,
        "--mail-from --mail-rcpt --create-file-mode --pinnedpubkey --output-dir -o --output": ignore,
        "-d --data --data-binary --data-ascii --json -H --header --proxy-header -w --write-out": _data,
        "-F --form --data-urlencode --url-query --variable": _field,
        "-T --upload-file --netrc-file --cacert --capath --key --pubkey --etag-compare": read,
        "-b --cookie -E --cert --unix-socket --abstract-unix-socket": mention,
        "-c --cookie-jar -D --dump-header --trace --trace-ascii --stderr --etag-save --libcurl": write,
        "-x --proxy --preproxy --proxy1.0 --doh-url --dns-servers": contact,
        "--socks4 --socks4a --socks5 --socks5-hostname": contact,
        "--resolve --connect-to": _detour,
        "-K --config": _unseen,
    }
)
_WGET = Options(
    {
        "-t --tries -T --timeout -w --wait --waitretry -U --user-agent --header --referer --method": ignore,
        "--post-data --body-data --user --password --http-user --http-password --limit-rate -Q": ignore,
        "-A --accept -R --reject -l --level -D --domains -I -X --progress --cut-dirs": ignore,
        "--read-timeout --connect-timeout -P --directory-prefix -d --dir -x -s -n": ignore,
        "--post-file --body-file --load-cookies --certificate --private-key --ca-certificate": read,
        "-O --output-document -o --output-file -a --append-output --save-cookies": write,
        "-e --execute": _wgetrc,
        "-i --input-file": _unseen,
    }
)
_HTTPIE = Options(
    {
        "-a --auth -A --auth-type -p --print --timeout --verify --style --pretty --raw --session": ignore,
        "-o --output": write,
        "--cert --cert-key": read,
        "--proxy": lambda context, value: context.contact(value.partition(":")[2]),
    }
)


def _values(args: Sequence[str], option: str) -> list[str]:
    """Every value of an option that may be repeated."""
    pairs = pairwise([*args, ""])
    return [arg.partition("=")[2] or after for arg, after in pairs if arg.partition("=")[0] == option]


def _save_by_name(context: Context, urls: Sequence[str]) -> None:
    for url in urls:
        if (name := posixpath.basename(re.split(r"[?#]", url)[0])) not in ("", UNKNOWN):
            context.write(f"./{name}")


def _curl(context: Context, args: Sequence[str]) -> None:
    parsed = _CURL.parse(context, args)
    urls = parsed.operands + _values(args, "--url")
    if not parsed.has("--unix-socket --abstract-unix-socket -h --help"):
        for url in urls:
            fetch(context, url)
    folder = context.within(parsed.value("--output-dir") or ".")
    for file in {parsed.value("-o") or "", *_values(args, "-o"), *_values(args, "--output")}:
        folder.write(file)
    if parsed.has("-O --remote-name --remote-name-all"):
        _save_by_name(folder, urls)
    if parsed.has("-n --netrc --netrc-optional"):
        context.read("~/.netrc")


def _wget(context: Context, args: Sequence[str]) -> None:
    parsed = _WGET.parse(context, [arg for arg in args if arg not in ("-d", "-x")])
    for url in parsed.operands:
        fetch(context, url)
    if not parsed.has("-O --output-document --spider"):
        _save_by_name(context.within(parsed.value("-P --directory-prefix --dir") or "."), parsed.operands)


def _page(context: Context, address: str) -> None:
    (mention if re.fullmatch(r"[./~].*|[^:]*\.html?", address) else fetch)(context, address)


def _httpie(context: Context, args: Sequence[str]) -> None:
    operands = _HTTPIE.parse(context, args).operands
    if len(operands) > 1 and re.fullmatch(r"get|post|put|patch|delete|head|options", operands[0].lower()):
        del operands[0]
    for url in operands[:1]:
        context.contact(f"localhost{url}" if url.startswith((":", "/")) and url[:3] != "://" else url)
    for item in operands[1:]:
        _field(context, item)


PROGRAMS: dict[str, Handler] = {
    "curl curlie": _curl,
    "wget wget2 aria2c axel": _wget,
    "http https xh xhs": _httpie,
    "lynx w3m links elinks": program(_page),
}
