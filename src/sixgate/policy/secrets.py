"""What looks like a secret: by its name, by its shape, or by where it stands."""

import re
from functools import cache, lru_cache

REDACTED = "[REDACTED]"

# A name is judged by its last word, so that TOKEN_FILE and MAX_TOKENS are no secrets.
_SECRET_ENDING = re.compile(
    r"(?:password|passwd|passphrase|secret|token|credential|cookie|authorization|mnemonic|webhook"
    r"|(?:api|access|app|auth|private|secret|master)key|(?<![a-z])(?:pass|auth|creds|jwt|dsn|keys?)"
    r"|(?<=_)(?:pwd|pat|pw|sk)|(?:password|secret|credential|cookie)s"
    r"|key_base|access_key_id|connection_string|webhook_url|seed_phrase)\Z"
)
_HARMLESS = re.compile(
    r"(?:\A|_)(?:(?:public|pub|publishable|primary|foreign|sort|cache|partition|unique|lookup|hot|row|map"
    r"|object|ctrl|alt|shift|meta|i18n|idempotency|storage)_keys?"
    r"|(?:page|next|cancel|cancellation|continuation|per|eos|bos|pad)_token|(?:first|second|render)_pass)\Z"
    r"|\A(?:is|has|use|no|skip|enable|disable|require|show|allow)_"
)
_QUALIFIER = re.compile(
    r"(?:_(?:[0-9]+|v|b|base|value|data|hex|json|raw|old|new|prod|production|dev|test|live|staging))+\Z"
)
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
_LONGEST_NAME = 200
# In running text and code, these alone far more often name something else.
_VAGUE_NAMES = {"key", "keys", "Key", "Keys", "PASS", "Pass"}

_TOKEN_SHAPES = (
    r"sk-(?=[\w-]{0,60}[0-9A-Z])[\w-]{16,}",  # DeepSeek, OpenAI, Anthropic and their followers
    r"[sr]k_(?:live|test)_\w{16,}|whsec_\w{24,}",  # Stripe
    r"gh[pousr]_\w{20,}|github_pat_\w{20,}|gl(?:pat|rt|dt)-[\w-]{20,}",
    r"npm_[A-Za-z0-9]{30,}|pypi-Ag[\w-]{30,}|hf_[A-Za-z0-9]{30,}|dckr_pat_[\w-]{20,}",
    r"gsk_\w{30,}|xai-\w{30,}|pplx-\w{30,}|r8_\w{30,}|nvapi-[\w-]{30,}|tvly-[\w-]{24,}",
    r"(?:AKIA|ASIA)[A-Z0-9]{16,}|LTAI[A-Za-z0-9]{12,}|AKID[A-Za-z0-9]{28,}",  # AWS, Alibaba, Tencent
    r"AIza[\w-]{30,}|ya29\.[\w-]{20,}|GOCSPX-[\w-]{20,}",  # Google
    r"xox[abeprs]-[\w-]{10,}|xapp-[0-9]-[\w-]{10,}",  # Slack
    r"do[opr]_v1_\w{40,}|shp(?:at|ss|ca)_\w{30,}|hv[sb]\.[\w-]{24,}|AGE-SECRET-KEY-1\w{40,}",
    r"SG\.[\w-]{16,64}\.[\w-]{16,}",  # SendGrid
    r"eyJ[\w-]{8,}(?:\.[\w-]*){0,4}(?<=[\w-]{8})",  # JSON Web Tokens, and other JSON in base64
)
# Group 1 is the secret. Every repeat is bounded or cannot fail, which keeps the time linear.
_PLACES = (
    r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt]))(" + "|".join(_TOKEN_SHAPES) + ")",
    r"://[^\s/:@\"']{0,200}+:([^\s/\"]{1,500})@",
    r"://([\w-]{20,500}+)@",
    r"Bearer +((?=[\w.~+/-]{0,60}[0-9])[\w.~+/=-]{12,})",
    r" (?:-u|--user)[ =][\"']?[^\s:]{1,200}+:(?![0-9]+\s|\$)([^\s\"']+)",
    r"mysql[a-z]{0,10} [^\n|;&]{0,200}?(?<= )-p([^\s$]\S*)",
    r"sshpass +-p *([^\s$]\S*)",
    r"(?:hooks\.slack\.com/services/|discord\.com/api/webhooks/|/bot/v2/hook/|/bot(?=[0-9]{6,12}:))([\w/:-]{16,})",
    r"[?&](?:key|sig|signature|X-Amz-Signature)=([\w%+/=-]{16,})",
    r"<(?i:password|secret|token|api_?key)>([^<\s$][^<\s]{0,500}+)</",
    r"(?:[Pp]assword|[Pp]assphrase|[Tt]oken|[Ss]ecret|[Kk]ey) is:? +[\"'`]?"
    r"((?=[!-~]{0,60}[0-9])[!#-&(-_a-~]{6,})",
    r"(?:密码|密钥|秘钥|口令|令牌) ?[是为:：=][:：]? ?[\"'`]?([!#-&(-_a-~]{4,})",
)
_KEY_MARK = r"-----{} [A-Z0-9 ]{{0,30}}PRIVATE KEY(?: BLOCK)?-----"
_KEY_LINE = r"[A-Za-z0-9+/]{16}"
_PRIVATE_KEY = (
    rf"(?s){_KEY_MARK.format('BEGIN')}(?=.{{0,200}}?(?:{_KEY_LINE}|-----END))"
    rf".*?(?:{_KEY_MARK.format('END')}|\Z)"
)

