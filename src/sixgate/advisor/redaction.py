"""Keep one session's secrets from the reviewer and the disk."""

import re
from collections.abc import Iterable, Mapping

from sixgate.advisor.host import Text
from sixgate.policy.credentials import is_credential_path, matches_credential_path
from sixgate.policy.secrets import REDACTED, is_secret_name, redact
from sixgate.text import inert

WITHHELD = "[REDACTED: the content of a credential file]"
GAP = " […] "
_SHORTEST_SECRET = 8
_MOST_REMEMBERED = 512
# Dropped on both sides of the host's cut, where half a secret would pass for ordinary text.
_MARGIN = 512

_WORD = re.compile(rf"(?:(?![\"'`=:,;@<>()\\])[!-~]){{{_SHORTEST_SECRET},}}")
_VALUE = re.compile(rf"(?m)(?:^|(?<=[=:\s\"'])){_WORD.pattern}(?=[\"',=]{{0,3}}[ \t]*$)")
_LONG_ASSIGNED = re.compile(rf"=[\"']?(?=[!-~]{{12}})({_WORD.pattern})")
_PATH = re.compile(r"(?:[^\s\"'`=:,;|&<>(){}@\\]|\\(?![nt\"]))+")
_PATH_ARGUMENT = re.compile(r'"\w{0,20}[pP]ath"\s*:\s*"([^"]{1,1000})"')
# A search's hits: `PATH:text` from grep, or PATH above lines of `Line N: text` from DSH's tool.
_HITS = re.compile(r"(?m)^(?P<path>(?:[A-Za-z]:)?[^\s:]{1,300}+)(?P<hits>:[^\n]+|(?:\nLine [0-9]+:[^\n]*)+)")


def mentions_credentials(arguments: str) -> bool:
    """Whether any word of a call's arguments is a credential path, whichever tool or language it is for."""
    paths = {word for word in _PATH.findall(arguments) if len(word) < 300 and not word.isalnum()}
    return any(matches_credential_path(p) if "*" in p or "?" in p else is_credential_path(p) for p in paths)


def credential_file_of(arguments: str) -> str | None:
    """The credential file that a call reads, writes or edits, by its JSON arguments."""
    return next(filter(is_credential_path, _PATH_ARGUMENT.findall(arguments)), None)


def _has_digit_and_letter(word: str) -> bool:
    return any(map(str.isdigit, word)) and any(map(str.isalpha, word))


class Redactor:
    """Remembers the secrets that it has met, so that they are also hidden where nothing marks them."""

    def __init__(self, environment: Mapping[str, str]) -> None:
        values = (value.strip() for name, value in environment.items() if is_secret_name(name))
        self._given = [value for value in values if len(value) >= _SHORTEST_SECRET]
        self._met: dict[str, None] = {}

    def hide_known(self, text: str) -> str:
        present = [secret for secret in (*self._given, *self._met) if secret in text]
        for secret in sorted(present, key=len, reverse=True):
            text = text.replace(secret, REDACTED)
        return text

    def clean(self, text: str) -> str:
        text = inert(text)
        redacted = redact(_HITS.sub(self._without_credential_hits, text))
        if redacted != text:
            self._remember(filter(_has_digit_and_letter, _lost_words(text, redacted)))
        return self.hide_known(redacted)

    def clean_cut(self, text: Text) -> str:
        if not text.omitted:
            return self.clean(text.head)
        head, tail = self.clean(text.head)[:-_MARGIN], self.clean(text.tail)[_MARGIN:]
        return head + GAP + tail

    def withhold(self, content: str) -> str:
        """For the content of a credential file."""
        content = inert(content)
        self._remember(filter(_has_digit_and_letter, _VALUE.findall(content)))
        self._remember(_LONG_ASSIGNED.findall(content))
        self._remember(_lost_words(content, redact(content)))
        return WITHHELD

    def _without_credential_hits(self, found: re.Match[str]) -> str:
        if not is_credential_path(found["path"]):
            return found[0]
        return f"{found['path']}: {self.withhold(found['hits'])}"

    def _remember(self, secrets: Iterable[str]) -> None:
        for secret in secrets:
            self._met.pop(secret, None)
            self._met[secret] = None
            if len(self._met) > _MOST_REMEMBERED:
                del self._met[next(iter(self._met))]


def _lost_words(text: str, redacted: str) -> list[str]:
    kept = set(_WORD.findall(redacted))
    return [word for word in _WORD.findall(text) if word not in kept and REDACTED not in word]
