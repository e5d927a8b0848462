"""Finding the remote, and its page in the menu."""

import json
from ipaddress import IPv4Address

from narrator import settings
from narrator.cli import main
from narrator.host import live_remote
from narrator.host.menus import remote as remote_menu
from narrator.remote.service import Remote
from narrator.serving import Address
from tests.records.club import NAMES
from tests.remote.phones import Phone

SPOKEN = "ten, dot, forty-two, dot, zero, dot, one, colon, eight, four, four, three."


def choose(phone, *labels):
    for label in labels:
        screen = phone.screen()
        if screen["body"]["type"] != "menu":
            assert phone.touch(screen["menu"]["gives"], screen["stamp"])
            screen = phone.screen()
        row = next(it for it in screen["body"]["rows"] if it["label"] == label)
        assert phone.touch(row["gives"], screen["stamp"])


def test_with_no_screen_and_no_phone_the_address_is_said_once_as_soon_as_there_is_one(switch_on, monkeypatch):
    room = switch_on()
    assert not any("address" in line for line in room.run(10).said)
    monkeypatch.setattr(Remote, "link", lambda _: Address(IPv4Address("10.42.0.1"), 8443).link("https"))
    room.run(10 * live_remote.ADDRESS_SECONDS)
    assert sum(line.endswith(SPOKEN) for line in room.said) == 1
    room.choose("Phone remote", "Connect a phone")
    assert sum(line.endswith(SPOKEN) for line in room.said) == 2
    phone = room.paired()
    assert phone.view()["phase"] == "setup"
    assert not any("address" in line for line in room.restart().run(20).said)


def test_the_menu_shows_a_qr_code_and_only_the_tables_own_screen_takes_a_code(switch_on):
    room = switch_on(screen=True)
    phone, other = room.paired(), Phone(room.port)
    room.choose("Phone remote", "Connect a phone")
    assert room.shown.body.code and f"https://127.0.0.1:{room.port}" in room.shown.body.note
    assert [row.label for row in room.shown.body.rows] == ["Close", "Type its code"]
    choose(phone, "Phone remote", "Connect a phone")
    assert [row["label"] for row in phone.screen()["body"]["rows"]] == ["Close"]
    assert other.view() == 401 and room.type_code(other.code()) and other.view()["phase"] == "setup"


def test_each_device_has_its_own_menu_and_one_can_be_forgotten_even_by_itself(switch_on):
    room = switch_on()
    first, second = room.paired(), room.paired()
    with first.screens() as screens:
        assert json.loads(next(screens))
        choose(first, "Phone remote", "Remote 1")
        assert second.screen()["body"]["type"] == "tiles"
        choose(first, "Yes")
        room.run()
        list(screens)
    assert first.view() == 401 and second.view()["phase"] == "setup"


def test_the_menu_turns_it_off_and_on_and_remembers(switch_on, monkeypatch):
    room = switch_on(screen=True)
    monkeypatch.setattr(remote_menu, "USUAL", str(room.port))
    phone = room.paired()
    room.choose("Phone remote", "Turn the remote off", "Yes").run()
    assert room.live.remote.link() is None and settings.load().remote == ""
    room.choose("Turn the remote on").run()
    assert phone.view()["phase"] == "setup" and settings.load().remote == str(room.port)


def test_a_phone_that_has_been_away_for_long_is_no_screen_to_deal_on(switch_on, monkeypatch):
    room = switch_on()
    phone = room.paired()
    assert phone.command("repeat", id="once")["ok"] and room.evening.has_screen
    monkeypatch.setattr("narrator.remote.server.ABSENT_SECONDS", 0)
    assert not room.run(1).evening.has_screen


def test_a_tournaments_next_round_is_opened_from_the_phone(switch_on, tmp_path):
    folder = tmp_path / "cup"
    assert main(["tournament", "new", str(folder), "--names", ",".join(NAMES[:10]), "--games", "2"]) == 0
    room = switch_on(f"--tournament {folder}").give("deal", "start", "red wins").until("over")
    phone = room.paired()
    choose(phone, "Next round")
    assert "Round 2" in phone.screen()["clock"]["caption"]
