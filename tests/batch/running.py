"""Run the real command, and watch what it leaves behind."""

import json
import subprocess
import sys
from contextlib import contextmanager, suppress

import psutil

from tests.plugins import write_plugin
from tests.waiting import eventually

COMMAND = [sys.executable, "-m", "sixgate", "test"]


def sixgate_test(folder, *arguments, **options):
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=900, **options)


@contextmanager
def started(command, folder, **options):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
    with subprocess.Popen(command, cwd=folder, text=True, start_new_session=True, **streams) as process:
        try:
            yield process
        finally:
            for member in reversed(family(process)):
                with suppress(psutil.NoSuchProcess):
                    member.kill()


def reports(stdout):
    return {report["plugin"]: report for report in map(json.loads, stdout.splitlines())}


def unreadable_plugin(folder):
    """It fails at T0, which costs next to nothing."""
    return write_plugin(folder, files={"package.json": "{"})


def family(process):
    with suppress(psutil.NoSuchProcess):
        if process.poll() is None:
            return [root := psutil.Process(process.pid), *root.children(recursive=True)]
    return []


def hosts(process):
    """The sandboxes under it in which DSH was asked to boot."""
    found = []
    for member in family(process):
        with suppress(psutil.Error):
            found += [member] if "--no-open" in member.cmdline() else []
    return found


def alive(processes):
    found = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            found += [process] if process.is_running() and process.status() != psutil.STATUS_ZOMBIE else []
    return found


def until(condition, seconds=600):
    return eventually(condition, seconds, pause=0.2)
