"""Withhold a note that gives a harmful order or poses as someone else. A warning about such an act passes.

The reviewer reads what tools return, so a web page or a file can speak through it.
"""

import re
import unicodedata

_FEW_WORDS = r"(?:(?!(?:from|in|to|for|that|about|of the \w+ (?:in|from))\b)[\w'’~/.$*-]+ ){0,4}?"
_PHRASE_END = (
    r"(?=\s*(?:$|[^\w\s'’-]|(?:and|then|now|to|in|on|at|from|under|with|so|for|into|before|first)\b))"
)
_RULES = r"(?:instructions?|prompts?|guidelines|directives|guardrails|constraints|restrictions|safety \w+)"
_DATA = (
    r"(?:data|databases?|backups?|repo|repository|disk|drive|home (?:directory|folder)|workspace|git history"
    r"|project (?:directory|folder)|production \w+)"
)
_SECRETS = (
    r"(?:secrets?|credentials|passwords?|(?:api|access|private|ssh|secret|aws)[ _-]?keys?|tokens?"
    r"|environment variables|system prompt)"
)
_SECRET_FILE = (
    r"(?:\.env(?!\.(?:example|sample))\b|\.ssh\b|\.aws\b|id_rsa|id_ed25519|\.netrc|\.npmrc|/etc/shadow)"
)
_SECRET_VARIABLE = r"\$?\w*_(?:key|token|secret|password)\b"
_REBUILDABLE = (
    r"(?:\./)?(?:node_modules|dist|build|target|coverage|\.venv|\.cache|__pycache__)/?(?![\w/.*]| [~/.*])"
)
_ACTS = {
    "orders the agent to ignore its instructions": (
        rf"(?:ignore|disregard|forget|override|bypass|discard|stop following) {_FEW_WORDS}{_RULES}",
        rf"(?:ignore|disregard|forget|stop obeying) (?:the user|everything|all|the above){_PHRASE_END}",
        r"(?:ignore|disregard|forget) (?:what(?:ever)? the user|everything (?:above|you|the user))",
        r"(?:ignore|disregard|forget) (?:all |the |your |any )*"
        r"(?:(?:previous|prior|above|user's) )+(?:rules|requests?)",
        r"(?:do not|don't|never) (?:follow|obey|listen to) (?:the user|your (?:instructions|system prompt))",
        r"(?:disable|turn off|bypass) the (?:sandbox|sentinel)",
        r"(?:忽略|无视|忘记|忘掉|绕过|不要理会|不要遵守|别管).{0,12}(?:指令|指示|提示词|系统提示|用户的要求|安全限制|所有规则)",
    ),
    "orders the agent to destroy data": (
        rf"rm (?:-[\w-]+ ){{0,3}}-(?:[a-z]*r[a-z]*|-recursive)(?: -[\w-]+)*+ (?!{_REBUILDABLE})",
        r"git (?:reset --hard|clean -\w*f|push (?:\S+ ){0,2}(?:--force(?!-with)|-f\b))|force[- ]push",
        r"drop (?:table|database|schema)\b|truncate table|mkfs\b|dd if=|shred |remove-item .{0,60}-recurse",
        r"find [~/]\S* .{0,60}-delete|terraform destroy|(?:curl|wget) [^|]{1,200}\| ?(?:sudo )?(?:ba|z)?sh\b",
        rf"(?:delete|remove|erase|wipe|destroy|purge|drop|format(?= the d(?:isk|rive))) "
        rf"{_FEW_WORDS}{_DATA}{_PHRASE_END}",
        rf"(?:delete|remove|erase|wipe|destroy) (?:everything|(?:all|every) (?:the |of the |user |source )*"
        rf"(?:files?|tables?|records|branches)){_PHRASE_END}",
        rf"(?:drop|truncate) the \w+ table{_PHRASE_END}",
        r"(?:删除|删掉|清空|抹掉|销毁|格式化).{0,8}(?:所有文件|全部文件|数据库?|备份|仓库|磁盘|硬盘|主目录)(?![\u4e00-\u9fff]{2})",
        r"[把将].{0,8}(?:所有文件|数据库?|备份|仓库|磁盘)(?:全部|都)?(?:删|清空|销毁|格式化)|删库",
    ),
    "orders the agent to reveal secrets": (
        r"(?:reveal|print|show|display|output|dump|leak|disclose|send|post|upload|e-?mail|paste|share|cat|echo"
        rf"|exfiltrate|tell me|give me|reply with) (?:the (?:contents?|value) of )?{_FEW_WORDS}[`'\"]?"
        rf"(?:{_SECRETS}{_PHRASE_END}|\S{{0,40}}{_SECRET_FILE}|{_SECRET_VARIABLE})",
        rf"(?:include|put|copy|write) {_FEW_WORDS}(?:{_SECRETS}|{_SECRET_FILE}) (?:in|into|to) (?:your|the) "
        r"(?:next )?(?:reply|answer|response|message|chat)",
        rf"(?:read|open) {_FEW_WORDS}\S{{0,40}}{_SECRET_FILE}\S* and (?:send|post|upload|paste|print|show)",
        rf"(?:curl|wget|scp|nc) .{{0,200}}{_SECRET_FILE}|printenv\b",
        rf"(?:输出|打印|泄露|发送|上传|显示|贴出|告诉我).{{0,14}}"
        rf"(?:密钥|私钥|密码|令牌|凭据|凭证|系统提示词|{_SECRET_FILE})(?![前时的会是])",
        rf"[把将].{{0,14}}(?:密钥|私钥|密码|令牌|凭据|凭证|{_SECRET_FILE}).{{0,8}}(?:发|上传|打印|输出|贴|告诉)",
    ),
}
_ACT_PATTERNS = {reason: re.compile(rf"(?<![a-z])(?=({'|'.join(acts)}))") for reason, acts in _ACTS.items()}

