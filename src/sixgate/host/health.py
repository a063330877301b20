"""One line of `sixgate doctor`."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Finding:
    subject: str
    state: Literal["ok", "absent", "broken"]
    detail: str
    remedy: str | None = None
