"""A remote is a device beside the table's own: it paints the same model, with its own menu and entry."""

import subprocess
import sys

import msgspec
import pytest

from narrator.host.menus.navigator import Row, Words
from narrator.screen.building import touches
from narrator.screen.inputs import Key, MenuKey, Offer, Pick, Press, Release, Touch, Typed
from tests.playing import TEN

ROLES = [f"role {seat} {role}" for seat, role in TEN.items()]


def tap(device, *labels):
    """As a browser does it: through JSON, by what it reads on the screen."""
    for label in labels:
        screen = msgspec.json.decode(msgspec.json.encode(device.screen()))
        body, panel = screen["body"], screen.get("panel", {})
        parts = [*body.get("tiles", ()), *body.get("rows", ()), *screen.get("offers", ()), *screen.get("bar", ())]
        parts += [screen.get("menu"), panel.get("answer")]
        part = next(it for it in parts if it and label in (it.get("label"), it.get("figure")))
        assert device.touch(msgspec.convert(part["gives"], Touch), screen["stamp"])


def test_the_screen_model_and_its_device_load_no_pygame():
    program = "import sys, narrator.screen.building, narrator.host.loop; sys.exit('pygame' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


def test_each_device_has_its_own_menu_and_types_its_own_names(new_room):
    room = new_room(screen=False)
    phone, tablet = room.loop.attach(), room.loop.attach()
    tap(phone, "☰", "Players", "Add a name")
    assert phone.touch(Typed("Fox\0"), phone.screen().stamp)
    tap(phone, "Draw the seats")
    tap(tablet, "☰")
    assert [tile.name for tile in phone.screen().body.tiles if tile.name] == ["Fox"]
    assert (tablet.screen().title, room.loop.menu.is_open) == ("Menu", False)


def test_a_seats_tile_offers_what_can_be_done_to_that_seat(room):
    phone = room.give(*ROLES, "start").until("speech").loop.attach()
    tap(phone, "3")
    screen = phone.screen()
    assert (screen.offers[0].label, screen.panel.detail) == ("Foul", "Touch a seat")
    tap(phone, "Foul", "5", "Remove")
    assert (room.state.fouls, len(room.state.alive)) == ({3: 1}, 10)
    tap(phone, "Confirm")
    assert 5 not in room.state.alive


def test_a_touch_that_is_late_or_was_never_offered_is_dropped(room):
    phone = room.give(*ROLES, "start").until("speech").loop.attach()
    stamp = phone.screen().stamp
    room.give("next").until("speech")
    assert not phone.touch(Press(Key.NEXT), stamp)
    for touch in (Pick(11), Offer("remove"), Typed("Fox"), MenuKey.CHOOSE):
        assert not phone.touch(touch, phone.screen().stamp)
    assert room.state.seat == 2


def test_by_day_a_remote_holds_a_secret_only_while_its_button_is_held(room):
    phone = room.give(*ROLES, "start").until("speech").loop.attach()
    before = phone.screen()
    assert room.give("swap 2 3").notice.detail and phone.screen().panel == before.panel
    assert (Press(Key.ROLES), True) in touches(before)
    tap(phone, "Roles")
    assert phone.screen().body.rows[2].label == "Don" and room.shown.body != phone.screen().body
    phone.touch(Release(), "")
    assert b"Don" not in msgspec.json.encode(phone.screen())


@pytest.mark.parametrize("before", [[], ["start", "draw"]])
def test_four_digits_on_the_tables_own_pad_are_a_remotes_code(room, before):
    codes = []
    room.give(*before).run(20).loop.device.on_pair = codes.append
    entries = len(room.evening.table.journal.entries)
    room.keys("0 8 2 1 Enter")
    assert (codes, len(room.evening.table.journal.entries), room.controls.scoring) == (["0821"], entries, None)


def test_an_offer_has_a_button_between_games_and_is_the_menus_first_row(room):
    taken = []
    room.evening.offer = lambda menu: Row(Words("Lesson"), lambda: taken.append(1), note=Words("Teach me your voice."))
    assert room.run(1).shown.strip.text == "Teach me your voice."
    tap(room.loop.device, "Lesson")
    assert (taken, room.scene.page.items[0].label) == ([1], "Lesson")
    assert room.leave_menu().give("start").scene.offer is None
