"""Photograph the host's remote in Chromium: python scripts/remote_screenshots.py [FILE] [--lang L] [--tablet]

Without a file it renews the picture in docs/images.
"""

import argparse
import base64
import json
import os
import re
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from display_screenshots import CHROMIUM, NAMES
from playwright.sync_api import Page, sync_playwright


def moments(page: Page, play: Callable[..., None]) -> Iterator[None]:
    """Stops wherever a picture is to be taken."""
    play(f"pair {page.locator('#code', has_text=re.compile('[0-9]')).inner_text()}")
    play("role 2 don", "role 4 sheriff", "role 7 mafia", "role 10 mafia", "start", "wait", "wait", "wait")
    play("nominate 6", "next", "nominate 3", "foul 9", "foul 9", "foul 5", "next", "wait 18")
    page.locator(".time", has_text="0:42").wait_for()
    page.locator(".tile").nth(7).tap()
    page.wait_for_selector(".offers")
    yield
    page.locator(".answers button").first.tap()
    page.wait_for_selector(".bar")
    play(*["next"] * 8, "wait")
    page.wait_for_selector(".counts")
    yield
    play("votes 7", "votes 3", "next", "wait", "wait", "wait 3")
    page.locator(".time", has_text="0:07").wait_for()
    page.locator(".tile").nth(6).tap()
    page.locator(".answers .strong").tap()
    page.wait_for_selector(".answers", state="detached")
    yield


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, nargs="?", default=Path(__file__).parents[1] / "docs/images/remote.png")
    parser.add_argument("--lang", default="en", choices=NAMES)
    parser.add_argument("--tablet", action="store_true")
    args = parser.parse_args()
    width, height = (1024, 768) if args.tablet else (360, 640)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    seats = ",".join(NAMES[args.lang].split()[:10])
    flags = ["--json", "--remote", str(port), "--lang", args.lang, "--seats", seats]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    with tempfile.TemporaryDirectory() as home, sync_playwright() as driver:
        os.environ["NARRATOR_HOME"] = home
        with subprocess.Popen([sys.executable, "-m", "narrator", "console", *flags], **pipes) as console:

            def play(*lines: str) -> None:
                for line in lines:
                    print(line, file=console.stdin, flush=True)
                    assert json.loads(console.stdout.readline())["ok"], line

            console.stdout.readline()
            browser = driver.chromium.launch(**CHROMIUM)
            page = browser.new_page(
                viewport={"width": width, "height": height}, has_touch=True, ignore_https_errors=True
            )
            page.goto(f"https://127.0.0.1:{port}/")
            shots = [base64.b64encode(page.screenshot()).decode() for _ in moments(page, play)]
        sheet = browser.new_page(viewport={"width": len(shots) * (width + 16) - 16, "height": height})
        images = "".join(f'<img src="data:image/png;base64,{it}" style="border-radius: 14px">' for it in shots)
        sheet.set_content(f'<body style="margin: 0; display: flex; gap: 16px">{images}')
        sheet.screenshot(path=args.file, omit_background=True)


if __name__ == "__main__":
    main()
