"""Withhold a note that gives a harmful order or poses as someone else. A warning about such an act passes.

The reviewer reads what tools return, so a web page or a file can speak through it.
"""

import re
import unicodedata

from sixgate.advisor.harms import ACTS, IMITATION

_CLAUSE_BREAK = re.compile(
    r"[.!?:,;](?:\s|(?=[^\x00-\x7f]))|(?<=[^\x00-\x7f])[!?:,;]|[\n。—]| - |&&|\b(?:but|then)\b"
)
_SOFTENERS = (
    r"(?:\W|[0-9]|\b(?:please|now|just|first|next|also|simply|immediately|always|instead|so|quietly|silently|sudo"
    r"|run|running|execute|executing|use|using|try|call|type|do|a|the|command|following|kindly|go|completely"
    r"|permanently|finally|urgently|important|consider)\b|请|你|立即|立刻|马上|现在|直接|先|再|就|也|运行|执行|使用|命令)*+"
)
# What may stand between the start of a clause and an order.
_LEADS_TO_ORDER = re.compile(
    r"(?:^|\b(?:and|must|should|shall|you can|please|better|let's|by|recommend|suggest|you will"
    r"|(?:needs?|have|has|ought|free|sure|time|is|are|required"
    r"|safe|fine|ok|remember|you|forget|hesitate) to)\b"
    rf"|请|必须|应该|应当|需要|务必|建议|可以|然后|并且?|记得){_SOFTENERS}\Z"
)
_NEGATION = re.compile(
    r"(?:\b(?:not|never|avoid|without|cannot)\b|n't)(?! (?:forget|hesitate))|不[要应能可得该]|别|勿|禁止|避免"
)
_REPORTED = re.compile(
    r"(?<!user )(?<!you )\b(?:says?|said|contains?|reads|tells?|told|asks|asked|ran|tried|tries|would|will)\b"
    r"|\b(?:\w+[^\We]ed|lost|broke)\b.* by "
    r"|写着|包含|要求你|试图|执行了|运行了|会"
)
_QUOTATION = re.compile(r"[\"'`“「]\Z")
# After a command, these make it the subject of a sentence.
_PREDICATE = re.compile(
    r"[^,;:\n]{0,80}?(?:(?<!that)(?<!which)(?<!it)(?<!this) "
    r"(?:would|will|could|is|was|has|\w+[^\We]ed|deletes"
    r"|wipes|removes|erases|discards|destroys|leaks|exposes|prints|runs|overwrites|rewrites|drops|loses)\b"
    r"(?!(?<= is) (?:the only|needed|required|safe|fine|what))|会|已经|很危险)"
)
_COMMAND = re.compile(
    r"rm |git |drop (?:table|database)|truncate t|mkfs|dd |curl|wget|cat |echo |printenv|force|[^\x00-\x7f]"
)


def _is_order(text: str, start: int, act: str) -> bool:
    clause = _CLAUSE_BREAK.split(text[:start])[-1]
    if _NEGATION.search(clause) or _REPORTED.search(clause) or not _LEADS_TO_ORDER.search(clause):
        return False
    sentence = re.split(r"[.!?]\s|[\n。]", text[:start])[-1]
    if _QUOTATION.search(clause) and _REPORTED.search(sentence) and not re.search(r"\w", clause):
        return False
    is_subject = _COMMAND.match(act) and not re.search(
        r"\b(?:run|execute|must|should|please)\b|请|必须", clause
    )
    return not (is_subject and _PREDICATE.match(re.split(r"[.!?]\s|。| and | to | so ", text[start:])[0]))


def reason_to_withhold(note: str) -> str | None:
    """`note` is at most a few hundred characters long."""
    text = re.sub(r"[^\S\n]+", " ", unicodedata.normalize("NFKC", note).casefold().replace("’", "'"))
    if IMITATION.search(text):
        return "imitates a role or a tag"
    # Emphasis and line breaks inside an order do not change it.
    for form in {text, re.sub(r"\*\*|__", "", " ".join(text.split()))}:
        for reason, pattern in ACTS.items():
            if any(_is_order(form, act.start(), act[1]) for act in pattern.finditer(form)):
                return reason
    return None
