"""Where DSH keeps its files."""

import os
from pathlib import Path


def dsh_home() -> Path:
    """By DSH's own rule: a blank `DSH_HOME` is unset, and a leading `~` is the home folder."""
    named = os.environ.get("DSH_HOME", "")
    return Path(os.path.abspath(os.path.expanduser(named if named.strip() else "~/.dsh")))  # noqa: PTH100, PTH111
