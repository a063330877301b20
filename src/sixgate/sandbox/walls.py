"""What a confined command can see, as bubblewrap's arguments."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

SCRATCH = "/w"

# Not all of /usr: people keep projects in /usr/src and /usr/local.
_PROGRAM_FOLDERS = ("bin", "sbin", "lib", "lib32", "lib64")
_SYSTEM = (
    *(f"/usr/{name}" for name in (*_PROGRAM_FOLDERS, "libexec", "share", "include")),
    *(f"/etc/{name}" for name in ("ld.so.cache", "alternatives", "fonts", "chromium.d", "os-release")),
    *(f"/etc/{name}" for name in ("ssl/certs", "ca-certificates", "pki/tls/certs", "pki/ca-trust")),
)
_OWN_ETC = Path(__file__).with_name("etc")


@dataclass(frozen=True)
class Walls:
    scratch: Path
    """The one folder that keeps what is written, seen as /w."""
    cwd: str = SCRATCH
    env: Mapping[str, str] = field(default_factory=dict)
    readable: Mapping[str, Path] = field(default_factory=dict)
    """Path inside to path outside."""
    writable: Mapping[str, Path] = field(default_factory=dict)
    """Only for steps that run no plugin code."""
    network: bool = False
    """Only for steps that run no plugin code."""

    def arguments(self, temporary: Path) -> list[str]:
        """`temporary` is a new folder outside /w: a link planted by an earlier run must never be mounted."""
        words = ["--unshare-all", "--unshare-user", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
        words += [
            "--uid",
            "1000",
            "--gid",
            "1000",
            "--hostname",
            "sandbox",
            "--proc",
            "/proc",
            "--dev",
            "/dev",
        ]
        for path in _SYSTEM:
            words += ["--ro-bind-try", path, path]
        for folder in (Path("/", name) for name in _PROGRAM_FOLDERS):
            link = folder.is_symlink()
            words += [
                "--symlink" if link else "--ro-bind-try",
                str(folder.readlink() if link else folder),
                str(folder),
            ]
        etc = {f"/etc/{file.name}": file for file in _OWN_ETC.iterdir()}
        if self.network:
            words.append("--share-net")
            etc |= {name: Path(name) for name in ("/etc/hosts", "/etc/resolv.conf")}
        for inside, outside in etc.items():
            words += ["--ro-bind-try", str(outside), inside]
        for inside, outside in {
            SCRATCH: self.scratch,
            "/tmp": temporary,
            "/var/tmp": temporary,
            "/dev/shm": temporary,
            **self.writable,
        }.items():
            words += ["--bind", str(outside), inside]
        for inside, outside in sorted(self.readable.items()):
            words += ["--ro-bind", str(outside), inside]
        return [*words, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", self.cwd]
