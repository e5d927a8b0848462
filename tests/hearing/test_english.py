"""The real pocketsphinx, alone and with Moonshine, on synthetic and on human speech."""

import json
from pathlib import Path

import numpy as np
import pytest
import soundfile
import soxr

from narrator import folders
from narrator.cli import main
from narrator.game.commands import MAX_SEATS, Verb
from narrator.hearing import HearingSettings, soundcheck
from narrator.hearing.audio import FRAME, RATE
from narrator.hearing.learned import store
from narrator.hearing.listener import Listener
from narrator.hearing.moonshine import Moonshine
from narrator.hearing.recording import blocks
from narrator.hearing.sphinx import Sphinx
from tests.downloads import encoder, moonshine
from tests.hearing.sounds import DAY, ENGLISH, HOST, at_level, commands, hush, join, listener_with, named, noise, spoken

pytestmark = pytest.mark.devices

EVERYTHING = set(ENGLISH.phrases(10).values())
PROMISED = {
    "thank you": "next",
    "pass": "next",
    "next player": "next",
    "number five accepted": "nominate 5",
    "accepted": "accepted",
    "withdrawn": "withdraw",
    "four votes": "votes 4",
    "one vote": "votes 1",
    "no votes": "votes 0",
    "foul number three": "foul 3",
    "remove number three": "remove 3",
    "number five is killed": "killed 5",
    "pause the game": "pause",
    "resume the game": "resume",
    "more time": "more time",
    "repeat that": "repeat",
    "undo that": "undo",
    "start the game": "start",
    "miss": "miss",
    "best move one four eight": "best move 1 4 8",
    "red wins": "red wins",
    "black wins": "black wins",
    "confirm": "confirm",
}


@pytest.fixture(scope="module", params=["alone", "seconded"])
def sphinx(request):
    return Sphinx(ENGLISH.decoys, Moonshine(moonshine()) if request.param == "seconded" else None)


@pytest.mark.parametrize(("phrase", "command"), PROMISED.items())
def test_each_promised_phrase_is_heard_as_a_first_utterance(sphinx, phrase, command):
    assert commands(listener_with(sphinx, EVERYTHING), 0.4, spoken(phrase)) == [command]


def test_the_model_can_spell_every_command(sphinx):
    status = listener_with(sphinx, wake_word=True).status
    assert (status.missing, status.missing_seats) == ((), ())


def test_a_full_table_has_its_high_seats(sphinx):
    listener = listener_with(sphinx, set(ENGLISH.phrases(MAX_SEATS).values()))
    said = (spoken("foul number fourteen"), 1, spoken("best move two twelve fifteen"))
    assert commands(listener, 1, *said) == ["foul 14", "best move 2 12 15"]


def test_a_host_may_pause_inside_a_phrase(sphinx):
    assert commands(listener_with(sphinx), 1, spoken("foul"), 0.3, spoken("number six")) == ["foul 6"]


def test_the_hosts_remarks_are_no_commands(sphinx):
    remarks = ["Thank you for coming.", "Number five.", "We need more time.", "Was that a foul?", "Not accepted."]
    remarks += ["Okay.", "Hello."]
    assert commands(listener_with(sphinx), *[part for text in remarks for part in (1, spoken(text))]) == []


def test_real_people_reading_and_counting_give_no_command(sphinx):
    files = sorted(Path("/usr/share/pocketsphinx/test/data").rglob("*.wav"))
    assert files, "install the Debian package pocketsphinx-testdata"
    speech = [part for path in files for part in (1, at_level(np.concatenate(list(blocks(path))), HOST))]
    assert commands(listener_with(sphinx, EVERYTHING), *speech) == []


def test_the_host_is_heard_over_a_player_who_says_commands(sphinx):
    player = join(*[spoken("Thank you. Foul number two. Pause the game.", "awb", HOST - 20)] * 3)
    host = join(2, spoken("number nine accepted"))
    player[: len(host)] += host
    assert commands(listener_with(sphinx), player) == ["nominate 9"]


def test_a_quiet_player_gives_a_hint(sphinx):
    listener = listener_with(sphinx, {command for command in EVERYTHING if command.verb is Verb.HINT})
    said = [spoken(text, level=HOST - 18) for text in ("I do not trust number two", "I nominate number five")]
    assert commands(listener, 1, said[0], 1, said[1]) == ["hint 5"]


def test_the_wake_word_is_needed_when_it_is_on(sphinx):
    listener = listener_with(sphinx, wake_word=True)
    assert commands(listener, 1, spoken("foul number two"), 2, spoken("narrator, foul number six")) == ["foul 6"]


