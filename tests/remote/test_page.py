"""Games by touch, in Chromium at a phone's size."""

import io

import numpy as np
import pygame
import pytest
from playwright.sync_api import expect

from narrator.remote import server
from tests.browser import chromium
from tests.playing import TEN
from tests.remote.touching import TABLET, paired_phone

pytestmark = pytest.mark.devices


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """A busy machine is no lost connection."""
    monkeypatch.setattr(server, "LATE_SECONDS", 60)


def with_roles(room):
    return room.give(*(f"role {seat} {role}" for seat, role in TEN.items()), "start")


def pass_round(thumb):
    """Each player's role, as that player reads it."""
    roles = {}
    for seat in range(1, thumb.room.state.players + 1):
        with thumb.holding(thumb.room.evening.names().get(seat) or thumb.words("screen.seat", seat=seat)) as card:
            roles[seat] = card.locator(".headline").inner_text().lower()
        thumb.tap(thumb.words("screen.deal.pass_on"))
    return roles


def vote_out(thumb, seat, spared):
    thumb.until("speech").tap(seat, "OK", "Next").until("speech").tap(spared, "OK")
    thumb.until("vote").tap(len(thumb.room.state.alive), "OK")
    assert seat not in thumb.until("last_word").room.state.alive


def test_a_sport_game_with_roles_by_touch_alone_and_the_next_one(browser, switch_on):
    room = switch_on()
    with paired_phone(browser, room) as thumb:
        asked = []
        thumb.page.on("request", lambda request: asked.append(request.url))
        thumb.tap("☰", "Choose the seats", "Seat 1").type("<b>Fox</b>").tap("Store")
        while thumb.page.locator(".back").count():
            thumb.tap("Back")
        thumb.shows(".tile:first-child", "<b>Fox</b>").tap("Deal")
        roles = pass_round(thumb)
        assert roles == room.state.roles
        black = [seat for seat, role in roles.items() if role in ("mafia", "don")]
        red = [seat for seat, role in roles.items() if role == "citizen"]
        thumb.tap("I am the host", "Start", "Confirm").until("speech")
        thumb.tap(red[0], "Foul", red[1], "Foul", "Undo", "Confirm")
        assert room.state.fouls == {red[0]: 1}
        with thumb.holding("Roles") as listing:
            expect(listing.locator("li").nth(black[0] - 1)).to_contain_text(roles[black[0]], ignore_case=True)
        vote_out(thumb, black[0], red[0])
        thumb.until("night", role="mafia").tap(red[2], "OK")
        thumb.until("night", role="sheriff").tap(black[1], "OK").shows(".panel", "black")
        assert red[2] not in thumb.until("speech").room.state.alive
        vote_out(thumb, black[1], red[0])
        thumb.until("night", role="mafia").tap("Nobody", "OK").until("speech").tap(black[2], "Remove", "Confirm")
        thumb.until("over").tap(red[0], "+0.1", "+0.1", "OK")
        assert (room.evening.record().winner, room.evening.record().points[red[0]]) == ("town", 1.2)
        thumb.tap("Rematch", "Confirm").shows("h1", "Before the game")
        assert {url.rpartition("/")[0] for url in asked} == {f"https://127.0.0.1:{room.port}"}


def test_a_party_game_in_arabic_with_no_host_and_one_phone_passed_round(browser, switch_on):
    room = switch_on("--rules party --players 5 --no-host --lang ar")
    with paired_phone(browser, room) as thumb:
        words, ok, name = thumb.words, thumb.words("screen.buttons.ok"), room.evening.language.name
        first, second = (it.bounding_box()["x"] for it in thumb.page.locator(".tile").all()[:2])
        assert first > second
        roles = pass_round(thumb.tap(words("screen.buttons.deal")))
        assert roles == {seat: name("roles", role) for seat, role in room.state.roles.items()}
        (mafia,) = (seat for seat, role in room.state.roles.items() if role == "mafia")
        thumb.tap(words("screen.deal.ready"), words("screen.buttons.start"), words("screen.buttons.confirm"))
        thumb.until("night", role="detective").tap(mafia, ok)
        thumb.shows(".secret", str(mafia)).until("discussion")
        expect(thumb.page.locator(".secret")).to_have_count(0)
        thumb.until("vote").tap(mafia, 4, ok, words("screen.buttons.next"))
        assert room.said[-1].endswith("؟")
        room.run(2)
        thumb.tap(words("screen.buttons.confirm")).until("over")
        assert room.evening.record().winner == "town"


