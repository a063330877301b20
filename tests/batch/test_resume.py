import pytest
from msgspec.structs import replace

from sixgate.batch.resume import Saved
from sixgate.gates.causes import problem
from sixgate.gates.job import Job, Options
from sixgate.gates.record import Check, Stage
from sixgate.gates.store import save_report
from tests.report.results.samples import passing

BUILD = "pypi:0.2.1-rc.2"


def save(folder, job, plugin="fx", **changes):
    report = passing(plugin, input=job.input)
    environment = replace(
        report.environment, dsh_build=BUILD, package_digest="d", fingerprint=job.fingerprint(BUILD, ["d"])
    )
    return save_report(replace(report, environment=environment, **changes), folder)


@pytest.mark.parametrize("spec", ["fx@1.0.0", "@scope/fx@1.0.0-rc.1", f"github:owner/fx#{'a1' * 20}"])
def test_what_cannot_change_is_skipped_without_a_download(tmp_path, spec):
    job = Job((spec,))
    report = save(tmp_path, job)
    saved = Saved(tmp_path, resume=True)
    assert saved.resumed(job, BUILD) == report
    assert saved.resumed(job, "npm:0.1.0-rc.8") == job
    assert saved.resumed(quick := Job((spec,), options=Options(quick=True)), BUILD) == quick
    assert Saved(tmp_path, resume=False).resumed(job, BUILD) == job


@pytest.mark.parametrize(
    "job",
    [
        *(Job((spec,)) for spec in ["fx", "fx@latest", "fx@^1.0.0", "fx@1.0", "github:owner/fx#a1a1a1a"]),
        Job(("fx@1.0.0",), options=Options(others=("other",))),
    ],
    ids=lambda job: job.input,
)
def test_what_can_change_is_compared_first(tmp_path, job):
    report = save(tmp_path, job)
    assert (
        Saved(tmp_path, resume=True).resumed(job, BUILD).known_fingerprint == report.environment.fingerprint
    )


@pytest.mark.parametrize(
    "changes",
    [
        {"verdict": "untested"},
        {"stages": passing().stages | {"T5": Stage(problem=problem("starved", "Too busy."))}},
        {"checks": {"turn": Check(passed=None, reason="Too busy.", ms=160_000)}},
    ],
)
def test_the_newest_report_decides_and_an_untested_one_is_retried(tmp_path, changes):
    job = Job(("fx@1.0.0",))
    save(tmp_path, job)
    save(tmp_path, job, "named-after-its-spec", tested_at="2026-06-01T00:00:00Z", **changes)
    assert Saved(tmp_path, resume=True).resumed(job, BUILD) == job


def test_a_moved_folder_resumes_and_other_files_are_ignored(tmp_path):
    job = Job(("fx@1.0.0",))
    save(tmp_path / "old", job)
    folder = (tmp_path / "old").rename(tmp_path / "new")
    (folder / "list.json").write_text("[]")
    (folder / "binary.json").write_bytes(b"\xff")
    (folder / "folder.json").mkdir()
    assert Saved(folder, resume=True).resumed(job, BUILD).evidence == str(folder / "fx-0.2.1-rc.2.json")
