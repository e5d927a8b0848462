"""A finger on a phone in Chromium."""

import re
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.browser import checked_page

PHONE, TABLET = {"width": 360, "height": 640}, {"width": 1024, "height": 768}
MISFITS = """() => [...document.querySelectorAll("button:enabled")].filter(it => {
    const { left, right, bottom, width, height } = it.getBoundingClientRect();
    const isOutside = left < 0 || right > innerWidth || (bottom > innerHeight && !it.closest("ol"));
    return isOutside || Math.min(width, height) < 47.9;
}).map(it => it.textContent)"""


class Thumb:
    def __init__(self, page, room):
        self.page, self.room = page, room
        self._input = page.context.new_cdp_session(page)

    def words(self, key, **facts):
        return self.room.evening.language.text(key, **facts)

    def settled(self):
        """Waits until the page shows what the narrator has for it now."""
        expect(self.page.locator("h1")).to_be_attached()
        self.page.evaluate("async () => { await link?.queue }")
        self.page.wait_for_function(
            "screen => link?.shown && JSON.stringify(link.shown) === JSON.stringify(JSON.parse(screen))",
            arg=self.room.latest_screen(),
        )
        assert self.page.evaluate(MISFITS) == []
        return self

    def _find(self, target):
        """A number is a seat, a count or a numbered row. Words are a button's or a row's."""
        exactly = re.compile(f"^{re.escape(str(target))}$")
        part = self.page.locator(".figure" if isinstance(target, int) else "bdi", has_text=exactly)
        found = self.settled().page.locator("button:enabled", has=part)
        assert found.count(), f"no {target} among {self.page.locator('#screen').inner_text()!r}"
        return found.last

    def tap(self, *targets):
        for target in targets:
            self._find(target).tap()
        return self.settled()

    def type(self, text):
        self.settled().page.locator("input").fill(text)
        self.page.keyboard.press("Enter")
        return self.settled()

    @contextmanager
    def holding(self, target):
        box = self._find(target).bounding_box()
        point = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        self._input.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [point]})
        expect(secret := self.page.locator("main .secret")).to_be_visible()
        yield secret
        self._input.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        expect(secret).to_have_count(0)

    def until(self, *arguments, **how):
        self.room.until(*arguments, **how)
        return self.settled()

    def shows(self, selector, text):
        expect(self.page.locator(selector)).to_contain_text(text)
        return self


@contextmanager
def paired_phone(browser, room, size=PHONE):
    options = {"viewport": size, "has_touch": True, "is_mobile": True, "ignore_https_errors": True}
    with checked_page(browser, device_scale_factor=2, **options) as page:
        page.goto(f"https://127.0.0.1:{room.port}/")
        expect(code := page.locator("#code")).to_have_text(re.compile(r"\d{4}"))
        expect(page.locator("#screen")).to_be_empty()
        room.type_code(code.inner_text())
        expect(page.locator("h1")).to_be_visible()
        yield Thumb(page, room).settled()