@pytest.mark.parametrize("cancelled", [True, False])
def test_the_narrator_never_obeys_itself_but_can_be_paused(sphinx, cancelled):
    lines = ["Thank you.", "Accepted.", "Foul, number eight.", "Four votes.", "Number five is out.", "Time."]
    lines.append("Morning has come, and everyone wakes to hear the news of the night.")
    listener, played = listener_with(sphinx), join(0.5)
    for line in lines:
        listener.narrator_says(line, len(played) / RATE, (len(played) + len(spoken(line, "slt"))) / RATE)
        played = join(played, spoken(line, "slt"), 0.8)
    microphone = np.roll(played, 300) + 0.3 * np.roll(played, 900)
    microphone[-3 * RATE :][: len(spoken("pause the game"))] += spoken("pause the game")
    reports = []
    for start in range(0, len(played), FRAME):
        if cancelled:
            listener.speaker_played(played[start + 3 * FRAME :][:FRAME], (start + 4 * FRAME) / RATE)
        reports += listener.feed(microphone[start : start + FRAME], (start + FRAME) / RATE)
    assert named(reports) == ["pause"] * cancelled


@pytest.mark.parametrize(
    ("name", "rate", "channels"),
    [("a.wav", 16000, [1]), ("b.FLAC", 44100, [1, 1]), ("c d.ogg", 48000, [0, 1]), ("é.mp3", 22050, [1])],
)
def test_listen_reads_any_common_file(tmp_path, capsys, name, rate, channels):
    sound = soxr.resample(
        join(1, spoken("foul number three"), 1, spoken("confirm"), 1, spoken("four votes")), RATE, rate
    )
    soundfile.write(tmp_path / name, np.outer(sound, channels), rate)
    assert main(["listen", str(tmp_path / name), "--json"]) == 0
    lines = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [line["command"] for line in lines] == ["foul 3", "votes 4"]
    assert 0 < lines[0]["at"] - 1 - len(spoken("foul number three")) / RATE < 0.5


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["notes.wav"], "cannot be read as sound"),
        (["absent.wav"], "No such file"),
        (["notes.wav", "--host-level", "5"], "--host-level"),
        (["hush.wav", "--model", "nowhere"], "no model folder"),
        (["hush.wav", "--lang", "ru"], "narrator install ru"),
    ],
)
def test_listen_names_the_cause_of_bad_input(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    Path("notes.wav").write_text("not sound")
    soundfile.write("hush.wav", hush(1), RATE)
    assert main(["listen", *arguments]) == 2
    assert message in capsys.readouterr().err


def sound_check(host, speaker=-70):
    takes = [join(0.5, spoken(prompt.phrase, level=host), 0.6) for prompt in soundcheck.prompts(ENGLISH)]
    takes = [np.clip(take, -1, 1) for take in takes]
    return soundcheck.analyse(ENGLISH, HearingSettings(), noise(3, speaker), takes)


@pytest.fixture
def with_encoder():
    folders.models().mkdir(parents=True, exist_ok=True)
    (folders.models() / encoder().name).symlink_to(encoder())


def test_after_a_sound_check_only_that_voice_is_obeyed(sphinx, with_encoder):
    def obeyed(voice):
        listener = Listener(ENGLISH, HearingSettings(), sphinx, live=True)
        listener.listen_for(DAY)
        return listener.status.knows_voice, commands(listener, 1, spoken("remove number six", voice), 1)

    assert obeyed("slt") == (False, ["remove 6"])
    sound_check(host=-26)
    assert [obeyed(voice) for voice in ("rms", "slt", "awb")] == [(True, ["remove 6"]), (True, []), (True, [])]
    store.checked_voice().write_bytes(b"damaged")
    assert "sound check again" in Listener(ENGLISH, HearingSettings(), sphinx, live=True).status.problem


def test_the_tables_talk_is_not_taken_for_the_hosts_voice(with_encoder):
    takes = [join(0.5, spoken("I really do not trust her", "slt"), 0.6)] * 12
    result = soundcheck.analyse(ENGLISH, HearingSettings(), hush(1), takes)
    assert result.verdict == [soundcheck.Advice("no_voice")]
    assert not store.checked_voice().exists()


def test_the_sound_check_learns_a_quiet_hosts_level(sphinx, with_encoder):
    result = sound_check(host=-38)
    assert result.settings.host_level == pytest.approx(-38, abs=1.5)
    assert result.verdict == [soundcheck.Advice("good", {"heard": 12, "asked": 12})]
    said = spoken("foul number six", level=-38)
    assert commands(listener_with(sphinx), 1, said) == []
    assert commands(listener_with(sphinx, host_level=result.settings.host_level), 1, said) == ["foul 6"]


def test_the_sound_check_names_what_is_too_loud():
    findings = {finding.key: finding.numbers for finding in sound_check(host=-6, speaker=-4).verdict}
    assert {"clipping", "speaker_loud"} <= set(findings)


@pytest.mark.parametrize("take", [hush(2), np.zeros(0, np.float32)], ids=["silent", "empty"])
def test_a_sound_check_with_no_voice_changes_nothing(take):
    settings = HearingSettings(host_level=-30)
    result = soundcheck.analyse(ENGLISH, settings, take, [take] * 12)
    assert (result.settings, result.verdict) == (settings, [soundcheck.Advice("no_voice")])
