"""A scratch user with a DSH home, and the real DSH running in it."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import psutil
from deepseek_harness import DeepSeekHarness
from deepseek_harness_runtime import bundled_runtime_path

from sixgate.host.cache import cache_folder
from sixgate.host.toolchain import ensure_bwrap
from tests.bundle.model import script

DSH = bundled_runtime_path()


@cache
def _shell_sandbox():
    """On Linux, DSH's own `bash` tool needs bubblewrap on PATH."""
    return [ensure_bwrap().parent] if sys.platform == "linux" else []


@dataclass
class User:
    """HOME and DSH_HOME are scratch, and the model is local."""

    home: Path
    tools: Path
    """The folder that holds node and pnpm."""

    @classmethod
    def create(cls, folder, tools):
        user = cls(folder / "用户 home", tools)
        user.project.mkdir(parents=True, exist_ok=True)
        return user

    @property
    def dsh_home(self):
        return self.home / ".dsh"

    @property
    def project(self):
        return self.home / "project"

    def profile(self, name="sdk"):
        return self.dsh_home / "profiles" / name

    def package(self, profile="sdk"):
        """The installed bundle. Its files are hard links: use `replace` to change one."""
        return self.profile(profile) / "node_modules" / "sixgate"

    def env(self, model=None):
        """To be laid over `os.environ`."""
        folders = ("CONFIG", "DATA", "CACHE", "STATE")
        return {
            "HOME": str(self.home),
            "USERPROFILE": str(self.home),
            **{f"XDG_{name}_HOME": str(self.home / ".xdg" / name.lower()) for name in folders},
            "DSH_HOME": str(self.dsh_home),
            "DSH_TELEMETRY_DISABLED": "1",
            "SIXGATE_CACHE": str(cache_folder()),
            "PKG_NATIVE_CACHE_PATH": str(cache_folder() / "test-native"),
            "NODE_COMPILE_CACHE": str(cache_folder() / "test-compiled"),
            "PATH": os.pathsep.join(map(str, [self.tools, os.environ["PATH"], *_shell_sandbox()])),
            "DEEPSEEK_API_KEY": "scripted" if model else "",
            "DEEPSEEK_BASE_URL": model.url if model else "",
        }

    def run(self, *command, model=None, env=None):
        env = os.environ | self.env(model) | (env or {})
        return subprocess.run(
            command,
            env=env,
            cwd=self.project,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
        )

    def sixgate(self, command, profile="sdk", python=sys.executable):
        return self.run(python, "-m", "sixgate", command, "--profile", profile, "--dsh", DSH)

    def adopt(self, other, profile):
        """Take a copy of another user's profile, which is much faster than installing."""

        def copy(source, target):
            (os.link if "sixgate" in Path(source).relative_to(other.home).parts else shutil.copy)(
                source, target
            )

        shutil.copytree(other.profile(profile), self.profile(profile), symlinks=True, copy_function=copy)

    def configure(self, patch, profile="sdk"):
        """Write the profile's cordis.patch.yml, from text or from a list of rows."""
        text = patch if isinstance(patch, str) else json.dumps(patch)
        (self.profile(profile) / "cordis.patch.yml").write_text(text, encoding="utf-8")

    @contextmanager
    def boot(self, model, *plugins, env=None, profile="sdk"):
        """Run DSH under its SDK, with the test's own `plugins` (paths of .mjs files) loaded too."""
        overlay = self.home / "overlay.yml"
        rows = [{"id": f"test-{path.stem}", "name": str(path)} for path in plugins]
        overlay.write_text(json.dumps([{"insert": rows}]), encoding="utf-8")
        with DeepSeekHarness(
            profile=profile,
            cwd=str(self.project),
            env=self.env(model) | (env or {}),
            patches=(str(overlay),),
            initialize_timeout_seconds=180,
        ) as sdk:
            yield Host(sdk)


@dataclass
class Outcome:
    """What the model got back for one tool call, and what a person was asked about it."""

    text: str
    failed: bool
    questions: list[str]


@dataclass
class Host:
    sdk: DeepSeekHarness

    @property
    def process(self):
        return psutil.Process(self.sdk.client._proc.pid)

    def pythons(self):
        """The bundle's live child processes."""
        found = []
        for child in self.process.children():
            with suppress(psutil.NoSuchProcess):
                found += [child] if any(word.endswith("start.py") for word in child.cmdline()) else []
        return found

    def turn(self, *steps, session=None):
        """One turn in which the model takes these steps; in a new session unless an id is given."""
        return self.sdk.run(script(*steps), session_id=session)

    def calls(self, *steps, session=None):
        """The `Outcome` of each tool call in one turn."""
        result = self.turn(*steps, session=session)
        assert result.finish_reason == "completed", result.events[-1]
        return outcomes(result.events)

    def call(self, tool, session=None, **arguments):
        (outcome,) = self.calls((tool, arguments), session=session)
        return outcome


def outcomes(events):
    found, questions = [], []
    for event in events:
        if event["type"] == "approval/asked":
            questions.append(event["data"]["reason"])
        elif event["type"] == "tool/result":
            message = event["data"]["message"]
            text = "".join(block.get("text", "") for block in message["content"])
            found.append(Outcome(text, bool(message.get("isError")), questions))
            questions = []
    return found


def bash(command):
    return "bash", {"command": command, "description": "Run a command"}


def replace(path, text):
    """Change a file without changing its other hard links."""
    path.unlink(missing_ok=True)
    path.write_text(text, encoding="utf-8")


def has_ended(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
