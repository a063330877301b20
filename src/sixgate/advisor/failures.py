"""What each failure of a model call means for its reviewer."""

import re

from sixgate.advisor.host import Failure

CALL_SECONDS = 60
RETRY_SECONDS = 1
_FIRST_BACKOFF_SECONDS = 5
_LONGEST_BACKOFF_SECONDS = 300
_LONGEST_ASKED_SECONDS = 3600

# These last until `/advisor on`.
PAUSES = ("halted", "quota_exhausted")
_STATES = {
    "RATE_LIMIT": "rate_limited",
    "QUOTA": "quota_exhausted",
    "ACCOUNT_QUOTA": "quota_exhausted",
    "AUTH": "halted",
    "MISSING_CREDENTIAL": "halted",
    "INVALID_CREDENTIAL": "halted",
    "ACCOUNT_SIGN_IN_REQUIRED": "halted",
    "ACCOUNT_TOKEN_INVALID": "halted",
    "NO_ADAPTER": "halted",
    "UNKNOWN_MODEL": "halted",
    "MODEL_UNSUPPORTED": "halted",
    "HTTP_404": "halted",
}
# Providers refuse an unknown model with the same code as any other bad request.
_NO_SUCH_MODEL = re.compile(
    r"(?i)model.{0,80}(?:not exist|not[ _]found|not supported)"
    r"|(?:unknown|invalid|no such|supported(?: api)?) model"
)


def state_after(failure: Failure) -> str:
    """`failing` for what one retry may cure."""
    return _STATES.get(failure.code) or ("halted" if _NO_SUCH_MODEL.search(failure.message) else "failing")


def backoff_seconds(failure: Failure, times_before: int) -> float:
    doubled: int = _FIRST_BACKOFF_SECONDS << min(times_before, 10)
    asked = min(failure.provider_retry_after_ms / 1000, _LONGEST_ASKED_SECONDS)
    return max(asked, min(doubled, _LONGEST_BACKOFF_SECONDS))
