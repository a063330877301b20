"""The settings of the row `dsh-plugin-audit`."""

import msgspec

from sixgate.errors import UsageError
from sixgate.policy.hosts import host_pattern
from sixgate.sentinel.judge import DEFAULT_ALLOWED_HOSTS
from sixgate.text import one_line

ROW = "dsh-plugin-audit"


class Settings(msgspec.Struct, rename="camel", forbid_unknown_fields=True, frozen=True):
    sentinel_enabled: bool = True
    allowed_hosts: tuple[str, ...] = DEFAULT_ALLOWED_HOSTS

    def __post_init__(self) -> None:
        for entry in self.allowed_hosts:
            if not host_pattern(entry):
                raise ValueError(f"{entry!r} in allowedHosts is not a bare host name or *.domain")


def read_settings(config: object) -> Settings:
    """A key without a value has its default, as it has in DSH's own rows."""
    if isinstance(config, dict):
        config = {key: value for key, value in config.items() if value is not None}
    try:
        return msgspec.convert({} if config is None else config, Settings)
    except msgspec.ValidationError as error:
        raise UsageError(
            f"The settings of row {ROW} are invalid: {one_line(str(error).replace('$.', ''), 150)}. Correct "
            "them in cordis.patch.yml: sentinelEnabled is true or false, and allowedHosts is a list of hosts."
        ) from error
