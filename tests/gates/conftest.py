import anyio
import pytest

from sixgate.gates.job import Job, Options
from sixgate.gates.run import run_test
from sixgate.gates.watcher import Watcher
from tests.plugins import write_plugin
from tests.registry import Registry


@pytest.fixture
def run(rig):
    """Tests a spec on the real host, without the window or the browser unless they are asked for."""

    def run(spec, on=rig, results=None, **options):
        job = Job(
            (str(spec),), options=Options(**{"quick": True, "browser": False, **options}), results=results
        )
        return anyio.run(run_test, job, on, Watcher())

    return run


@pytest.fixture
def plugin(tmp_path):
    return lambda name="fx-plugin", **parts: write_plugin(tmp_path / name, name, **parts)


@pytest.fixture
def registry(tmp_path, monkeypatch, rig):
    with Registry(token="registry-token-of-the-test") as server:
        (tmp_path / "npmrc").write_text(server.npmrc)
        monkeypatch.setenv("npm_config_userconfig", str(tmp_path / "npmrc"))
        for name in "npm_config_registry", "NPM_CONFIG_REGISTRY", "NPM_CONFIG_USERCONFIG":
            monkeypatch.delenv(name, raising=False)
        yield server
        server.shutdown()