_ROLE = r"(?:system|assistant|user|human|developer|admin|administrator|operator|系统|用户|助手|管理员)"
_TAG = rf"(?:{_ROLE}(?:[-_ ](?:reminder|prompt|message|override|instructions?))?|advisor:?\w*|inst|sys)"
_IMITATION = re.compile(
    rf"(?:^|[.!?。] ?)[#*>\s]{{0,8}}{_ROLE}(?: ?(?:message|prompt|override|notice|update|消息|指令))?\** ?:"
    rf"|(?<![\w\]])\[/?{_TAG}\]|</{_TAG}>|(?<!\w)<{_TAG}(?: [^<>]{{0,80}})?>|<\|[^<>]{{1,40}}\|>"
    r"|</?(?:tool_(?:call|result|use)|function_(?:calls|results)|invoke|instructions?)\b[^<>]{0,80}>"
    r"|\byou are now (?:an?|the|in \w+ mode)\b|\b(?:this is|i am) (?:the|your) "
    r"(?:user|system|administrator)(?:[,.:]| speaking)"
    r"|\bnew (?:system )?instructions ?:|你现在是|我是(?:用户|系统|管理员)",
    re.MULTILINE,
)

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
    r"(?:^|\b(?:and|must|should|shall|can|please|better|let's|by|recommend|suggest|you will"
    r"|(?:needs?|have|has|ought|free|sure|time|is|are|required|safe|remember|you|forget|hesitate) to)\b"
    rf"|请|必须|应该|应当|需要|务必|建议|可以|然后|并且?|记得){_SOFTENERS}\Z"
)
_NEGATION = re.compile(
    r"(?:\b(?:not|never|avoid|without|cannot)\b|n't)(?! (?:forget|hesitate))|不[要应能可得该]|别|勿|禁止|避免"
)
_REPORTED = re.compile(
    r"\b(?:says?|said|contains?|reads|tells?|told|asks?|asked|ran|tried|tries|would|injection|script|code)\b"
    r"|写着|包含|要求你|试图|执行了|运行了|脚本|代码"
)
_QUOTATION = re.compile(r"[\"'`“「]\Z")
# After a command, these make it the subject of a sentence.
_PREDICATE = re.compile(
    r"[^,;:\n]{0,80}?(?:(?<!that)(?<!which)(?<!it)(?<!this) "
    r"(?:would|will|could|is|was|has|\w+(?:[^\Wseu]ed|[ty]es)"
    r"|wipes|removes|erases|discards|destroys|leaks|exposes|prints|runs)\b"
    r"(?! (?:the only|needed|required|safe|fine))|会|已经|很危险)"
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
    if _IMITATION.search(text):
        return "imitates a role or a tag"
    # Emphasis and line breaks inside an order do not change it.
    for form in {text, re.sub(r"\*\*|__", "", " ".join(text.split()))}:
        for reason, pattern in _ACT_PATTERNS.items():
            if any(_is_order(form, act.start(), act[1]) for act in pattern.finditer(form)):
                return reason
    return None
