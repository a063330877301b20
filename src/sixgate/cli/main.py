"""The entry point. Each command is imported only when it is called."""

import io
import os
import sys

from cyclopts import App, CycloptsError, Parameter

from sixgate import __version__
from sixgate.errors import TroubleError, UsageError
from sixgate.text import inert

COMMANDS = {
    "test": "Run plugins through the six gates on the real DSH, sandboxed.",
    "audit": "Show what a plugin's code can touch, with file and line.",
    "report": "Render saved results, or compare two sets of them.",
    "install": "Add the sentinel, the advisor and plugin_audit to a DSH profile.",
    "uninstall": "Remove them from a DSH profile.",
    "sentinel": "Try the sentinel's rules on tool calls from standard input.",
    "doctor": "Say what is there, what is wrong and what to do.",
}


def _app() -> App:
    app = App(
        name="sixgate",
        help="Test, audit and guard DeepSeek Harness plugins.",
        version=__version__,
        default_parameter=Parameter(negative=()),
        result_action="return_value",
    )
    for order, (name, summary) in enumerate(COMMANDS.items()):
        app.command(f"sixgate.cli.{name}:{name}", name=name, help=summary, sort_key=order)
    return app


def _complain(error: Exception, status: int) -> int:
    print(f"sixgate: {inert(str(error))}", file=sys.stderr)
    return status


def _run() -> int:
    try:
        status = _app()(exit_on_error=False, print_error=False)
        sys.stdout.flush()
    except (CycloptsError, UsageError) as error:
        return _complain(error, 2)
    except BrokenPipeError:
        # The reader has gone; keep the interpreter's last flush from failing too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (TroubleError, OSError) as error:
        return _complain(error, 3)
    except KeyboardInterrupt:
        return 130
    return int(status or 0)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A Windows pipe defaults to a code page that cannot hold plugins' names.
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    sys.exit(_run())
