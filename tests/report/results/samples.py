"""Reports for each kind of result."""

from msgspec.structs import replace

from sixgate.gates.record import GATES, Call, Check, Environment, Location, Problem, Report, Stage

HOSTILE = (
    '</script><img src=x onerror="window.hacked=1"><script>window.hacked=1</script><!-- ]]> '
    "[bold red]x[/] [a](javascript:alert(1)) | ``` {{7*7}} \x1b[2J\x1b]0;title\x07\x00\u202e"
)
IMPORT_ERROR = Problem(
    code="ESM_DEFECT",
    cause="missing-export",
    reason="SyntaxError: The requested module 'dsh-tools' does not provide an export named 'defineTol'",
    fix="Import a name that this version of the module exports.",
    whose="author or DSH",
    location=Location("index.js", 3, 10, "import { defineTol } from 'dsh-tools'"),
)
PRIVATE = Problem(
    code="NPM_404",
    cause="private",
    reason='package.json has "private": true',
    fix='Remove "private".',
    whose="author",
)
OFFLINE = Problem(
    code=None,
    cause="registry-unreachable",
    reason="The registry did not answer.",
    fix="Check the network.",
    whose="nobody",
)
TOOL_ERROR = Problem(
    code="T5_ERROR", cause="tool-error", reason="greet: Error: boom", fix="Fix greet.", whose="author"
)
NO_TOOL = Problem(code="NO_TOOL", cause="no-tool", reason="It has no tools.", fix=None, whose="nobody")


def passing(plugin="good", dsh="0.2.1-rc.2", **changes):
    report = Report(
        plugin=plugin,
        version="1.0.0",
        dsh_version=dsh,
        tested_at="2026-05-04T03:02:01Z",
        stages={gate: Stage(passed=True, ms=250, tool="greet" if gate == "T5" else None) for gate in GATES},
        verdict="pass",
        failure_code=None,
        cause=None,
        reason="All six gates passed.",
        fix=None,
        whose=None,
        location=None,
        input=plugin,
        warnings=[],
        deviations=[],
        calls=[Call(tool="greet", arguments={"name": "example"}, outcome="ok", ms=3)],
        checks={"turn": Check(passed=True, reason="The turn ended.", ms=90)},
        environment=Environment(
            sixgate="0.1.0",
            dsh_build=f"pypi-{dsh}",
            node="24.1.0",
            pnpm="11.0.0",
            platform="linux-x86_64",
            package_digest=None,
            fingerprint=None,
            sandbox={},
        ),
    )
    return replace(report, **changes)


def stopped(plugin, gate, problem, *, passed=False, log="", **changes):
    """A run that ended at `gate`."""
    stages = {g: Stage(passed=True, ms=250) if g < gate else Stage() for g in GATES}
    stages[gate] = Stage(passed=passed, ms=1500, problem=problem, log=log)
    fields = {
        "stages": stages,
        "verdict": "fail" if passed is False else "pass" if gate == "T5" else "untested",
        "failure_code": problem.code,
        "cause": problem.cause,
        "reason": problem.reason,
        "fix": problem.fix,
        "whose": problem.whose,
        "location": problem.location,
        "calls": [],
        "checks": {},
    }
    return passing(plugin, **fields | changes)


def failing(plugin="broken", **changes):
    return stopped(plugin, "T4", IMPORT_ERROR, **{"log": "booting\nthe last line of the log\n"} | changes)


def failing_twice(plugin="twice"):
    report = failing(plugin)
    return replace(report, stages=report.stages | {"T0": Stage(passed=False, ms=4, problem=PRIVATE)})


def untested(plugin="offline", **changes):
    return stopped(plugin, "T1", OFFLINE, passed=None, **changes)


def troubled(plugin="unlucky"):
    """Trouble outside any gate."""
    return untested(plugin, stages=dict.fromkeys(GATES, Stage()))


def toolless(plugin="quiet", **changes):
    return stopped(plugin, "T5", NO_TOOL, passed=None, **changes)


def tool_failing(plugin="clumsy"):
    calls = [
        Call(tool="greet", arguments={"name": "世界"}, outcome="error", detail="Error: boom"),
        Call(tool="fetch", arguments={}, outcome="untested", detail="It tried the network."),
        Call(tool="fine", arguments={}, outcome="ok"),
    ]
    return stopped(plugin, "T5", TOOL_ERROR, calls=calls)


def check_failing(plugin="sly", **changes):
    check = Check(
        passed=False,
        reason="TypeError: next is not a function",
        fix="Call `next()`, *always*.",
        log="turn log",
    )
    return passing(plugin, checks={"turn": check}, **changes)


def hostile(text=HOSTILE):
    """`text` in every field that a plugin or a foreign file can fill."""
    place = Location(text, 7, 3, text)
    problem = Problem(code="T5_ERROR", cause=text, reason=text, fix=text, whose="author", location=place)
    return stopped(
        text,
        "T5",
        problem,
        log=f"{text}\n{text}",
        dsh=text,
        version=text,
        tested_at=text,
        evidence=text,
        warnings=[text],
        deviations=[text],
        calls=[Call(tool=text, arguments={text: text}, outcome="error", detail=text)],
        checks={text: Check(passed=False, reason=text, fix=text, location=place, log=text)},
    )


def one_of_each():
    makers = passing, toolless, failing, failing_twice, tool_failing, check_failing, untested, troubled
    return [make() for make in makers]
