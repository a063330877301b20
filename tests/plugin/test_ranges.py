"""Our reading of ranges and workspaces, against npm's and pnpm's own."""

import json
import subprocess
import tarfile

import anyio
import pytest

from sixgate.plugin.manifest import read_manifest
from sixgate.plugin.ranges import admits, is_capped, lists
from sixgate.plugin.workspace import find_workspace
from tests.plugins import write_plugin

RANGES = [
    *[
        "*",
        "x",
        ">=0.1.0",
        ">0.1.0-rc.8",
        ">= 0.1",
        ">=0.1.0 <0.3.0",
        "<=99",
        "^0.1.1-rc.2",
        "~0.2",
        "0.2.1",
        "0.x",
    ],
    *[
        "0.1.0 - 0.3.0",
        "^0.1 || >=0.2.0-0",
        "^22.19.0 || >=24",
        ">=22 <24",
        "24.x",
        ">=v18",
        "latest",
        "workspace:*",
    ],
]


def test_ranges_agree_with_npms_semver(toolchain):
    semver = next(toolchain.prefix.glob("**/npm/node_modules/semver"))
    code = f"""const semver = require({json.dumps(str(semver))})
      const open = range => semver.validRange(range) !== null && new semver.Range(range).set.some(all => all.every(c => !c.value || c.operator[0] === '>'))
      console.log(JSON.stringify({json.dumps(RANGES)}.map(range => [!open(range), semver.satisfies('24.22.0', range)])))"""
    theirs = json.loads(subprocess.check_output([toolchain.bin / "node", "-e", code]))
    assert [[is_capped(wanted), admits(wanted, "24.22.0")] for wanted in RANGES] == theirs


@pytest.mark.parametrize(
    ("allowed", "fits"),
    [
        ([], True),
        (["linux"], True),
        (["any"], True),
        (["!win32"], True),
        (["win32"], False),
        (["!linux"], False),
    ],
)
def test_platform_lists(allowed, fits):
    assert lists(allowed, "linux") == fits


def test_a_workspace_member_is_published_as_pnpm_does_it(toolchain, tmp_path):
    (tmp_path / "pnpm-workspace.yaml").write_text("packages: ['packages/*']\ncatalog:\n  fx-e: ^2.0.0\n")
    wanted = {
        "fx-a": "workspace:*",
        "fx-b": "workspace:^",
        "fx-c": "workspace:~1.0.0",
        "alias": "workspace:fx-d@*",
    }
    manifest = {
        "dependencies": wanted,
        "peerDependencies": {"fx-e": "catalog:"},
        "publishConfig": {"main": "lib.js"},
    }
    folder = write_plugin(tmp_path / "packages/plugin", manifest=manifest)
    (folder / "node_modules").mkdir()
    for link, name in zip(wanted, "abcd", strict=True):
        (folder / "node_modules" / link).symlink_to(write_plugin(tmp_path / "packages" / name, f"fx-{name}"))
    packed = anyio.run(lambda: toolchain.pnpm("pack", "--out", "p.tgz", cwd=folder))
    assert packed.ok, packed.complaint
    with tarfile.open(folder / "p.tgz") as archive:
        theirs = json.load(archive.extractfile("package/package.json"))
    ours = find_workspace(folder, tmp_path).as_published(folder, read_manifest(folder))
    for field in "dependencies", "peerDependencies", "main":
        assert ours[field] == theirs[field]
    assert find_workspace(write_plugin(tmp_path / "elsewhere"), tmp_path) is None
