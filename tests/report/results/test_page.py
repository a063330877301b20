"""The page, in real Chromium. One test drives it all, because a browser is costly to start."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from sixgate.report.results.page import Page
from tests.report.results import samples

CHROMIUM = shutil.which("chromium")
INJECT = """() => {
  try { document.body.insertAdjacentHTML("beforeend", "<b>x</b>"); } catch { return "refused"; }
}"""


@pytest.fixture
def page(tmp_path):
    crowd = (samples.failing(f"crowd-{number}", log=f"log of {number}") for number in range(250))
    rendering = Page().extend([*samples.one_of_each(), samples.hostile()]).extend(crowd)
    with (path := tmp_path / "index.html").open("w", encoding="utf-8") as out:
        rendering.write(out)
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
        page.trouble = []
        page.on("console", lambda message: page.trouble.append(message.text))
        page.on("pageerror", page.trouble.append)
        page.on(
            "request", lambda request: request.url.startswith(path.as_uri()) or page.trouble.append(request)
        )
        page.goto(path.as_uri())
        yield page


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
def test_the_page(page):
    count, search, details = page.locator("#count"), page.locator("#search"), page.locator(".details")
    expect(count).to_have_text("259 of 259")
    expect(page.locator(".totals")).to_have_text("2 passed 255 failed 2 untested")
    expect(page.locator("#gates [value='T4 Boot']")).to_contain_text(
        "1.9% 5 passed · 252 failed · 2 untested"
    )
    expect(page.locator("#codes [value=ESM_DEFECT] b")).to_have_text("252")

    page.click("#more")
    expect(page.locator(".row")).to_have_count(100)

    search.fill("CROWD-249 definetol")
    expect(count).to_have_text("1 of 259")
    for text in samples.IMPORT_ERROR.reason, samples.IMPORT_ERROR.fix, "index.js:3:10", "log of 249":
        expect(details).to_contain_text(text)

    search.fill("")
    page.click("#codes [value='turn check']")
    page.reload()
    expect(page.locator(".row .badge.fail")).to_have_text("turn check")
    expect(details).to_contain_text("Call `next()`")

    page.click(".chip")
    search.fill("onerror")
    expect(details.locator(".log").first).to_contain_text('</script><img src=x onerror="window.hacked=1">')
    assert page.evaluate("[window.hacked, document.images.length, document.links.length]") == [None, 0, 0]
    assert page.trouble == []
    assert page.evaluate(INJECT) == "refused"
