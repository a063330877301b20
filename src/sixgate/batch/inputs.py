"""A list of specs, as people type and save one."""

import json
import os
import re
import sys
from pathlib import Path

from sixgate.errors import UsageError

MAX_BYTES = 64 << 20
# A `#` inside a word names a git branch.
_COMMENT = re.compile(r"(?:^|(?<=\s))#.*")
_QUOTED = re.compile(r"""(["'])(.+?)\1\s*(?:#.*)?""")


def read_specs(path: Path) -> list[str]:
    """One spec for each line that holds one. The path `-` is standard input."""
    try:
        with sys.stdin.buffer if str(path) == "-" else path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise UsageError(f"--from {path} is over {MAX_BYTES >> 20} MB. Split the list.")
        text = data.decode(json.detect_encoding(data))
    except OSError as error:
        raise UsageError(f"Cannot read --from {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UsageError(f"Line {line} of --from {path} is not UTF-8. Save the list as UTF-8.") from error
    # Lists that were joined with `cat` have a byte order mark inside.
    specs = [spec for line in text.splitlines() if (spec := _spec(line.lstrip("\ufeff").strip()))]
    if not specs:
        raise UsageError(f"--from {path} names no plugin. Put one on each line.")
    return specs


def _spec(line: str) -> str:
    if quoted := _QUOTED.fullmatch(line):
        return quoted[2]
    # A folder may have " #" in its name.
    is_path = line.find("#") > 0 and os.path.exists(line)  # noqa: PTH110
    return line if is_path else _COMMENT.sub("", line).strip()
