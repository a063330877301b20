import anyio
import pytest

from sixgate.gates.job import Job, Options
from sixgate.gates.run import run_test
from sixgate.gates.watcher import Watcher
from tests.plugins import write_plugin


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
