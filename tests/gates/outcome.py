import re
from dataclasses import dataclass, field


def letters(report):
    return "".join({True: "P", False: "F", None: "U"}[stage.passed] for stage in report.stages.values())


@dataclass
class Case:
    """A tiny plugin and what a test must say of it."""

    stages: str
    code: str | None
    cause: str | None
    says: str = ""
    at: str | None = None
    quick: bool = True
    parts: dict = field(default_factory=dict)

    def verify(self, report):
        assert (letters(report), report.failure_code, report.cause) == (self.stages, self.code, self.cause), (
            report.reason
        )
        assert report.verdict == (
            "fail" if "F" in self.stages else "untested" if "U" in self.stages[:5] else "pass"
        )
        assert re.search(self.says, report.reason), report.reason
        assert report.fix or report.verdict == "pass"
        if self.at:
            assert f"{report.location.file}:{report.location.line}" == self.at


def case(stages, failure_code, cause, says="", *, at=None, quick=True, **parts):
    return Case(stages, failure_code, cause, says, at, quick, parts)
