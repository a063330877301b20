"""The user's way to the registry, for the steps that have the network and run no plugin code."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

# Where packages come from, and who we are there. Every other npm setting stays outside.
_SETTING = re.compile(
    r"(@[^:]+:)?registry|//.+:(_auth(Token)?|username|_password)|_auth|strict-ssl|ca(\[\])?|(https-|no)?proxy"
)
_PROXIES = ("HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY", "https_proxy", "http_proxy", "no_proxy")


def _settings() -> list[tuple[str, str]]:
    variables = {name.lower(): value for name, value in os.environ.items()}
    npmrc = Path(variables.get("npm_config_userconfig") or Path.home() / ".npmrc")
    text = npmrc.read_text(encoding="utf-8-sig", errors="replace") if npmrc.is_file() else ""
    expanded = re.sub(r"\$\{(\w+)\}", lambda name: os.environ.get(name[1], ""), text)
    settings = re.findall(r"^[ \t]*([^\s=;#]+)[ \t]*=[ \t]*(.*?)[ \t]*$", expanded, re.MULTILINE)
    for name, value in variables.items():
        if name.startswith("npm_config_"):
            settings.append((name.removeprefix("npm_config_").replace("_", "-"), value))
    return settings


@contextmanager
def registry_access(scratch: Path) -> Iterator[tuple[dict[str, str], dict[str, Path]]]:
    """Variables and files to show. The copy of the credentials is gone when the block ends."""
    # Unguessable, so that a `file:` dependency cannot copy it into the profile.
    inside = f"/run/node_modules/{os.urandom(12).hex()}"
    settings = _settings()
    env = {name: os.environ[name] for name in _PROXIES if name in os.environ}
    env["npm_config_userconfig"] = f"{inside}/.npmrc"
    npmrc = scratch / f"npmrc-{os.urandom(4).hex()}"
    files = {env["npm_config_userconfig"]: npmrc}
    authorities = dict(settings).get("cafile") or os.environ.get("NODE_EXTRA_CA_CERTS")
    if authorities and Path(authorities).is_file():
        env["NODE_EXTRA_CA_CERTS"] = f"{inside}/ca.pem"
        files[f"{inside}/ca.pem"] = Path(authorities).resolve()
    try:
        npmrc.write_text("".join(f"{key}={value}\n" for key, value in settings if _SETTING.fullmatch(key)))
        yield env, files
    finally:
        npmrc.unlink(missing_ok=True)
