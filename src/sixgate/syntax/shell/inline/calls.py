"""What a call in inline code does with the strings that it is given, going by the call's name."""

import re
from collections.abc import Iterator
from typing import TypeAlias

from sixgate.syntax.shell.effects import UNKNOWN, URL, Context, Language, check_depth
from sixgate.syntax.shell.programs.output import decode_base64

Items: TypeAlias = "list[tuple[str, Value]]"
Value: TypeAlias = "str | Items"

# Matched against the end of a dotted name, in this order.
_KINDS = {
    "home": r"homedir|Path\.home|Dir\.home",
    "variable": r"getenv|environ\.get|env\.get|ENV\.fetch",
    "path": r"join|joinpath|resolve|Path|PurePath",
    "same": r"expanduser|expandvars|expand_path|abspath|realpath|normalize|str|String|URL|URI|URI\.parse"
    r"|toString|strip|trim|encode|decode|Buffer\.from",
    "base64": r"atob|b64decode",
    "format": r"format",
    "code": r"(?<!\.)eval|Function",
    "shell": r"system|popen|Popen|check_output|check_call|getoutput|shell_exec|passthru|execa|spawn|spawnSync"
    r"|execSync|execFile|execFileSync|(?:(?<!\.)|(?:subprocess|sp|(?:node:)?child_process|cp)\.)(?:run|call|exec)",
    "open": r"open|openSync|fopen",
    "write": r"(?:write|append)(?:Text)?File(?:Sync)?|createWriteStream|(?:mkdir|rm|unlink|chmod)(?:Sync)?"
    r"|makedirs|rmtree|os\.remove|file_put_contents|(?:File|IO|Bun)\.write|tools\.(?:write|edit)",
    "write_self": r"write_text|write_bytes|touch",
    "copy": r"(?:copyFile|cp|rename|symlink)(?:Sync)?|shutil\.(?:copy\w*|move)|os\.replace",
    "request": r"fetch|web_fetch|urlopen|urlretrieve|Request|WebSocket|EventSource|sendBeacon|axios|got|ky"
    r"|(?:requests|httpx|axios|got|ky|(?:node:)?https?|HTTP)\.(?:get|post|put|patch|delete|head|request|stream)",
    "connect": r"(?<!sqlite3\.)(?<!duckdb\.)connect|connect_ex|createConnection|create_connection|sendto"
    r"|open_connection|HTTPS?Connection|SMTP|SMTP_SSL|FTP|Telnet|gethostbyname|getaddrinfo|dns\.\w+"
    r"|TCPSocket\.new|HTTP\.(?:new|start)|fsockopen",
    "text": r"print|pprint|puts|log|info|warn|debug|error|\w*Error|Exception|write|writelines|dumps?"
    r"|includes|indexOf|(?:starts|ends)[wW]ith|replace|replaceAll|r?split|test|match|search|sub|findall"
    r"|stringify|compile|RegExp|urlparse|urlsplit|quote|encodeURI\w*|phase|agent|todo_write|web_search|assert\w*",
}
_KIND = re.compile(rf"(?:\A|\.)(?:{'|'.join(f'(?P<{kind}>{names})' for kind, names in _KINDS.items())})\Z")
_ENVIRONMENT = re.compile(r"(?:\A|\.)(?:env|environ|\$?ENV|\$_SERVER)\.(\w+)\Z")
_TEXT_KEYS = re.compile(
    r"content|body|data|json|headers|text|description|prompt|title|message|\w+_string|pattern"
)
_HOST_KEYS = frozenset({"host", "hostname", "PeerAddr"})
_HOST = re.compile(r"[\w-]+(?:\.[\w-]+)+(?<!\.db)(?<!\.sock)(?<!\.sqlite)(?::\d+)?")
_WRITE_MODE = re.compile(r"[wax][bt+]*|r[bt]?\+b?|>>?")


def text_of(value: Value) -> str:
    """A string, or the string that a list starts with."""
    if isinstance(value, list):
        value = value[0][1] if value else UNKNOWN
    return value if isinstance(value, str) else UNKNOWN


