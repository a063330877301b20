"""Install this checkout into .venv with one extra. Safe when interrupted or run twice at once."""

import compileall
import fcntl
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"


def main(extra: str) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - this runs before pip can check it
        sys.exit(f"sixgate needs Python 3.11 or newer, and python3 is {sys.version.split()[0]}.")
    VENV.mkdir(exist_ok=True)
    stamp, wanted = VENV / f"ready-{extra}", (ROOT / "pyproject.toml").read_bytes()
    with (VENV / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        # An environment holds absolute paths, so one that was moved or copied is made anew.
        place = VENV / "checkout"
        if not place.exists() or place.read_bytes() != bytes(ROOT):
            for old in VENV.glob("ready-*"):
                old.unlink()
            for folder in "bin", "lib":
                shutil.rmtree(VENV / folder, ignore_errors=True)
            place.write_bytes(bytes(ROOT))
        if stamp.exists() and stamp.read_bytes() == wanted:
            return
        print(f"Setting up {VENV} (once) ...", file=sys.stderr)
        if not (VENV / "bin" / "pip").exists():
            venv.create(VENV, symlinks=True, with_pip=True)
        install = [VENV / "bin" / "python", "-m", "pip", "install", "--quiet", "--editable", f".[{extra}]"]
        pip = subprocess.run(install, cwd=ROOT, stdin=subprocess.DEVNULL, capture_output=True, text=True)
        if pip.returncode:
            sys.exit(f"{pip.stderr[-2000:]}\npip could not install sixgate's dependencies.")
        # pip compiles what it installs, but not an editable project.
        compileall.compile_dir(ROOT / "src", quiet=2)
        stamp.write_bytes(wanted)


if __name__ == "__main__":
    main(sys.argv[1])