def test_a_connection_that_drops_in_a_vote_takes_no_presses_and_comes_back_by_itself(browser, switch_on):
    room = with_roles(switch_on()).until("speech").give("nominate 7", "next").until("speech").give("nominate 3")
    with paired_phone(browser, room) as thumb:
        page = thumb.until("vote").tap(4, "OK").until("vote").page
        place = page.locator(".tile").nth(6).bounding_box()
        page.context.set_offline(True)
        expect(page.get_by_text("No connection")).to_be_visible()
        page.touchscreen.tap(place["x"] + 9, place["y"] + 9)
        page.context.set_offline(False)
        thumb.settled()
        assert room.state.counts == {7: 4}
        room.restart()
        thumb.tap("Resume").until("vote").tap(6, "OK").until("last_word")
        assert 3 not in room.state.alive


def test_a_secret_goes_when_the_page_is_hidden_or_the_narrator_falls_silent(browser, switch_on, monkeypatch):
    hide = """hidden => {
        Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
        return document.getElementById("screen").textContent;
    }"""
    room = with_roles(switch_on()).until("speech")
    with paired_phone(browser, room) as thumb:
        with thumb.holding("Roles") as roles:
            expect(roles).to_contain_text("Sheriff")
            assert thumb.page.evaluate(hide, True) == ""
            thumb.page.evaluate(hide, False)
            expect(thumb.page.locator(".tile")).to_have_count(10)
        monkeypatch.setattr(server, "HEARTBEAT_SECONDS", 600)
        thumb.page.clock.install()
        thumb.page.reload()
        thumb.until("night", role="sheriff").tap(7, "OK").shows(".panel", "black")
        thumb.page.route("**/pair", lambda route: route.abort())
        thumb.page.clock.run_for(61_000)
        expect(thumb.page.locator("#screen")).to_be_empty()


def light_of(page):
    pixels = pygame.surfarray.array3d(pygame.image.load(io.BytesIO(page.screenshot()))) / 255
    return (np.where(pixels < 0.04045, pixels / 12.92, ((pixels + 0.055) / 1.055) ** 2.4) @ [0.21, 0.72, 0.07]).mean()


@pytest.mark.parametrize("code", ["en", "de", "ar"])
def test_at_night_the_page_gives_off_the_same_light_whatever_the_answer(browser, switch_on, code):
    room = with_roles(switch_on(f"--lang {code}")).until("speech")
    with paired_phone(browser, room) as thumb:
        thumb.until("night", role="sheriff")
        lights = [light_of(thumb.page)]
        for seat in (7, 1):
            lights += [light_of(thumb.tap(it).page) for it in (seat, thumb.words("screen.buttons.ok"))]
    assert max(lights) < 0.03 and max(lights) / min(lights) < 1.003


def test_fifteen_long_names_fit_a_phone_and_a_tablet(browser, switch_on):
    names = ",".join(f"{'Ш' * 30}{seat}" for seat in range(15))
    room = switch_on(f"--rules party --players 15 --lang ru --seats {names}").give("deal", "start").until("discussion")
    with paired_phone(browser, room) as thumb:
        for size in (thumb.page.viewport_size, TABLET, {"width": 640, "height": 360}):
            thumb.page.set_viewport_size(size)
            thumb.tap(15, thumb.words("screen.buttons.cancel"))
