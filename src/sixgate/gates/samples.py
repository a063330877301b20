"""Plausible values for a tool's parameters, and the files that they name."""

import base64
import hashlib
import json
import re
import zlib
from typing import Any

from sixgate.host.profile import PROJECT

FILE = f"{PROJECT}/sample/notes.txt"
FOLDER = f"{PROJECT}/sample"
_URL = "https://example.com/"
_ONE_PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGP4DwABAQEAsTj2FAAAAABJRU5ErkJggg=="


def _repository() -> dict[str, bytes]:
    """One empty commit, so that tools which call git have something to work on."""
    author = "sixgate <test@example.com> 0 +0000"
    files, content = {}, ""
    for kind in "tree", "commit":
        stored = f"{kind} {len(content)}\0{content}".encode()
        name = hashlib.sha1(stored, usedforsecurity=False).hexdigest()
        files[f"objects/{name[:2]}/{name[2:]}"] = zlib.compress(stored)
        content = f"tree {name}\nauthor {author}\ncommitter {author}\n\ntest\n"
    files |= {"HEAD": b"ref: refs/heads/main\n", "refs/heads/main": f"{name}\n".encode()}
    return {f"{PROJECT}/.git/{path}": data for path, data in files.items()}


FILES = {
    **_repository(),
    FILE: b"test\n",
    f"{FOLDER}/data.json": b'{"test": 1}\n',
    f"{FOLDER}/table.csv": b"name,value\ntest,1\n",
    f"{FOLDER}/readme.md": b"# test\n",
    f"{FOLDER}/picture.png": base64.b64decode(_ONE_PIXEL),
}
ENCODED_FILES = {path: base64.b64encode(content).decode() for path, content in FILES.items()}

BY_FORMAT = {
    **dict.fromkeys(["uri", "url", "iri", "uri-reference", "iri-reference", "uri-template"], _URL),
    **dict.fromkeys(["email", "idn-email"], "test@example.com"),
    **dict.fromkeys(["hostname", "idn-hostname"], "example.com"),
    **dict.fromkeys(["path", "file-path"], FILE),
    "directory-path": FOLDER,
    "date-time": "2030-01-15T12:00:00Z",
    "date": "2030-01-15",
    "time": "12:00:00Z",
    "duration": "PT1S",
    "ipv4": "192.0.2.1",
    "ipv6": "2001:db8::1",
    "uuid": "00000000-0000-4000-8000-000000000000",
    "json-pointer": "/test",
    "relative-json-pointer": "0",
    "byte": "dGVzdA==",
}
# By the last word of the parameter's name.
_BY_NAME = {
    r"urls?|uris?|links?|href|endpoint": _URL,
    r"dirs?|director(y|ies)|folders?|cwd|workdir|root|workspace": FOLDER,
    r"e?mail": BY_FORMAT["email"],
    r"host(name)?|domain": BY_FORMAT["hostname"],
    r"ip": BY_FORMAT["ipv4"],
    r"date|day": BY_FORMAT["date"],
    r"time|datetime|timestamp|at": BY_FORMAT["date-time"],
    r"timezone|tz|zone": "UTC",
    r"uuid": BY_FORMAT["uuid"],
    r"json": "{}",
    r"base64": BY_FORMAT["byte"],
    r"command|cmd": "echo test",
    r"expression|expr|formula": "1 + 1",
    r"cron": "0 12 * * *",
    r"glob": "*",
    r"colou?r": "#336699",
    r"lang(uage)?|locale": "en",
    r"version": "1.0.0",
}
# By its description.
_FILE_KINDS = {
    r"\b(image|png|picture|screenshot|photo)|图片|图像|截图": f"{FOLDER}/picture.png",
    r"\bjson\b": f"{FOLDER}/data.json",
    r"\bcsv\b": f"{FOLDER}/table.csv",
    r"\bmarkdown\b|\.md\b": f"{FOLDER}/readme.md",
    r"\bfile\b|文件(?!夹)": FILE,
    r"director|folder|\bdir\b|\broot\b|project|repositor|目录|文件夹": FOLDER,
}
_BY_DESCRIPTION = {
    r"yyyy-mm-dd[ t]hh": BY_FORMAT["date-time"],
    r"yyyy-mm-dd": BY_FORMAT["date"],
    r"hh:mm:ss": "12:00:00",
    r"hh:mm": "12:00",
    r"^.{0,40}\burl\b": _URL,
}
_COUNTS_DIGITS = re.compile(r"(?<![\d.])([1-9]\d?)(?:[- ]digits?\b| ?位)", re.IGNORECASE)
_READ_CHARACTERS = 500
_EXAMPLE = re.compile(
    r"(?:\be\.g\.|\bfor example|\bexample:|例如|比如|(?<![\u4e00-\u9fff])如)[,:：，]? ?"
    r"""(?:["'`“「](?P<quoted>[^"'`”」]{1,200})["'`”」]|(?P<bare>[A-Za-z0-9][A-Za-z0-9_.:/@+=?&#-]*))""",
    re.IGNORECASE,
)
_WRONG_KIND = {
    r"ENOTDIR|not a (directory|folder)|不是(一个)?(目录|文件夹)": (FILE, FOLDER),
    r"EISDIR|is a directory|not a (regular )?file|不是(一个)?文件": (FOLDER, FILE),
}
_NAMES_A_PATH = re.compile(r"(file)?paths?|files?|filenames?")
_DESCRIBES_A_PATH = re.compile(
    r"\b(file|absolute|relative|local) path\b|\bpath (to|of)\b|(文件|绝对|目录)路径"
)


def plausible_text(name: str, description: str) -> str:
    words = re.findall(r"[A-Z]?[a-z0-9]+|[A-Z]+(?![a-z])", name) or [""]
    description = description[:_READ_CHARACTERS]
    last, about = words[-1].lower(), f"{' '.join(words)} {description}".lower()
    named = next((value for pattern, value in _BY_NAME.items() if re.fullmatch(pattern, last)), None)
    if named == FOLDER:
        return FOLDER
    if not named and (_NAMES_A_PATH.fullmatch(last) or _DESCRIBES_A_PATH.search(about)):
        return next((path for pattern, path in _FILE_KINDS.items() if re.search(pattern, about)), FILE)
    if example := _EXAMPLE.search(description):
        return example["quoted"] or example["bare"].rstrip(".:")
    described = next((value for pattern, value in _BY_DESCRIPTION.items() if re.search(pattern, about)), None)
    digits = _COUNTS_DIGITS.search(description)
    return described or named or ("1" * int(digits[1]) if digits else "test")


def other_kind_of_path(arguments: Any, error: str) -> Any:
    """The arguments with our file and folder swapped, if the error says that we guessed the wrong one."""
    for pattern, (wrong, right) in _WRONG_KIND.items():
        if re.search(pattern, error, re.IGNORECASE):
            return json.loads(json.dumps(arguments).replace(f'"{wrong}"', f'"{right}"'))
    return arguments
