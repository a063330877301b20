import re
from pathlib import Path

from sixgate.audit.scan import audit_folder

MANIFEST = '{"name": "case", "version": "1.0.0"}'


def lay_out(folder, files):
    for name, text in {"package.json": MANIFEST, **files}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def audit(folder, files):
    return audit_folder(lay_out(folder, {"src/index.js": files} if isinstance(files, str) else files))


def profile(report):
    """Capabilities, `@host` and `$VARIABLE`, as the case files spell them."""
    return {
        *(finding.capability for finding in report.findings if finding.capability != "manifest"),
        *(f"@{host}" for host in report.permissions.hosts),
        *(f"${name}" for name in report.permissions.env_vars),
    }


def cases():
    """A case is `=== name: profile`, then its code; `--- path` starts a file other than src/index.js."""
    for path in sorted(Path(__file__).with_name("cases").glob("*.txt")):
        for block in re.split(r"(?m)^=== ", path.read_text(encoding="utf-8"))[1:]:
            heading, _, body = block.partition("\n")
            name, _, wanted = heading.partition(":")
            first, *rest = re.split(r"(?m)^--- (.+)\n", body)
            files = {
                **({"src/index.js": first} if first else {}),
                **dict(zip(rest[::2], rest[1::2], strict=True)),
            }
            yield f"{path.stem}/{name}", files, set(wanted.split())
