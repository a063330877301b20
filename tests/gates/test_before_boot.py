"""T0 to T3 on the real host: one tiny plugin for each outcome."""

import pytest

from tests.gates.outcome import case

ROW = "- insert:\n    - id: {id}\n      name: fx-plugin\n"
GROUP = """- insert:
    - id: fx-group
      name: cordis:group
      group: true
      config:
        - id: message-feedback
          name: fx-plugin
"""

CASES = {
    "no manifest": case("FUUUUU", "SILENT_FAIL", "manifest-missing", files={"package.json": None}),
    "BOM": case("FUUUUU", "SILENT_FAIL", "manifest-bom", "BOM", files={"package.json": "\ufeff{}"}),
    "broken JSON": case(
        "FUUUUU",
        "SILENT_FAIL",
        "manifest-invalid",
        at="package.json:3",
        files={"package.json": '{\n"a": 1\n"b": 2}'},
    ),
    "no version": case("FUUUUU", "NPM_404", "unnamed", "version", manifest={"version": None}),
    "private": case("FPPPPU", "NPM_404", "private", at="package.json:11", manifest={"private": True}),
    "capped but met": case(
        "FPPPPU", "VERSION_GATE", "engines-capped", "<0.3.0", manifest={"engines": {"dsh": ">=0.1.0 <0.3.0"}}
    ),
    "engines unmet": case(
        "FFUUUU", "VERSION_GATE", "host-rejects-version", "<0.2.0", manifest={"engines": {"dsh": "<0.2.0"}}
    ),
    "peer unmet": case(
        "PFUUUU",
        "VERSION_GATE",
        "host-rejects-version",
        r'requires "\^0.1.1-rc.2" in @deepseek-ai/dsh-credentials',
        at="package.json:12",
        manifest={"peerDependencies": {"@deepseek-ai/dsh-credentials": "^0.1.1-rc.2"}},
    ),
    "engines outrank peers": case(
        "PPPPPU",
        "NO_TOOL",
        "no-tool",
        manifest={"engines": {"dsh": ">=0.1.0"}, "peerDependencies": {"@deepseek-ai/dsh-tools": "^0.1.1"}},
    ),
    "patch in another case": case(
        "FFUUUU",
        "SILENT_FAIL",
        "patch-missing",
        "Cordis.patch.yml is",
        files={"cordis.patch.yml": None, "Cordis.patch.yml": "[]"},
    ),
    "patch not packed": case("FFUUUU", "SILENT_FAIL", "patch-not-packed", manifest={"files": ["index.js"]}),
    "patch is no YAML": case(
        "PFUUUU", "SILENT_FAIL", "patch-invalid", "cordis.patch.yml", patch="- insert: [\n"
    ),
    "patch is a mapping": case("PFUUUU", "SILENT_FAIL", "patch-invalid", "array", patch="insert: []\n"),
    "workspace range": case(
        "PFUUUU",
        "NPM_404",
        "workspace-dependency",
        "fx-sibling",
        manifest={"dependencies": {"fx-sibling": "workspace:*"}},
    ),
    "link to nowhere": case(
        "PFUUUU",
        "NPM_404",
        "dependency-missing",
        "fx-near",
        manifest={"dependencies": {"fx-near": "link:../near"}},
    ),
    "file that users lack": case(
        "PFUUUU",
        "NPM_404",
        "dependency-missing",
        "near",
        manifest={"dependencies": {"fx-near": "file:../near"}},
    ),
    "install script": case(
        "PFUUUU",
        "ENV_MISMATCH",
        "install-script",
        at="package.json:12",
        manifest={"scripts": {"postinstall": "true"}},
    ),
    "no bundle": case("FPPFUU", "SILENT_FAIL", "no-bundle", "dsh.bundle", manifest={"dsh": {}}),
    "empty list": case("PPPFUU", "SILENT_FAIL", "nothing-mounted", patch="[]\n"),
    "no insert": case(
        "PPPFUU", "SILENT_FAIL", "patch-misses", "fx-nope", at="cordis.patch.yml:1", patch="- id: fx-nope\n"
    ),
    "disabled": case(
        "PPPFUU", "SILENT_FAIL", "rows-disabled", patch=ROW.format(id="a") + "      disabled: true\n"
    ),
    "the host's id": case(
        "PPPFUU",
        "SLOT_CONFLICT",
        "duplicate-id",
        "dsh-web-app|dsh-base",
        at="cordis.patch.yml:2",
        patch=ROW.format(id="message-feedback"),
    ),
    "its own id twice": case(
        "PPPFUU",
        "SLOT_CONFLICT",
        "duplicate-id",
        "same patch",
        at="cordis.patch.yml:5",
        patch=ROW.format(id="a") * 2,
    ),
    "the host's id in a group": case(
        "PPPFUU", "SLOT_CONFLICT", "duplicate-id", at="cordis.patch.yml:6", patch=GROUP
    ),
    "only changes a row": case(
        "PPPPPU", "NO_TOOL", "no-tool", patch="- id: message-feedback\n  disabled: true\n"
    ),
    "as Windows saves it": case(
        "PPPPPU",
        "NO_TOOL",
        "no-tool",
        patch="\ufeff# 插件\r\n\r\n- insert:\r\n    - name: ./index.js\r\n      config:\r\n        a: !!js process.env.HOME\r\n",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_outcome(name, run, plugin):
    CASES[name].verify(run(plugin(**CASES[name].parts)))


def test_warnings_change_no_verdict(run, plugin):
    manifest = {
        "peerDependencies": {"@deepseek-ai/dsh-tools": "<1"},
        "engines": {"node": ">=99"},
        "cpu": ["mips"],
    }
    report = run(plugin(manifest=manifest, patch=ROW.format(id="a") + "- id: fx-nope\n  disabled: true\n"))
    assert report.verdict == "pass"
    for part in "dsh-tools <1", "Node >=99", "cpu mips", "fx-nope":
        assert any(part in warning for warning in report.warnings), report.warnings
