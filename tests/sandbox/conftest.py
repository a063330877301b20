import pytest

from sixgate.host.machine import working_sandbox
from sixgate.sandbox.walls import Walls


@pytest.fixture(scope="session")
def sandbox():
    return working_sandbox()


@pytest.fixture
def walls(tmp_path, toolchain):
    (tmp_path / "w").mkdir()
    return Walls(
        tmp_path / "w", env={"PATH": "/opt/node/bin:/usr/bin:/bin"}, readable={"/opt/node": toolchain.prefix}
    )
