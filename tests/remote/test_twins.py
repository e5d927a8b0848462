"""Twin games that differ only in their secrets. By day no device can tell them apart, unless it holds a button."""

import pytest

from narrator.game.commands import parse
from tests.playing import CITY, PARTY, TEN
from tests.remote.phones import Phone

ROUTES = [("GET", "/"), ("GET", "/view"), ("GET", "/screen"), ("POST", "/command"), ("POST", "/touch")]


def bytes_of(phone, method, path):
    with phone.open(method, path) as response:
        headers = [it for it in response.getheaders() if it[0] != "Date"]
        return response.status, headers, response.read()


def all_that_is_seen(room, phone):
    """With each seat touched in turn too, since that holds no button."""
    seen = [bytes_of(Phone(room.port), *route) for route in ROUTES]
    seen += [bytes_of(phone, *route) for route in ROUTES[:2]]
    with phone.screens() as screens:
        seen.append(next(screens))
        for seat in (2, 3, 7):
            if room.state.phase != "vote" and phone.touch({"type": "Pick", "number": seat}, phone.screen()["stamp"]):
                seen.append(room.latest_screen())
                phone.touch({"type": "Press", "key": "Escape"}, phone.screen()["stamp"])
    return seen


@pytest.mark.parametrize(
    ("rules", "roles", "players"), [("sport", TEN, 10), ("club", TEN, 10), ("party", PARTY, 13), ("city", CITY, 14)]
)
def test_by_day_every_byte_is_the_same(switch_on, monkeypatch, tmp_path, rules, roles, players):
    def watch(dealt, checked):
        monkeypatch.setenv("NARRATOR_HOME", str(tmp_path / str(checked)))
        room = switch_on(f"--rules {rules} --players {players}")
        phone, seen = room.paired(), []
        room.give(*(f"role {seat} {role}" for seat, role in dealt.items()), "start")
        for day in (1, 2):
            if rules == "club" and checked == 2 and day == 1:
                room.give("foul 3")
            while room.state.phase == "night":
                if room.state.call.role in ("sheriff", "don", "detective"):
                    room.evening.submit(parse(f"target {checked}"))
                room.skip()
            if room.state.phase == "dawn":
                room.evening.submit(parse("miss"))
            seen += all_that_is_seen(room.until(room.state.phase), phone)
            seen += [phone.command(line) for line in ("foul 3", "remove 2")]
            if day == 1 and room.state.phase == "discussion":
                room.until("vote").give("next")
            if day == 1:
                room.until("night")
        return seen

    mirrored = {players + 1 - seat: role for seat, role in roles.items()}
    for one, other in zip(watch(roles, 2), watch(mirrored, 5), strict=True):
        assert one == other
