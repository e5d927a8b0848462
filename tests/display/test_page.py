"""The page in headless Chromium."""

import json
import socket
import subprocess
import sys
from contextlib import closing, contextmanager

import pytest
from playwright.sync_api import expect

from narrator import language
from narrator.display import Content, FinalScore, LeaderRow, Leaders, server
from narrator.records import notes
from narrator.serving import Address, live
from tests.browser import checked_page, chromium
from tests.display.watching import free_port
from tests.playing import TEN, Game, sport
from tests.records.club import note

pytestmark = pytest.mark.devices
TELEVISION, OLD_TABLET, PHONE = ({"width": w, "height": h} for w, h in ((1280, 720), (1024, 768), (360, 700)))


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    with checked_page(browser, viewport=TELEVISION) as page:
        yield page


@contextmanager
def console(*flags):
    """`narrator console` in a process of its own, which is killed at the end as by a power cut."""
    command = [sys.executable, "-m", "narrator", "console", "--json", *map(str, flags)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as process:

        def play(*lines):
            for line in lines:
                print(line, file=process.stdin, flush=True)
                assert json.loads(process.stdout.readline())["ok"], line

        try:
            assert json.loads(process.stdout.readline())["ok"]
            yield play
        finally:
            process.kill()


def test_the_page_follows_a_game_through_a_restart_and_loads_nothing_else(page, tmp_path):
    port, asked = free_port(), []
    flags = ["--display", port, "--journal", tmp_path / "game.jsonl"]
    stage, timer, lost = page.locator(".who"), page.locator("#timer"), page.get_by_text("Reconnecting")
    page.on("request", lambda request: asked.append(request.url))
    with console(*flags) as play:
        page.goto(f"http://127.0.0.1:{port}/")
        expect(stage).to_have_text("Take your seats")
        play(*(f"role {seat} {role}" for seat, role in TEN.items()), "start")
        expect(stage).to_have_text("The narrator calls mafia")
        play("wait", "wait", "wait", "nominate 7", "next", "nominate 3", "foul 8", "wait 20")
        expect(timer).to_have_text("0:40")
        expect(stage).to_have_text("Speech Seat 2")
        expect(page.locator("#seat-8").get_by_label("Fouls: 1")).to_be_visible()
        expect(page.locator(".tally")).to_have_count(0)
        expect(lost).to_be_hidden()
    expect(lost).to_be_visible()
    expect(timer).to_be_hidden()
    with console(*flags) as play:
        expect(page.get_by_text("Paused")).to_be_visible()
        expect(lost).to_be_hidden()
        expect(timer).to_have_text("0:40")
        play("resume", *["next"] * 9, "votes 6")
        expect(page.locator(".tally li")).to_have_text(["No. 7 6", "No. 3 –"])
        play("votes 4")
        expect(stage).to_have_text("Last word Seat 7")
        expect(page.locator("#seat-7")).to_have_text("7 voted out")
        play("remove 2", "remove 10", "next")
        expect(stage).to_have_text("Winner red")
        expect(page.locator("#seat-4")).to_have_text("4")
        play("sheet")
        expect(page.locator("#seat-4")).to_have_text("4 Sheriff 1")
    assert [url for url in asked if url != f"http://127.0.0.1:{port}/events"] == [f"http://127.0.0.1:{port}/"]


def test_the_page_notices_a_connection_that_has_gone_silent(page, watch, monkeypatch):
    monkeypatch.setattr(live, "HEARTBEAT_SECONDS", 600)
    page.clock.install()
    page.goto(f"http://127.0.0.1:{watch(sport()).port}/")
    expect(page.locator("#timer")).to_have_text("1:00")
    with page.expect_request("**/events"):
        page.clock.run_for(14_000)
    expect(page.locator("#timer")).to_be_visible()


def test_a_name_stays_text_and_the_page_takes_up_another_language(page, watch):
    names = {1: "<img src=x onerror=alert(1)>", 2: "</script><b>{{ 7*7 }}", 3: 'Fox &amp; "Owl" data: x'}
    watched = watch(sport().until("speech"))
    note(watched.game, notes.names, names)
    watched.show()
    page.goto(f"http://127.0.0.1:{watched.port}/")
    watched.game.console.language = language.load("ar")
    watched.show()
    expect(page.locator("h1")).to_have_text("اليوم 1")
    expect(page.locator(".seats .name")).to_have_text(list(names.values()))
    expect(page.locator("img, .name *")).to_have_count(0)
    assert page.locator("#seat-1").bounding_box()["x"] > page.locator("#seat-2").bounding_box()["x"]


def test_the_overlay_is_a_strip_on_a_transparent_ground(page, watch):
    page.goto(f"http://127.0.0.1:{watch(sport().until('speech')).port}/?overlay")
    expect(page.locator("#timer")).to_have_text("1:00")
    for ground in ("html", "body", "#board"):
        expect(page.locator(ground)).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    assert page.locator("#board").bounding_box()["y"] > 0.8 * TELEVISION["height"]


CLASHES = """() => {
    const parts = [...document.querySelectorAll("h1, .notice, .who, #timer, .tally li, .seats li, .leaders")];
    const boxes = parts.map(it => [it.id || it.className, it.getBoundingClientRect()]).filter(([, it]) => it.width);
    const scrolls = innerWidth < innerHeight;
    const outside = it => it.left < 0 || it.top < 0 || it.right > innerWidth || (!scrolls && it.bottom > innerHeight);
    const meet = (a, b) => a.left + 1 < b.right && b.left + 1 < a.right && a.top + 1 < b.bottom && b.top + 1 < a.bottom;
    return boxes.filter(([, a]) => outside(a) || boxes.some(([, b]) => a !== b && meet(a, b))).map(([name]) => name);
}"""


@pytest.mark.parametrize("code", language.available())
def test_fifteen_seats_with_the_longest_names_fit_every_screen(page, watch, code):
    watched = watch(Game("party", players=15, lang=code))
    note(watched.game, notes.names, {seat: f"{'W' * 38}{seat}" for seat in range(1, 16)})
    watched.game.play("deal", "start").until("discussion").play("foul 1")
    watched.game.point({seat: 1 + (seat == 1) for seat in range(1, 15)}).play("pause")
    for ending in ([], ["draw"]):
        watched.game.play(*ending)
        for query, screens in (("", (TELEVISION, OLD_TABLET, PHONE)), ("?overlay", (TELEVISION,))):
            page.goto(f"http://127.0.0.1:{watched.port}/{query}")
            if not ending:
                expect(page.locator("#timer")).not_to_be_empty()
            for screen in screens:
                page.set_viewport_size(screen)
                assert page.evaluate(CLASHES) == [], (ending, query, screen)


@contextmanager
def shown(page, content, query=""):
    listener = socket.create_server(("127.0.0.1", 0))
    with closing(server.Server(listener, content)):
        page.goto(f"http://{Address.of(listener)}/{query}")
        page.wait_for_selector(".name[style]")
        yield


def test_obs_can_add_its_custom_css_and_a_lost_strip_says_so_at_full_strength(page):
    game = sport().until("speech")
    with shown(page, Content(game.console.language, game.table.view(), {1: "Fox"}), "?overlay"):
        page.add_style_tag(content="#timer { color: rgb(1, 2, 3) }")
        expect(page.locator("#timer")).to_have_css("color", "rgb(1, 2, 3)")
    expect(notice := page.get_by_text("Reconnecting")).to_be_visible()
    assert notice.evaluate("it => !it.closest('main') && getComputedStyle(it.closest('#board')).opacity") == "1"


def test_a_long_title_is_whole_and_no_name_breaks_inside_a_word(page):
    game, title = Game("party", players=15, lang="ru"), "Открытый кубок Восточной Сибири по мафии"
    names = dict(enumerate(["Вячеслав", "Александра", "Ш" * 40, "Очень Большая Медведица"], 1))
    content = Content(game.console.language, game.table.view(), names, leaders=Leaders((LeaderRow(1, "Як", 1),), title))
    with shown(page, content):
        words, frame = (page.locator(it).bounding_box() for it in (".leaders h3 bdi", ".leaders h3"))
        assert words["height"] <= frame["height"] + 1
    with shown(page, content, "?overlay"):
        lines = """it => {
            const range = document.createRange();
            range.selectNodeContents(it);
            return [new Set([...range.getClientRects()].map(box => box.top)).size, it.scrollWidth <= it.clientWidth];
        }"""
        found = [it.evaluate(lines) for it in page.locator(".seats .name").all()]
        assert found[:3] == [[1, True], [1, True], [1, False]] and found[3][0] > 1


WORST_CONTRAST = """() => {
    const light = colour => {
        const [r, g, b] = colour.match(/[0-9.]+/g).map(it => ((it / 255 + 0.055) / 1.055) ** 2.4);
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    };
    const ground = it => {
        const { backgroundColor, opacity } = getComputedStyle(it);
        if (opacity < 1) throw Error("faded text");
        return backgroundColor == "rgba(0, 0, 0, 0)" ? ground(it.parentElement) : backgroundColor;
    };
    const texts = [...document.querySelectorAll("#board *")].filter(it => !it.children.length && it.textContent.trim());
    const ratios = texts.map(it => light(getComputedStyle(it).color) / light(ground(it)));
    return Math.min(...ratios.map(it => Math.max(it, 1 / it)));
}"""


def test_all_text_has_enough_contrast_by_day_at_night_and_at_the_end(page):
    game, names = sport().nominate(7, 3).play("foul 7").vote(7, 3), {7: "Fox", 1: "Owl"}
    for go_on in (lambda: None, lambda: game.until("night"), lambda: game.play("draw")):
        go_on()
        view = game.table.view()
        result = FinalScore("draw", TEN, dict.fromkeys(range(1, 11), 1)) if view.winner else None
        for query in ("", "?overlay"):
            with shown(page, Content(game.console.language, view, names, result), query):
                assert page.evaluate(WORST_CONTRAST) >= 4.5


def test_any_other_page_can_be_served_live(page):
    def document(text):
        return f"""<html><head><meta http-equiv="Content-Security-Policy" content="default-src 'none'"></head>
            <body class="hall"><h1>{text}</h1></body></html>"""

    listener = socket.create_server(("127.0.0.1", 0))
    with closing(live.LivePage(listener, document("Round 1"), language.load("en"))) as hall:
        page.goto(f"http://{Address.of(listener)}/")
        expect(page.locator("h1")).to_have_text("Round 1")
        hall.show(document("Round 2"))
        expect(page.locator("h1")).to_have_text("Round 2")
    expect(page.locator("html.lost")).to_have_attribute("data-lost", "Reconnecting…")
