"""Real speech, real streams and the real recogniser.

Each phrase is said once, into a headset that does not hear the speaker. PulseAudio's loopback changes its delay on a
busy machine, so a phrase said into its echo is lost now and then. The benchmark measures recall over a steady echo.
"""

import time

import pytest

from narrator import settings
from tests.host.live import Watched, spoken
from tests.playing import Game
from tests.sound.pulse import Pulse, until

pytestmark = pytest.mark.devices

SHORT_NIGHTS = """extends = "sport"
roles.mafia.seconds = 6
night.seconds = 1
night.meetings = [{ role = "mafia", seconds = 1 }, { role = "don", seconds = 1 }, { role = "sheriff", seconds = 1 }]
"""


def test_a_whole_cards_only_game_is_hosted_by_voice(tmp_path):
    (rules := tmp_path / "short.toml").write_text(SHORT_NIGHTS)
    journal = tmp_path / "game.jsonl"
    with Pulse() as pulse, Watched(pulse, journal, "--rules", rules) as live:
        assert "listening with" in live.ready().printed("Ready")
        given = []

        def say(*phrases, command):
            live.say(*phrases, command=command)
            given.append(command)

        say("start the game", command="start")
        live.reaches("speech")
        say("number five accepted", command="nominate 5")
        say("thank you", command="next")
        say("foul number eight", command="foul 8")
        say("I nominate player number nine", "accepted", command="nominate 9")
        for _ in range(9):
            say("next player", command="next")
        say("six votes", command="votes 6")
        live.reaches("last_word")
        say("thank you", command="next")
        live.reaches("dawn")
        say("number three is killed", command="killed 3")
        say("best move one four eight", command="best move 1 4 8")
        say("red wins", "confirm", command="red wins")
        assert live.commands == given
    game = Game(path=journal)
    assert (game.phase, game.winner, game.out, game.fouls) == ("over", "town", [3, 5], {"8": 1})


def test_pause_the_game_cuts_a_line_short(tmp_path):
    long = "Welcome to our club, " + "and a warm welcome to everyone who is new here tonight, " * 5 + "and good luck."
    (wordy := tmp_path / "wordy.toml").write_text(f'extends = "en"\nscript.game_begins = "{long}"')
    flags = ("--lang", wordy, "--voice-volume", 40)
    with Pulse() as pulse, Watched(pulse, tmp_path / "game.jsonl", *flags) as live:
        live.ready().say("start the game", command="start")
        line = until(lambda: [event for event in live.events("says") if event["says"] == long], 300)[0]
        pulse.play(spoken("pause the game"))
        assert until(lambda: live.commands[1:], 30) == ["pause"]
        live.waits()
        assert time.monotonic() < line["ended"] - 2, "the speaker went on to the end of the line"
        assert not any(event.kind == "call_ended" for entry in live.entries for event in entry.events)


def test_the_narrator_does_not_obey_its_own_voice_in_the_microphone(tmp_path):
    orders = '["Foul number three.", "Pause the game.", "More time.", "Foul number eight.", "Repeat that."]'
    (bossy := tmp_path / "bossy.toml").write_text(f'extends = "en"\nscript.game_begins = {orders}')
    (rules := tmp_path / "short.toml").write_text(SHORT_NIGHTS)
    with Pulse() as pulse, Watched(pulse, tmp_path / "game.jsonl", "--lang", bossy, "--rules", rules) as live:
        live.ready().say("start the game", command="start")
        pulse.echo()
        with pulse.record("room") as microphone:
            live.reaches("call_ended")
            assert microphone.loud_seconds() > 1
        assert live.commands == ["start"]


def test_the_sound_check_measures_the_host_and_stores_the_level(tmp_path):
    with Pulse() as pulse, Watched(pulse, tmp_path / "none", verb="soundcheck") as live:
        for prompt in live.asks():
            pulse.play(spoken(prompt) * 2)
        live.printed("is stored in")
        assert live.process.wait(20) == 0
        live.printed("All is well", 1)
    assert settings.load().hearing.host_level == pytest.approx(-20, abs=2)