class Calls:
    def __init__(self, context: Context, language: Language) -> None:
        self.context, self.language = context, language
        self.variables: dict[str, Value] = {}
        self.urls: list[str] = []
        self.aimless = False
        """A request was seen whose address is not known."""

    def finish(self) -> None:
        if self.aimless:
            for url in self.urls or [UNKNOWN]:
                self.context.contact(url)

    def variable(self, name: str) -> Value:
        return self.variables.get(name, UNKNOWN)

    def member(self, name: str, receiver: Value) -> Value:
        if variable := _ENVIRONMENT.search(name):
            return self._environment(variable[1])
        if name == "Dir.home":
            return self.context.home
        if isinstance(receiver, list):
            self.context.spend(len(receiver) // 16)
            return dict(receiver).get(name.rpartition(".")[2], UNKNOWN)
        return UNKNOWN

    def _environment(self, name: str) -> str:
        return (self.context.lookup(name) or (UNKNOWN,))[0]

    def _strings(self, items: Items, depth: int = 0) -> Iterator[tuple[str, str]]:
        """Every string in `items` with its key, but for content and prose."""
        check_depth(depth)
        for key, value in items:
            self.context.spend()
            if key and _TEXT_KEYS.fullmatch(key):
                continue
            if isinstance(value, list):
                yield from self._strings(value, depth + 1)
            else:
                yield key, value

    def note(self, items: Items, *, used: bool = False) -> None:
        """Strings put to a use that is not known. A URL is a contact only if it is `used` by some call."""
        for key, text in self._strings(items):
            if key == "command":
                self.context.run("bash", text)
            elif used and (URL.match(text) or (key in _HOST_KEYS and text != UNKNOWN)):
                self.context.contact(text)
            elif URL.match(text):
                self.urls.append(text)
            elif text != UNKNOWN:
                self.context.mention(text.removeprefix("file://"))

    def call(self, name: str, receiver: Value, items: Items) -> Value:
        found = _KIND.search(name)
        kind = found.lastgroup if found else None
        texts = [text_of(value) for _, value in items]
        own = [receiver] if isinstance(receiver, str) and receiver != UNKNOWN else []
        self.context.spend(sum(map(len, own + texts)) // 256)
        match kind:
            case "home":
                return self.context.home
            case "variable":
                return self._environment(text_of(items))
            case "path":
                return self._join(name, receiver, items, own + texts)
            case "same" if "base64" in texts:
                return decode_base64(texts[0])
            case "same":
                return (own + texts + [UNKNOWN])[0].replace("$HOME", self.context.home)
            case "base64":
                return decode_base64(text_of(items))
            case "format":
                rest = iter(texts)
                return re.sub(r"\{\w*\}", lambda _: next(rest, UNKNOWN), text_of(receiver))
            case "code":
                self.context.run(self.language, text_of(items))
            case "shell":
                self._shell(name, items)
            case "request":
                self._request(items)
            case "connect":
                self._connect(items)
            case "text":
                pass
            case _:
                self._file_or_other(kind, own, texts, [("", receiver), *items])
        return UNKNOWN

    def _join(self, name: str, receiver: Value, items: Items, parts: list[str]) -> str:
        if name.endswith(".join") and isinstance(receiver, list):
            return text_of(items).join(text_of(value) for _, value in receiver)
        if name.endswith(".join") and len(items) == 1 and isinstance(pieces := items[0][1], list):
            return text_of(receiver).join(text_of(value) for _, value in pieces)
        return "/".join(parts)

    def _shell(self, name: str, items: Items) -> None:
        values = [value for key, value in items if key in ("", "args")]
        lists = [value for value in values if isinstance(value, list) and not (value and value[0][0])]
        if lists:
            program = [values[0]] if isinstance(values[0], str) else []
            self.context.run("argv", *program, *(text_of(value) for _, value in lists[0]))
        elif name == "exec" and self.language == "python":
            self.context.run("python", text_of(items))
        elif self.language == "code" and len(values) > 1:
            self.context.run("argv", *map(text_of, values))
        else:
            self.context.run("bash", text_of(values[0]) if values else UNKNOWN)

    def _request(self, items: Items) -> None:
        self.note(items, used=True)
        aims = [text for key, text in self._strings(items) if URL.match(text) or key in _HOST_KEYS]
        if aims and UNKNOWN not in aims:
            return
        first = text_of(items)
        if _HOST.match(first):
            self.context.contact(first)
        elif first.startswith(UNKNOWN) or aims:
            self.aimless = True

    def _connect(self, items: Items) -> None:
        self.note(items, used=True)
        for key, text in self._strings(items):
            if not key and _HOST.fullmatch(text):
                self.context.contact(text)

    def _file_or_other(self, kind: str | None, own: list[str], texts: list[str], items: Items) -> None:
        paths = own + texts
        if kind == "write_self" or (kind == "write" and not texts):
            targets = own
        elif kind == "write":
            targets = [text for _, text in self._strings(items[1:2])][:1]
        else:
            self.note(items, used=True)
            targets = paths[1:2] if kind == "copy" else []
            if kind == "open":
                known = [path for path in paths if path != UNKNOWN]
                writes = any(_WRITE_MODE.fullmatch(path) or path.startswith(">") for path in known)
                targets = [path.lstrip("> ") for path in known if writes and not _WRITE_MODE.fullmatch(path)][
                    :1
                ]
        for target in targets:
            self.context.write(target)
