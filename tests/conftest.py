import pytest

from sixgate.gates.rig import prepare_rig
from sixgate.host.builds import DEFAULT_DSH
from sixgate.host.toolchain import ensure_toolchain
from tests.registry import Registry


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


@pytest.fixture
def registry(tmp_path, monkeypatch, rig):
    with Registry(token="registry-token-of-the-test") as server:
        (tmp_path / "npmrc").write_text(server.npmrc)
        monkeypatch.setenv("npm_config_userconfig", str(tmp_path / "npmrc"))
        for name in "npm_config_registry", "NPM_CONFIG_REGISTRY", "NPM_CONFIG_USERCONFIG":
            monkeypatch.delenv(name, raising=False)
        yield server
        server.shutdown()
