"""T5 on the real host."""

import os

import pytest

from tests.gates.outcome import case, letters
from tests.plugins import module, tool

IMPORTS = "import fs from 'node:fs'; import { execFileSync } from 'node:child_process'"
# Inside the offline sandbox, where this name cannot even be looked up.
FETCH = "await fetch('https://api.fixture.invalid/')"
BLOCK = "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)"
BASH = "const result = await ctx.tools.execute({ callId: 'inner', name: 'bash', signal: exec.signal, agent: exec.agent, arguments: { command: 'echo $((6 * 7))', description: 'Multiply' } })"

PAUSE = "await new Promise(done => setTimeout(done, 1500))"
NOTE = "{ id: crypto.randomUUID(), role: 'user', content: [{ type: 'text', text: 'Hi' }], source: { kind: 'user' } }"
ASK_MODEL = f"for await (const _ of ctx.get('llm').stream({{ ...ctx.get('agentDefaultModel').currentSelection(), messages: [{NOTE}] }}));"
WANT_APPROVAL = "ctx.on('tools/pre-execute', () => ({ kind: 'ask', reason: 'fixture' }))"


def needing(**properties):
    return {"type": "object", "properties": properties, "required": list(properties)}


def tools(*statements):
    return module(*statements, imports=IMPORTS)


