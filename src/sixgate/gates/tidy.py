"""The host's words, without passwords or the boot token, and without what differs from run to run."""

import re

from sixgate.host.profile import MODULES
from sixgate.plugin.spec import public
from sixgate.text import inert, one_line

_REASON_CHARACTERS = 700
_NOISE = {
    r"(https?://127\.0\.0\.1):\d+(/?\?token=[\w-]*)?": r"\1:PORT",
    r"(?m)^(Progress: |Downloading |Done in |\++$).*\n": "",
    r"(?m)^(Packages are copied|  (Content-addressable|Virtual) store).*\n": "",
    r"(?m)^(dsh: plugin command failed|Full diagnostics).*\n?": "",
    r"(?m)^ +at .*(node:|/snapshot/|/opt/|pkg-sea-).*\n?": "",
    r"\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b": "UUID",
    r"(file:)?(\.\./)*/?in/[0-9a-f]{16}\.tgz": "package.tgz",
    r"\(node:\d+\)": "(node)",
    rf"(file://)?{re.escape(MODULES)}/": "",
    rf"imported from {re.escape(MODULES.removesuffix('node_modules'))}": "imported from the profile",
}


def tidy_log(text: str) -> str:
    text = public(inert(re.sub(r"\r\n?", "\n", text)))
    for pattern, replacement in _NOISE.items():
        text = re.sub(pattern, replacement, text)
    return text.strip()


def tidy_reason(text: str) -> str:
    return one_line(tidy_log(text[: _REASON_CHARACTERS * 10]), _REASON_CHARACTERS)
