import os

import pytest
from filelock import FileLock

from tests.bundle.harness import User
from tests.bundle.model import Model


@pytest.fixture(scope="session")
def new_user(tmp_path_factory, toolchain):
    """`new_user("sdk", "web")` is a scratch user who has the bundle in those profiles.

    Each profile is installed once in a run, by whichever worker needs it first, and then copied.
    """
    shared = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        shared = shared.parent

    def installed(profile):
        folder = shared / f"bundle-in-{profile}"
        with FileLock(f"{folder}.lock"):
            user = User.create(folder, toolchain.bin)
            if not (folder / "done").exists():
                done = user.sixgate("install", profile)
                assert done.returncode == 0, done.stderr
                (folder / "done").touch()
        return user

    def make(*profiles):
        user = User.create(tmp_path_factory.mktemp("user"), toolchain.bin)
        for profile in profiles:
            user.adopt(installed(profile), profile)
        return user

    return make


@pytest.fixture
def user(new_user):
    return new_user("sdk")


@pytest.fixture
def model():
    with Model() as model:
        yield model
