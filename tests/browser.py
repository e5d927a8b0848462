"""Debian's Chromium, headless, which can reach nothing but the loopback."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
expect.set_options(timeout=30_000)


@contextmanager
def chromium():
    program = shutil.which("chromium")
    assert program, "Chromium is not on the PATH. scripts/test installs it."
    with sync_playwright() as driver, driver.chromium.launch(executable_path=program, args=OFFLINE) as browser:
        yield browser


@contextmanager
def checked_page(browser, **options):
    """A page in a browser profile of its own. An error in its script, or a breach of its policy, fails the test."""
    with browser.new_context(**options) as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        yield page
        assert not faults
