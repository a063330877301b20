import pytest

from sixgate.gates.rig import prepare_rig
from sixgate.host.builds import DEFAULT_DSH
from sixgate.host.toolchain import ensure_toolchain


@pytest.fixture(scope="session")
def toolchain():
    return ensure_toolchain()


@pytest.fixture
def anyio_backend():
    return "asyncio"


def _ready(dsh):
    rig = prepare_rig(dsh)
    assert rig.ready, rig.trouble
    return rig


@pytest.fixture(scope="session")
def rig():
    return _ready(DEFAULT_DSH)


@pytest.fixture(scope="session")
def old_rig():
    return _ready("npm:0.1.0-rc.8")
