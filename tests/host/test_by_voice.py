"""Real speech, real streams and the real recogniser.

Each phrase is said once, into a headset that does not hear the speaker. PulseAudio's loopback changes its delay on a
busy machine, so a phrase said into its echo is lost now and then. The benchmark measures recall over a steady echo.
"""

import subprocess
import sys
import time

import pytest
import soundfile

from narrator import language, records, rulesets, settings
from narrator.hearing.learned.plan import plan
from tests.downloads import encoder
from tests.host.live import Watched, spoken
from tests.sound.pulse import Pulse, until

pytestmark = pytest.mark.devices

SHORT_NIGHTS = """extends = "sport"
roles.mafia.seconds = 6
night.seconds = 1
night.meetings = [{ role = "mafia", seconds = 1 }, { role = "don", seconds = 1 }, { role = "sheriff", seconds = 1 }]
"""


WAS = {2: "the don", 4: "the sheriff", 7: "mafia", 10: "mafia"}
NUMBERS = {2: "two", 4: "four", 7: "seven", 10: "ten"}


def take_both_lessons(folder):
    folder.mkdir()
    lines = [line.text for part in (1, 2) for line in plan(language.load("en"), rulesets.load("sport"), part=part)]
    for number, line in enumerate(lines):
        soundfile.write(folder / f"{line}.{number}.wav", spoken(line), 16000)
    subprocess.run([sys.executable, "-m", "narrator", "learn", "--from", folder, "--host", "Fox"], check=True)


def test_an_evening_of_two_cards_only_games_needs_no_key(tmp_path):
    def stored():
        return [game.record for game in records.Archive().tonight()]

    def afterwards(live, points):
        for seat, role in WAS.items():
            live.say_once(f"number {NUMBERS[seat]} was {role}")
        live.say_once(points)
        live.say_once("confirm")

    encoder()
    take_both_lessons(tmp_path / "lessons")
    (rules := tmp_path / "short.toml").write_text(SHORT_NIGHTS)
    # A club that hushes the game's own script, which would take minutes to say.
    english = language.load("en")
    hushed = [key for table in ("script", "decisions") for key in english.keys(table) if not key.endswith(".label")]
    (terse := tmp_path / "terse.toml").write_text("\n".join(['extends = "en"', *(f'{key} = ""' for key in hushed)]))
    flags = ("--rules", rules, "--lang", terse, "--seats", ",Owl,,Fox,,,,,,", "--host", "Fox")
    with Pulse() as pulse, Watched(pulse, tmp_path / "none", *flags, named=False) as live:
        assert "listening with" in live.ready().printed("Ready")
        live.start_game()
        live.reaches("speech")
        live.say("number five accepted", command="nominate 5")
        live.say("thank you", command="next")
        live.say("foul number eight", command="foul 8")
        live.say("red wins", "confirm", command="red wins")
        afterwards(live, "plus point three for number four")
        live.say_once("next game")
        live.start_game()
        live.say("black wins", "confirm", command="black wins")
        afterwards(live, "plus point five for number two")
        live.say_once("read the leaders")
        live.say_once("switch off")
        live.say_once("confirm")
        assert live.process.wait(60) == 0
        assert "In first place:" in [event["says"] for event in live.events("says")]
    first, second = stored()
    assert (first.winner, first.points[4], first.obstacle) == ("town", pytest.approx(1.3), None)
    assert (second.winner, second.points[2], second.obstacle) == ("mafia", pytest.approx(1.5), None)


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
