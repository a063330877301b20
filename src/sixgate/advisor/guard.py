"""Drop notes that say nothing, or nothing new."""

import re
import unicodedata
from collections import deque
from dataclasses import dataclass

from sixgate.advisor.severity import Severity, rank

_REMEMBERED = 256
_SAME = 0.6

_GRAMMAR = frozenset(
    """a an the is are was were be been being am it its this that these those there here of to in on at for
    with by as from and or but so you your i we my has have had do does did s t ve re still again now yet
    already just please very""".split()  # noqa: SIM905
)
# A note made of these alone carries no advice.
_FILLER = frozenset(
    """ok okay lgtm good great nice fine well done look looks seems correct correctly all everything nothing
    none null nil n na no not any issue issues problem problems concern concerns comment comments note notes
    nit blocker severity text advice suggestion suggestions feedback found needed need needs further add say
    report action required change changes continue proceed keep going go ahead up work job far track agent
    me stop complete completed task careful yes true false thanks thank clear expected see""".split()  # noqa: SIM905
)
_CHINESE_FILLER = re.compile(
    "看起来|一切|正常|没有|问题|建议|意见|发现|需要|修改|补充|继续|保持|完成|不错|任务|目前|良好|通过|停止|明显"
    "|[无暂未没很好的了请已做得需可以]"
)
_COUNTER = re.compile(
    r"(?<![a-z_0-9])[0-9]+(?:[.,][0-9]+)*(?:st|nd|rd|th|x|ms|s)?(?![a-z_])|[零一二两三四五六七八九十百]+(?=[次遍轮个处])"
    r"|\b(?:once|twice|two|three|four|five|six|seven|eight|nine|ten|second|third|fourth|fifth|sixth)\b"
)
_IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"([{_IDEOGRAPHS}]+)|([^\W{_IDEOGRAPHS}]+)")
_CODE_NAME = re.compile(r"\b[A-Za-z]\w*(?:[./][A-Za-z]\w+)+|\b[A-Za-z0-9]+(?:_|(?<=[a-z])[A-Z])\w+", re.ASCII)


def _words(note: str) -> list[tuple[str, str]]:
    return _WORD.findall(_COUNTER.sub(" ", unicodedata.normalize("NFKC", note).casefold()))


def is_content_free(note: str) -> bool:
    return not any(
        _CHINESE_FILLER.sub("", run) if run else word not in _FILLER and word not in _GRAMMAR
        for run, word in _words(note)
    )


@dataclass(frozen=True)
class _Gist:
    terms: frozenset[str]
    names: frozenset[str]

    @classmethod
    def of(cls, note: str) -> "_Gist":
        terms: set[str] = set()
        for run, word in _words(note):
            # Chinese has no spaces: pairs of characters stand for its words.
            terms.update(run, (run[at : at + 2] for at in range(len(run) - 1)))
            if word and word not in _GRAMMAR:
                terms.add(re.sub(r"(?<=...)(?:ing|ed|es|e|s)\Z", "", word))
        return cls(frozenset(terms), frozenset(_CODE_NAME.findall(note)))

    def repeats(self, other: "_Gist") -> bool:
        # The same sentence about another file or function is news.
        if self.names - other.names and other.names - self.names:
            return False
        shared = len(self.terms & other.terms)
        return shared >= _SAME * (len(self.terms) + len(other.terms) - shared)


class Guard:
    def __init__(self) -> None:
        self._delivered: deque[tuple[int, _Gist]] = deque(maxlen=_REMEMBERED)

    def remember(self, note: str, severity: Severity) -> None:
        self._delivered.append((rank(severity), _Gist.of(note)))

    def is_repeat(self, note: str, severity: Severity) -> bool:
        """A repeat at a higher severity is an escalation, and gets through."""
        gist, level = _Gist.of(note), rank(severity)
        return any(level <= earlier and gist.repeats(other) for earlier, other in self._delivered)
