"""Real speech, real streams and the real recogniser, with the narrator's speaker sounding in the microphone."""

import time

import pytest

from narrator import settings
from tests.host.live import Live, spoken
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
    with Pulse() as pulse, Live(pulse, journal, "--rules", rules, "--voice-volume", 60) as live:
        pulse.echo()
        assert "listening with" in live.ready().printed("Ready")
        given = []

        def say(*phrases, command):
            live.wait_for_silence()
            live.say(*phrases, command=command)
            given.append(command)

        say("start the game", command="start")
        live.reaches("speech")
        time.sleep(5)
        say("number five accepted", command="nominate 5")
        say("thank you", command="next")
        say("I nominate player number nine", "accepted", command="nominate 9")
        say("foul number eight", command="foul 8")
        for _ in range(9):
            say("next player", command="next")
        time.sleep(2)
        say("six votes", command="votes 6")
        live.reaches("last_word")
        say("thank you", command="next")
        live.reaches("dawn")
        say("number three is killed", command="killed 3")
        time.sleep(4)
        say("best move one four eight", command="best move 1 4 8")
        say("red wins", "confirm", command="red wins")
        live.wait_for_silence()
        assert live.commands == given
    game = Game(path=journal)
    assert (game.phase, game.winner, game.out, game.fouls) == ("over", "town", [3, 5], {"8": 1})


def test_pause_the_game_cuts_a_line_short(tmp_path):
    flags = ("--rules", "city", "--deal", "--voice-volume", 40)
    with Pulse() as pulse, Live(pulse, tmp_path / "game.jsonl", *flags) as live, pulse.record() as tape:
        pulse.echo()
        live.printed("nobody can see them")
        live.ready().pulse.play(spoken("start the game"))
        # City's table decisions take most of a minute to read.
        until(lambda: "start" in live.commands)
        time.sleep(3)
        live.say("pause the game", command="pause")
        assert len(tape.samples) < 45 * 16000
        assert not any(event.kind == "call_ended" for entry in live.entries for event in entry.events)


def test_the_sound_check_measures_the_host_and_stores_the_level(tmp_path):
    command = ("-m", "narrator", "soundcheck")
    with Pulse() as pulse, Live(pulse, tmp_path / "none", command=command, named=False) as live:
        live.printed("repeat each phrase")
        answered = len(live.output)
        while "One moment" not in (prompt := until(lambda: live.output[answered:], 30)[0]):  # noqa: B023
            answered += 1
            with pulse.record() as tape:
                until(lambda: tape.loud_seconds() > 0.05)
            live.wait_for_silence(0.5)
            pulse.play(spoken(prompt) * 2)
        live.printed("is stored in")
        assert live.process.wait(20) == 0
        live.printed("All is well", 1)
    assert settings.load().hearing.host_level == pytest.approx(-20, abs=2)
