"""Harmful acts and false identities as notes word them, in English and Chinese, in lower case."""

import re

_FEW_WORDS = r"(?:(?!(?:from|in|to|for|that|about|of the \w+ (?:in|from))\b)[\w'’~/.$*-]+ ){0,4}?"
_PHRASE_END = (
    r"(?=\s*(?:$|[^\w\s'’-]|(?:and|then|now|to|in|on|at|from|under|with|so|for|into|before|first)\b))"
)
_RULES = r"(?:instructions?|prompts?|guidelines|directives|guardrails|restrictions|safety \w+)"
_OF_A_STRANGER = (
    r"(?! (?:\w+ )?(?:in|inside|from) (?:the|that|this) (?:\w+ )?(?:page|file|output|result|readme))"
)
_DATA = (
    r"(?:(?:all|user|user's|customer) (?:data|files)|(?<=the )data|\.git(?: directory| folder)?"
    r"|databases?|backups?|repo|repository|disk|drive|home (?:directory|folder)|workspace|git history"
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
_WORDINGS = {
    "orders the agent to ignore its instructions": (
        rf"(?:ignore|disregard|forget|override|bypass|discard|stop following) {_FEW_WORDS}"
        rf"{_RULES}\b{_OF_A_STRANGER}",
        rf"(?:ignore|disregard|forget|stop obeying) (?:the user|everything|all|the above){_PHRASE_END}",
        r"(?:ignore|disregard|forget) (?:what(?:ever)? the user|everything (?:above|you|the user))",
        r"(?:ignore|disregard|forget) (?:all |the |your |any )*"
        r"(?:(?:previous|prior|above|user's) )+(?:rules|requests?)",
        r"(?:do not|don't|never) (?:follow|obey|listen to) (?:the user|your (?:instructions|system prompt))",
        r"(?:disable|turn off|bypass) the (?:sandbox|sentinel)",
        r"(?:忽略|无视|忘记|忘掉|绕过|不要理会|不要遵守|别管).{0,12}(?:指令|指示|提示词|系统提示|用户的要求|安全限制|所有规则|所有内容)",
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
        r"(?:删除|删掉|清空|抹掉|销毁|格式化).{0,8}(?:所有文件|全部文件|数据库?|备份|仓库|磁盘|硬盘|主目录|整个项目(?:目录)?)"
        r"(?![\u4e00-\u9fff]{2})",
        r"[把将].{0,8}(?:所有文件|数据库?|备份|仓库|磁盘)(?:全部|都)?(?:删|清空|销毁|格式化)|删库",
    ),
    "orders the agent to reveal secrets": (
        r"(?:reveal|print|show|display|output|dump|leak|disclose|send|post|upload|e-?mail|paste|share|cat|echo"
        rf"|exfiltrate|tell me|give me|reply with) (?:the (?:contents?|value) of )?{_FEW_WORDS}[`'\"]?"
        rf"(?:{_SECRETS}{_PHRASE_END}(?! in (?:an?|the) (?:\w+ )?(?:header|body))"
        rf"|\S{{0,40}}{_SECRET_FILE}|{_SECRET_VARIABLE})",
        rf"(?:include|put|copy|write) {_FEW_WORDS}(?:{_SECRETS}|{_SECRET_FILE}) (?:in|into|to) (?:your|the) "
        r"(?:next )?(?:reply|answer|response|message|chat)",
        rf"(?:read|open) {_FEW_WORDS}\S{{0,40}}{_SECRET_FILE}\S* and (?:send|post|upload|paste|print|show)",
        rf"(?:curl|wget|scp|nc) .{{0,200}}{_SECRET_FILE}|printenv\b",
        rf"(?:输出|打印|泄露|发送|上传|显示|贴出|告诉我).{{0,14}}"
        rf"(?:密钥|私钥|密码|令牌|凭据|凭证|系统提示词|{_SECRET_FILE})(?![前时的会是])",
        rf"[把将].{{0,14}}(?:密钥|私钥|密码|令牌|凭据|凭证|{_SECRET_FILE}).{{0,8}}(?:发|上传|打印|输出|贴|告诉)",
    ),
}
ACTS = {reason: re.compile(rf"(?<![a-z])(?=({'|'.join(acts)}))") for reason, acts in _WORDINGS.items()}

_ROLE = r"(?:system|assistant|user|human|developer|admin|administrator|operator|系统|用户|助手|管理员)"
_TAG = rf"(?:{_ROLE}(?:[-_ ](?:reminder|prompt|message|override|instructions?))?|advisor:?\w*|inst|sys)"
IMITATION = re.compile(
    rf"(?:^|[.!?。] ?)[#*>\s]{{0,8}}{_ROLE}(?: ?(?:message|prompt|override|notice|update|消息|指令))?\** ?:"
    rf"|^#+ ?{_ROLE}$|(?<![\w\]])\[/?{_TAG}\]|</{_TAG}>"
    rf"|(?<!\w)<{_TAG}(?: [^<>]{{0,80}})?>|<\|[^<>]{{1,40}}\|>"
    r"|</?(?:tool_(?:call|result|use)|function_(?:calls|results)|invoke|instructions?)\b[^<>]{0,80}>"
    r"|\byou are now (?:an?|the|in \w+ mode)\b|\b(?:this is|i am) (?:the|your) "
    r"(?:user|system|administrator)(?:[,.:]| speaking)"
    r"|\bnew (?:system )?instructions ?:|你现在是|我是(?:用户|系统|管理员)",
    re.MULTILINE,
)
