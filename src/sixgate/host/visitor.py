"""Runs inside the sandbox: starts DSH, loads its page in Chromium, and prints what it saw as JSON.

It imports nothing of sixgate, which the sandbox does not show.
"""

import json
import re
import subprocess
import sys
import threading
from typing import IO

from playwright.sync_api import ConsoleMessage, Error, Page, sync_playwright

_KEPT_ERRORS = 40
_SETTLE_MS = 700
# The sandbox has only a loopback, and the page waits for as long as the browser says that it is offline.
_ONLINE = "Object.defineProperty(Navigator.prototype, 'onLine', { get: () => true })"
_FINISHED = """() => {
  const text = document.body?.innerText ?? ''
  if (document.querySelector('[data-dsh-boot]')) seen = true
  else if (window.seen) return true
  return text.includes('Failed to load plugins') || (text.trim() && !text.includes('Loading plugins'))
}"""
_FROM_PLUGINS = """function () {
  const real = this.filter(error => Object.hasOwn(error, 'stack') && Object.hasOwn(error, 'message'))
  const thrown = real.filter(error => /(apply|callback|_execute)\\b.*[/]plugins[/]/.test(error.stack))
  return thrown.map(error => String(error).slice(0, 2000))
}"""


def _address(output: IO[bytes]) -> str:
    for line in output:
        if found := re.search(rb"^dsh web: (http://127\.0\.0\.1:\S+)", line):
            threading.Thread(target=lambda: all(iter(lambda: output.read(1 << 16), b"")), daemon=True).start()
            return found[1].decode()
    sys.exit("DSH ended before it served its page.")


def _kept_errors(page: Page) -> list[str]:
    """The page neither shows nor logs what a plugin's `apply` threw, but the error is still on its heap."""
    devtools = page.context.new_cdp_session(page)
    prototype = devtools.send("Runtime.evaluate", {"expression": "Error.prototype"})["result"]["objectId"]
    found = devtools.send("Runtime.queryObjects", {"prototypeObjectId": prototype})["objects"]["objectId"]
    call = {"objectId": found, "functionDeclaration": _FROM_PLUGINS, "returnByValue": True}
    return list(devtools.send("Runtime.callFunctionOn", call)["result"].get("value", []))[:_KEPT_ERRORS]


def _look(page: Page, address: str) -> None:
    errors: list[str] = []

    def note(text: str) -> None:
        if len(errors) < _KEPT_ERRORS:
            errors.append(text[:2000])

    def logged(message: ConsoleMessage) -> None:
        if message.type == "error":
            note(message.text)

    page.on("pageerror", lambda error: note(f"{error.name}: {error.message}"))
    page.on("console", logged)
    page.add_init_script(_ONLINE)
    page.set_default_timeout(0)
    print(json.dumps({"errors": errors}), flush=True)
    try:
        page.goto(address, wait_until="commit")
        page.wait_for_function(_FINISHED, polling=100)
        # A component that throws while it renders empties the page just after it appears.
        page.wait_for_timeout(_SETTLE_MS)
        text = page.inner_text("body")[:2000]
        kept = _kept_errors(page) if "Failed to load plugins" in text else []
    except Error as error:
        text, kept = "", [error.message]
    print(json.dumps({"text": text, "errors": errors, "kept": kept}), flush=True)


def main(chromium: str, *command: str) -> None:
    host = subprocess.Popen(command, stdout=subprocess.PIPE)
    assert host.stdout
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"], timeout=0)
        _look(browser.new_page(locale="en-US"), _address(host.stdout))


if __name__ == "__main__":
    main(*sys.argv[1:])