CASES = {
    "throws": case(
        "PPPPPF",
        "T5_ERROR",
        "tool-error",
        "TypeError: fixture",
        at="index.js:7",
        code=tool(body="throw new TypeError('fixture')"),
    ),
    "bad output": case("PPPPPF", "T5_ERROR", "tool-output", "invalid output", code=tool(body="return 42")),
    "never answers": case(
        "PPPPPF", "T5_TIMEOUT", "tool-timeout", "fx_tool", code=tool(body="await new Promise(() => {})")
    ),
    "spins for 11 s": case(
        "PPPPPF",
        "T5_TIMEOUT",
        "tool-timeout",
        code=tool(body="for (const end = Date.now() + 11000; Date.now() < end; ); return ''"),
    ),
    "takes 7 s": case(
        "PPPPPP", None, None, code=tool(body="await new Promise(done => setTimeout(done, 7000)); return ''")
    ),
    "asks for approval": case("PPPPPP", None, None, code=module(WANT_APPROVAL, tool())),
    "asks for approval after another steered the agent": case(
        "PPPPPP",
        None,
        None,
        code=module(
            WANT_APPROVAL, tool("fx_a", f"exec.agent.steer({NOTE}); {PAUSE}; return ''"), tool("fx_b")
        ),
    ),
    "asks for approval after the plugin began a turn": case(
        "PPPPPP",
        None,
        None,
        code=module(
            WANT_APPROVAL,
            f"ctx.on('agent/created', ({{ agent }}) => void setTimeout(() => agent.followup({NOTE})))",
            tool("fx_a", f"{PAUSE}; return ''"),
            tool("fx_b"),
        ),
    ),
    "fails after steering the agent": case(
        "PPPPPF", "T5_ERROR", "tool-error", code=tool(body=f"exec.agent.steer({NOTE}); {PAUSE}; throw 1")
    ),
    "fails after asking the model": case(
        "PPPPPU",
        None,
        "needs-network",
        "real model",
        code=module(*(tool(name, f"{ASK_MODEL} throw 1") for name in ("fx_a", "fx_b", "fx_c"))),
    ),
    "fails while something else asks the model": case(
        "PPPPPF",
        "T5_ERROR",
        "tool-error",
        code=module(
            f"setInterval(async () => {{ try {{ {ASK_MODEL} }} catch {{}} }}, 300)",
            tool(body=f"{PAUSE}; throw 1"),
        ),
    ),
    "is the agent's own": case(
        "PPPPPP",
        None,
        None,
        "fx_tool",
        code=f"ctx.on('agent/created', ({{ agent }}) => {{ {tool(on='agent.ctx', body='return exec.agent.session.header.cwd')} }})",
    ),
    "comes late": case(
        "PPPPPP", None, None, "fx_tool", quick=False, code=f"setTimeout(() => {{ {tool()} }}, 4000)"
    ),
    "fetches": case("PPPPPU", None, "needs-network", "offline", code=tool(body=FETCH)),
    "fetches in a child": case(
        "PPPPPU",
        None,
        "needs-network",
        code=tools(
            tool(
                body=f"try {{ execFileSync('node', ['-e', `{FETCH}`]) }} catch {{ throw new Error('no luck') }}"
            )
        ),
    ),
    "fails beside a poller": case(
        "PPPPPF",
        "T5_ERROR",
        "tool-error",
        "fixture",
        code=module(
            "setInterval(() => fetch('https://api.fixture.invalid/').catch(() => {}), 50)",
            tool(body="await new Promise(done => setTimeout(done, 500)); throw new Error('fixture')"),
        ),
    ),
    "only says network": case(
        "PPPPPF", "T5_ERROR", "tool-error", code=tool(body="throw new Error('fetch failed: ENOTFOUND')")
    ),
    "fails after another fetched": case(
        "PPPPPF",
        "T5_ERROR",
        "tool-error",
        "fx_b",
        code=module(tool("fx_a", FETCH), tool("fx_b", "throw new Error('no')")),
    ),
    "spawns execPath": case(
        "PPPPPU",
        None,
        "needs-node",
        code=tools(tool(body="execFileSync(process.execPath, ['-p', '1']); throw 1")),
    ),
    "uses DSH's shell, git and the user": case(
        "PPPPPP",
        None,
        None,
        code=tools(
            tool(
                "fx_shell",
                f"{BASH}; if (!result.content[0].text.includes('42')) throw new Error(result.content[0].text); return ''",
            ),
            tool("fx_git", "return String(execFileSync('git', ['log']))"),
            tool(
                "fx_ask",
                "return (await ctx.get('userQuestions').ask({ questions: [{ id: 'a', question: 'Which?' }], agent: exec.agent })).answers[0].custom",
            ),
        ),
    ),
    "uses native addons that the empty host never loads": case(
        "PPPPPP",
        None,
        None,
        code=tools(
            tool(
                "fx_picture",
                "await ctx.get('attachments').saveImage({ data: fs.readFileSync(args.imagePath), mediaType: 'image/png' }); return ''",
                needing(imagePath={"type": "string"}),
            ),
            tool(
                "fx_terminal",
                "const terminal = await ctx.get('subprocess').spawnTerminal({ argv: ['true'], cwd: '/', rows: 24, cols: 80, graceMs: 100, terminalType: 'xterm' }); if ((await terminal.done).exitCode) throw 1; return ''",
            ),
        ),
    ),
    "fails after using DSH's shell": case(
        "PPPPPF", "T5_ERROR", "tool-error", code=tool(body=f"{BASH}; throw new Error('no')")
    ),
    "needs a program that nobody has": case(
        "PPPPPF", "T5_ERROR", "tool-error", "ENOENT", code=tools(tool(body="execFileSync('fx-absent')"))
    ),
    "wants the impossible": case(
        "PPPPPU",
        None,
        "needs-arguments",
        code=tool(parameters=needing(n={"type": "integer", "minimum": 2, "maximum": 1})),
    ),
    "has a pattern": case(
        "PPPPPP",
        None,
        None,
        code=tool(
            body="return /^[A-Z]{3}-\\d{4}$/.exec(args.id)[0]",
            parameters=needing(id={"type": "string", "pattern": "^[A-Z]{3}-\\d{4}$"}),
        ),
    ),
    "uses each temporary folder": case(
        "PPPPPP",
        None,
        None,
        code=tools(
            tool(body="return ['/tmp/', '/var/tmp/', '/dev/shm/'].map(at => fs.mkdtempSync(at)).join()")
        ),
    ),
    "uses paths": case(
        "PPPPPP",
        None,
        None,
        code=tools(
            tool("fx_delete", "fs.rmSync(args.file); return ''", needing(file={"type": "string"})),
            tool(
                "fx_read",
                "return fs.readFileSync(args.filePath, 'utf8')",
                needing(filePath={"type": "string"}),
            ),
            tool("fx_list", "return fs.readdirSync(args.path).join()", needing(path={"type": "string"})),
        ),
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_outcome(name, run, plugin):
    CASES[name].verify(run(plugin(**CASES[name].parts), quick=CASES[name].quick))


def test_every_tool_and_the_turn_get_their_chance_after_the_host_is_lost(run, plugin):
    report = run(
        plugin(code=module(tool("fx_a"), tool("fx_b", "process.exit(3)"), tool("fx_c", BLOCK), tool("fx_d")))
    )
    assert [(call.tool, call.outcome) for call in report.calls] == [
        ("fx_a", "ok"),
        ("fx_b", "error"),
        ("fx_c", "timeout"),
        ("fx_d", "ok"),
    ]
    assert (report.stages["T5"].tool, report.failure_code) == ("fx_b", "T5_ERROR")
    assert "process.exit(3)" in report.reason
    assert report.checks["turn"].passed


def test_the_addon_that_every_session_needs_is_not_unpacked_again(run, plugin):
    body = r"throw new Error(fs.readFileSync('/proc/self/maps', 'utf8').match(/\S+system\.node/)[0])"
    assert "Error: /opt/warm/native/" in run(plugin(code=tools(tool(body=body)))).reason


def test_a_program_that_only_the_sandbox_lacks_is_not_the_plugins_fault(run, plugin, tmp_path, monkeypatch):
    (tmp_path / "fx-program").touch(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    assert run(plugin(code=tools(tool(body="execFileSync('fx-program')")))).cause == "needs-program"


def test_on_a_host_without_an_agent_what_needs_one_is_untested(run, plugin, old_rig):
    code = module(tool("fx_a"), tool("fx_b", "return exec.agent.session.header.cwd"))
    report = run(plugin(code=code), on=old_rig)
    assert (letters(report), report.cause) == ("PPPPPU", "needs-agent")
    assert [call.outcome for call in report.calls] == ["ok", "untested"]
    assert report.checks["turn"].passed is None
