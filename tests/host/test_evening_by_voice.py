"""After a game and between two, with no key."""

import pytest

from narrator import records, settings
from narrator.game.commands import parse
from narrator.host.prompts import SILENCE_SECONDS
from narrator.language import fold
from narrator.settings import Settings

NAMES = "--names Fox,Owl,Elk,Bee,Ant,Cat,Bear,Wolf,Hare,Lynx"
ROLES = ("was 2 don", "was 4 sheriff", "was 7 mafia", "was 10 mafia")


def hears(room, *lines):
    """Each is said once the narrator has finished. Returns its answer to the last."""
    for line in lines:
        before = len(room.said)
        room.run(0.5).say(line)
    return room.said[before:]


def special(room):
    return {seat: role for seat, role in records.Archive().latest().record.roles.items() if role != "citizen"}


@pytest.fixture
def over(new_room):
    return new_room(flags=NAMES).give("start", "red wins").until("over")


def test_the_roles_are_read_back_and_stored_once_the_set_is_whole(over):
    assert hears(over, ROLES[0]) == ["Number two.", "Don."]
    hears(over, *ROLES[1:3])
    assert special(over) == {}
    assert hears(over, ROLES[3])[2:5] == ["The set is whole, and is stored.", "Number two.", "Don."]
    assert special(over) == {2: "don", 4: "sheriff", 7: "mafia", 10: "mafia"}


def test_a_misheard_role_is_corrected_by_saying_it_again_even_after_a_restart(over):
    hears(over, *ROLES)
    hears(over.restart(), "was 3 don")
    assert "one too many" in hears(over, "was 9 mafia")[2]
    hears(over, "was 10 citizen")
    assert special(over) == {3: "don", 4: "sheriff", 7: "mafia", 9: "mafia"}


def test_points_are_read_back_and_count_only_once_confirmed(over):
    hears(over, *ROLES)
    assert hears(over, "plus 3 for 4")[0] == "Number four."
    assert over.evening.record().extras == []
    assert hears(over, "confirm", "minus 5 for 4", "confirm")[1].startswith("Extra, in all: minus")
    assert over.evening.record().parts(4).awarded == pytest.approx(-0.2)
    assert hears(over, "leaders")[0] == "Tonight's leaders."


def test_the_next_game_is_set_up_by_voice(over):
    assert "The seats are drawn." in hears(over, "next game")
    assert hears(over, "rules party", "players 7")[-1] == "The table is set for seven players."
    assert (over.state.rules.name, over.state.players, len(over.scene.names)) == ("party", 7, 7)
    assert "four to fifteen" in hears(over, "players 3")[-1]
    assert "Sitting this game out:" in hears(over, "draw seats")
    assert hears(over, "deal") == ["Number one, take the keypad and look at your role."]
    assert len(over.state.roles) == 7


def test_with_no_screen_a_deal_is_not_listened_for(new_room):
    verbs = {command.verb for command in new_room(screen=False).audio.commands}
    assert "start" in verbs and "deal" not in verbs


def test_the_cards_are_drawn_and_the_game_started_by_voice(room):
    room.say("card draw").run(20).say("card draw").run(130)
    assert sum("wakes, and takes" in line for line in room.said) == 10
    assert room.say("start").until("night").audio.music_on and not room.loop.menu.is_open


def test_the_volume_has_limits(room):
    assert "as far as" in hears(room, "louder")[0]
    hears(room, *["quieter"] * 9)
    assert settings.load().sound.voice_volume == 10


def test_switching_off_needs_confirming(room):
    assert hears(room, "switch off") and not room.evening.closing
    assert hears(room, "confirm") == ["Everything is saved. Good night."] and room.evening.closing


@pytest.mark.parametrize("code", ["en", "ru", "de", "ar"])
def test_a_silent_host_is_told_once_what_comes_next(new_room, code):
    def prompts():
        before = len(room.said)
        return room.run(4 * SILENCE_SECONDS, pace=2).said[before:]

    def phrase(line):
        return room.evening.language.phrasebook.example(parse(line))

    room = new_room(flags=f"{NAMES} --lang {code}")
    for then, line in (((), "start"), (("start", "draw"), "was 3 mafia"), (ROLES, "next game")):
        for command in then:
            room.give(command)
        (prompt,) = prompts()
        assert fold(phrase(line)) in fold(
            next(cue.written for _, cue in room.audio.sounded[::-1] if getattr(cue, "text", "") == prompt)
        )


def test_no_prompt_breaks_into_a_menu_or_the_deal(room):
    said = len(room.said)
    assert len(room.keys("/ /").run(2 * SILENCE_SECONDS, pace=2).said) == said
    said = len(room.leave_menu().give("deal").said)
    assert len(room.run(2 * SILENCE_SECONDS, pace=2).said) == said


@pytest.mark.parametrize(("flags", "warnings"), [("", 2), (NAMES, 0)])
def test_a_game_with_no_names_says_before_and_after_that_it_is_not_rated(new_room, flags, warnings):
    said = new_room(flags=flags).give("start", "draw").said
    assert sum("rated" in line for line in said) == warnings


def test_a_resumed_game_keeps_its_language_and_the_next_has_the_usual_one(new_room):
    settings.save(Settings(language="de"))
    room = new_room(flags="--lang ru").give("start")
    assert room.restart().evening.language.code == "ru"
    assert room.restart("--lang ar").restart().evening.language.code == "ar"
    assert room.restart("--new").evening.language.code == "de"
    assert room.choose("Zurück zum offenen Spiel").evening.language.code == "ar"
