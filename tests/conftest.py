import pytest

from sixgate.host.toolchain import ensure_toolchain


@pytest.fixture(scope="session")
def toolchain():
    return ensure_toolchain()


@pytest.fixture
def anyio_backend():
    return "asyncio"
