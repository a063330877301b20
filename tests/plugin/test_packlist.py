import pytest

from sixgate.errors import UsageError
from sixgate.plugin import packlist
from tests.plugins import write_plugin

pytestmark = [pytest.mark.anyio, pytest.mark.usefixtures("toolchain")]


@pytest.fixture
def runs(monkeypatch):
    real, sizes = packlist.npm_pack, []
    monkeypatch.setattr(
        packlist, "npm_pack", lambda asked, *rest: sizes.append(len(asked)) or real(asked, *rest)
    )
    return sizes


async def test_one_run_of_npm_serves_waiting_folders_even_of_one_name(runs, tmp_path):
    folders = [write_plugin(tmp_path / str(n), files={f"own-{n}.js": "x" * 10 ** (6 - n)}) for n in range(4)]
    lists = packlist.Packlists()
    with lists.expecting(folders):
        for n, folder in enumerate(folders):
            assert await lists.files(folder, tmp_path) == [
                "cordis.patch.yml",
                "index.js",
                f"own-{n}.js",
                "package.json",
            ]
    assert runs == [4]


async def test_a_folder_that_npm_refuses_harms_no_other(runs, tmp_path):
    good, bad = write_plugin(tmp_path / "good"), write_plugin(tmp_path / "bad", manifest={"version": None})
    lists = packlist.Packlists()
    with lists.expecting([good, bad]):
        assert "index.js" in await lists.files(good, tmp_path)
        with pytest.raises(UsageError, match="bad"):
            await lists.files(bad, tmp_path)
