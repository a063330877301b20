"""The settings card, in DSH's own web UI in Chromium."""

import os
import re
import shutil
import subprocess
from contextlib import contextmanager
from importlib.resources import files

import pytest
from playwright.sync_api import expect, sync_playwright

from sixgate.advisor.settings import Settings
from sixgate.syntax import yaml
from tests.bundle.harness import DSH

CHROMIUM = shutil.which("chromium")
MEND = files("sixgate.host") / "js" / "mend_web_ui.mjs"


@contextmanager
def web_ui(user, model):
    patch = user.home / "mend.yml"
    patch.write_text(f"- insert: [{{id: mend, name: '{MEND}'}}]", encoding="utf-8")
    command = [DSH, "--profile", "web", "--patch", patch, "--no-open", "--port", "0"]
    env = os.environ | user.env(model)
    with subprocess.Popen(command, env=env, cwd=user.project, stdout=subprocess.PIPE, text=True) as dsh:
        try:
            yield next(line.split()[2] for line in dsh.stdout if line.startswith("dsh web: "))
        finally:
            dsh.terminate()


def open_card(browser, url, locale, errors):
    page = browser.new_page(locale=locale, viewport={"width": 1200, "height": 1150})
    page.set_default_timeout(120_000)
    page.on("pageerror", errors.append)
    page.add_init_script("Object.defineProperty(navigator, 'onLine', {get: () => true})")
    notice = page.get_by_role("dialog").get_by_role("button", name=re.compile("Continue|继续"))
    page.add_locator_handler(notice, lambda button: button.click())
    page.goto(url)
    page.get_by_role("button", name=re.compile("^(Plugins|插件)$")).click()
    page.get_by_text("sixgate", exact=True).click()
    return page


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
def test_the_card(new_user, model, tmp_path):
    user = new_user("web")
    user.configure([{"id": "advisor", "config": {"minSeverity": "<b>loud</b>"}}], "web")
    errors = []
    expect.set_options(timeout=60_000)

    def saved():
        rows = yaml.load((user.profile("web") / "cordis.patch.yml").read_bytes())
        return next(row["config"] for row in rows if row.get("id") == "advisor")

    with web_ui(user, model) as url, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])
        page = open_card(browser, url, "en-US", errors)
        state, save = page.locator("#sixgate-state"), page.get_by_role("button", name="Save", exact=True)
        expect(state).to_have_text("Off")
        defaults = Settings()
        for label, value in {
            "Cooldown, in turns": defaults.immune_turns,
            "Messages per review": defaults.max_delta_messages,
            "Tokens per session": defaults.max_session_tokens,
        }.items():
            expect(page.get_by_label(label)).to_have_attribute("placeholder", str(value))

        page.get_by_role("switch", name="Review each turn").click()
        save.click()
        expect(state).to_contain_text("minSeverity must be nit, concern or blocker, not '<b>loud</b>'")
        page.get_by_role("tab", name="Concern").click()
        save.click()
        expect(state).to_have_text("Held off until a provider and a model are set")

        page.get_by_label("Cooldown, in turns").fill("-2")
        expect(save).to_be_disabled()
        page.get_by_label("Cooldown, in turns").fill("5")
        page.get_by_label("Fill in from a configured model").select_option(index=1)
        save.click()
        expect(state).to_have_text("On")
        page.screenshot(path=tmp_path / "en.png")
        chosen = {
            key: page.get_by_label(key.title(), exact=True).input_value() for key in ("provider", "model")
        }
        assert saved() == {"enabled": True, "minSeverity": "concern", "immuneTurns": 5, **chosen}
        page.close()

        page = open_card(browser, url, "zh-CN", errors)
        page.emulate_media(color_scheme="dark")
        page.get_by_label("模型", exact=True).fill("")
        page.get_by_role("button", name="保存", exact=True).click()
        expect(page.locator("#sixgate-state")).to_have_text("暂未运行：请设置模型")
        expect(page.get_by_text("工具调用哨兵").first).to_be_visible()
        page.screenshot(path=tmp_path / "zh.png")
    assert errors == []
