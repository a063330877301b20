"""Runs the shell steps of action.yml as GitHub's runner would, with its files in a scratch folder."""

import os
import re
import subprocess
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text(encoding="utf-8"))
STEPS = {step["id"]: step for step in ACTION["runs"]["steps"] if "run" in step}


class Runner:
    def __init__(self, scratch):
        self.workspace, self.temp = scratch / "work space", scratch / "temp"
        self.workspace.mkdir()
        self.temp.mkdir()
        self.context = {f"inputs.{name}": spec["default"] for name, spec in ACTION["inputs"].items()}
        self.env = {
            **os.environ,
            "GITHUB_ACTION_PATH": str(ROOT),
            "GITHUB_OUTPUT": str(self.temp / "output"),
            "GITHUB_STEP_SUMMARY": str(self.temp / "summary"),
            "RUNNER_ARCH": "X64",
            "RUNNER_ENVIRONMENT": "self-hosted",
            "RUNNER_OS": "Linux",
            "RUNNER_TEMP": str(self.temp),
        }

    @property
    def summary(self):
        return (self.temp / "summary").read_text(encoding="utf-8")

    def output(self, name):
        return self._expand(ACTION["outputs"][name]["value"])

    def run(self, step, **inputs):
        self.context |= {f"inputs.{name.replace('_', '-')}": value for name, value in inputs.items()}
        env = {name: self._expand(value) for name, value in STEPS[step].get("env", {}).items()}
        (self.temp / "output").write_text("")
        done = subprocess.run(
            ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", STEPS[step]["run"]],
            cwd=self.workspace,
            env=self.env | env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        for line in (self.temp / "output").read_text(encoding="utf-8").splitlines():
            name, _, value = line.partition("=")
            self.context[f"steps.{step}.outputs.{name}"] = value
        return done

    def _expand(self, text):
        return re.sub(r"\$\{\{ (\S+) \}\}", lambda match: self.context[match[1]], text)