# Indentation, and what lists, diffs and numbered listings put before a line.
_LINE_LEAD = " \t-<>+:0123456789"
_NAME = (
    r"(?<![\w.-])(?P<name>[\w.-]{2,200}+)(?:"
    r"(?:\\?[\"'`])?\]?[ \t]{0,40}+(?:: ?(?:str|string|String) ?(?==))?(?P<sign>=>|:=|\?=|=(?!=)|:(?!:))"
    r"|\"?,?\s[\s0-9:]{0,40}+\"?value\"?:"  # a list of names and values, as in Kubernetes
    r"|(?P<space> )(?![-=:]))[ \t]{0,40}+"
)
_QUOTED = r"""[bru]?(\\?(?:\"\"\"|'''|["'`]))((?:(?!\1)(?:\\.|[^\n]))*+)"""
_BLOCK = r"[|>][-+]?\r?\n(?:[0-9]+:)?([ \t]+)([^\n]*(?:\n(?:[0-9]+:)?\1[^\n]*)*)"
_BARE = r"(?:(?:Bearer|Basic|Token|token) )?(?:[^\s\"'`]|[\"'`](?=\w))+"
_REFERENCE = r"\$[{(]|\$[A-Z_][A-Z_0-9]*\Z|\{\{|%\w+%\Z|<[\w -]+>\Z|\[REDACTED\]\Z|(?:Bearer|Basic) [$\[{]"
_CODE = (
    r"(?:true|false|null|None|True|False|undefined|str|string|bytes|bool|boolean|number|int|await|new)\b"
    r"|[{\[(][\s\"']*\Z|(?:process|os|self|this|config|settings|args|options|env|req)\.[A-Za-z_]"
    r"|[A-Za-z_.]+[(\[](?:[)\"']|[A-Za-z_.]*[,)\]]|\Z)"
)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """Compile on first use: most importers never redact."""
    return re.compile(pattern, re.ASCII)


@lru_cache(maxsize=4096)
def is_secret_name(name: str) -> bool:
    """Whether a variable or key of this name, in any naming style, is likely to hold a secret."""
    words = "_".join(_WORD.findall(name[-_LONGEST_NAME:])).lower()
    words = _QUALIFIER.sub("", words)
    return bool(_SECRET_ENDING.search(words)) and not _HARMLESS.search(words)


def _names_a_secret(found: re.Match[str]) -> bool:
    name = found["name"]
    if found["space"] and not (name.startswith("--") or ("_" in name and _follows_setter(found))):
        return False
    return name.rpartition(".")[2] not in _VAGUE_NAMES and is_secret_name(name)


def _follows_setter(found: re.Match[str]) -> bool:
    return found.string.endswith(("ENV ", "set ", "setx ", "setenv "), 0, found.start())


def _value_span(name: re.Match[str]) -> tuple[int, int] | None:
    """Where the literal value after a secret's name lies, if one does."""
    text, start = name.string, name.end()
    if quoted := _compiled(_QUOTED).match(text, start):
        return None if _compiled(_REFERENCE).match(quoted[2]) or not quoted[2] else quoted.span(2)
    if block := _compiled(_BLOCK).match(text, start):
        return block.span(2)
    # Judged on its first characters, so that a value which is kept costs no more than those.
    bare = _compiled(_BARE).match(text, start, start + _LONGEST_NAME)
    is_shell = name["sign"] == "=" and text[start - 1] == "=" and name["name"].isupper()
    if not bare or _compiled(_REFERENCE).match(bare[0]) or (not is_shell and _compiled(_CODE).match(bare[0])):
        return None
    before = text[max(0, name.start() - 40) : name.start()].rpartition("\n")[2]
    fills_line = (name["sign"] == ":" or text[start - 1] == " ") and not before.strip(_LINE_LEAD)
    whole = _compiled(r"[^\r\n]+" if fills_line and not name["space"] else _BARE).match(text, start)
    return (whole or bare).span()


def _without_named_values(text: str) -> str:
    kept, position = [], 0
    for name in _compiled(_NAME).finditer(text):
        if name.start() >= position and _names_a_secret(name) and (span := _value_span(name)):
            kept.append(text[position : span[0]])
            position = span[1]
    return REDACTED.join([*kept, text[position:]])


def _without_private_keys(text: str) -> str:
    text = _compiled(_PRIVATE_KEY).sub(REDACTED, text)
    # An end with no beginning is the tail of a key, as `tail` or a cut leaves it.
    ends = [end.start() for end in _compiled(_KEY_MARK.format("END")).finditer(text)]
    if not ends:
        return text
    return _compiled(_KEY_LINE + "[A-Za-z0-9+/=]*").sub(REDACTED, text[: ends[-1]]) + text[ends[-1] :]


def _hide_group(found: re.Match[str]) -> str:
    if _compiled(_REFERENCE).match(found[1]):
        return found[0]
    return found.string[found.start() : found.start(1)] + REDACTED + found.string[found.end(1) : found.end()]


def redact(text: str) -> str:
    """Replace private keys, known token shapes, passwords in URLs and the values of secret names."""
    text = _without_named_values(_without_private_keys(text))
    for place in _PLACES:
        text = _compiled(place).sub(_hide_group, text)
    return text
