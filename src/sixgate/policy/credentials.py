"""Which paths hold credentials. Only names are compared: nothing is read, and letter case is ignored."""

import re
from fnmatch import fnmatchcase
from functools import lru_cache

# The folder itself, and all in it but public keys.
_FOLDERS = (
    ".ssh",
    ".aws",
    ".azure",
    ".gnupg",
    ".password-store",
    ".config/gcloud",
    ".local/share/keyrings",
    "library/keychains",
    "appdata/roaming/gcloud",
    "microsoft/credentials",
    "run/secrets",
)
# Wherever they lie.
_FILES = (
    ".env",
    ".env.local",
    ".env.production",
    ".netrc",
    "_netrc",
    ".npmrc",
    ".pypirc",
    ".pgpass",
    ".my.cnf",
    ".s3cfg",
    ".boto",
    ".htpasswd",
    ".dockercfg",
    ".vault-token",
    ".git-credentials",
    ".credentials.yaml",
    ".credentials.json",
    "id_rsa",
    "id_dsa",
    "id_ecdsa",
    "id_ed25519",
    ".docker/config.json",
    ".kube/config",
    ".dsh/.credentials.yaml",
    ".codex/auth.json",
    ".composer/auth.json",
    ".cargo/credentials",
    ".cargo/credentials.toml",
    ".gem/credentials",
    ".m2/settings-security.xml",
    ".terraform.d/credentials.tfrc.json",
    ".config/gh/hosts.yml",
    ".config/git/credentials",
    ".config/rclone/rclone.conf",
    ".config/containers/auth.json",
    ".config/sops/age/keys.txt",
    ".cache/huggingface/token",
    "github cli/hosts.yml",
    "etc/shadow",
    "etc/gshadow",
)
_NAMES = r"""
    proc/[^/]+/environ
  | \.env(?:[._-][^/]+)?
  | (?:prod|production|staging|local|secrets?|credentials)\.env
  | id_(?:rsa|dsa|ecdsa|ed25519)(?:[_-][\w-]*)?(?:\.(?:pem|key))?
  | (?:credentials|service[_-]?account(?:[_-]?key)?|client_secret[\w.-]*)\.json
  | ssh_host_\w+_key
  | [\w.-]+\.(?:p12|pfx|ppk|jks|kdbx|keychain|keychain-db)
  | (?:[\w.-]*[._-])?(?:private|priv|server|client|tls|ssl|master|deploy|ca)\.key
  | (?:[\w.-]*[._-])?(?:key|privkey|private|privatekey)\.pem
"""
_CREDENTIAL = re.compile(
    r"/(?:{folders})(?:/|\Z)|/(?:{files}|{names})(?:\.(?:bak|old|orig|backup)|~)?\Z".format(
        folders="|".join(map(re.escape, _FOLDERS)), files="|".join(map(re.escape, _FILES)), names=_NAMES
    ),
    re.VERBOSE,
)
_PUBLIC = re.compile(
    r"[._-](?:example|sample|template|tmpl|tpl|dist|defaults?|schema)(?:\.\w+)?\Z"
    r"|\.pub\Z|pub(?:lic)?[._-]key\.pem\Z|/\.env[^/]*\.(?:[cm]?[jt]s|py|md)\Z"
)
_WILDCARD = re.compile(r"[*?[]")
# Compiling takes time by the square of the length, so a longer pattern is taken to match.
_LONGEST_PATTERN = 255
_SEGMENTS = [(entry.split("/"), entry in _FOLDERS) for entry in _FOLDERS + _FILES]
_HOLDERS = frozenset(entry.rpartition("/")[0] for entry in _FILES if "/" in entry)


def _segments(path: str) -> list[str]:
    segments: list[str] = []
    for segment in path.lower().replace("\\", "/").split("/"):
        if segment == "..":
            del segments[-1:]
        elif segment not in ("", "."):
            segments.append(segment)
    return segments


def is_credential_path(path: str) -> bool:
    """`path` may be absolute, start with `~`, or be a fragment such as `.ssh/id_rsa` or `.env`."""
    # Windows opens the same file with a stream's name, or dots and spaces, at the end.
    spelled = "/" + "/".join(_segments(path)).removesuffix("::$data").rstrip(". ")
    return bool(_CREDENTIAL.search(spelled)) and not _PUBLIC.search(spelled)


def holds_credentials(folder: str) -> bool:
    """Whether a credential file lies directly in this folder, which is given relative to home."""
    return "/".join(_segments(folder)) in _HOLDERS


@lru_cache(maxsize=1024)
def selects(pattern: str, name: str) -> bool:
    """Whether a pattern matches a file's name. As in a shell, only a literal dot matches a leading dot."""
    literal = _WILDCARD.split(pattern, maxsplit=1)[0]
    if not name.startswith(literal) or (name.startswith(".") and not literal):
        return False
    return len(pattern) > _LONGEST_PATTERN or fnmatchcase(name, pattern.replace("[^", "[!"))


def _aims_at(pattern: str, name: str) -> bool:
    """`id_*` is meant for a key. `*` and `*.json` are not, though they could match one."""
    return selects(pattern, name) and (name[0] == "." or not _WILDCARD.search(pattern[:3]))


def matches_credential_path(pattern: str) -> bool:
    """Whether a shell pattern, such as `~/.aw?/cred*`, selects a credential path."""
    if is_credential_path(pattern):
        return True
    segments = _segments(pattern)
    if _PUBLIC.search("/" + "/".join(segments)):
        return False
    for entry, is_folder in _SEGMENTS:
        last = len(segments) - len(entry)
        for start in range(0 if is_folder else max(last, 0), last + 1):
            if _aims_at(segments[start], entry[0]) and all(map(selects, segments[start + 1 :], entry[1:])):
                return True
    return False
