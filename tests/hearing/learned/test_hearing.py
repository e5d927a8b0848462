"""A synthetic German host, with a club's own language and the real encoder."""

import contextlib
import io
import json
import os
import shutil
import subprocess
import zipfile
from unittest import mock

import numpy as np
import pytest
import soundfile
import soxr

from narrator import language
from narrator.cli import main
from narrator.game.commands import parse
from narrator.hearing import Heard, HearingSettings, registry
from narrator.hearing.audio import RATE
from narrator.hearing.learned import rooms, store
from narrator.hearing.learned.judging import fault
from narrator.hearing.learned.lesson import Lesson
from narrator.hearing.learned.verdict import finish
from narrator.hearing.listener import Listener
from narrator.hearing.recogniser import Unusable
from narrator.hearing.recording import daytime_commands, hear
from tests.downloads import encoder
from tests.hearing.sounds import HOST, at_level, commands, join

pytestmark = pytest.mark.devices

CLUB = """
decoys = ["heute", "leise", "warum", "Stadt"]
[phrases]
next = ["danke"]
pause = ["Spiel anhalten"]
undo = ["rückgängig machen"]
accepted = ["angenommen"]
nominate = ["Nummer {seat} angenommen"]
foul = ["Foul für Nummer {seat}"]
[slots.seat]
1 = ["eins"]
2 = ["zwei"]
3 = ["drei"]
4 = ["vier"]
"""


def said(text, speed=165, voice="de+m1", pitch=50):
    command = ["espeak-ng", "-v", voice, "-s", str(speed), "-p", str(pitch), "--stdout", text]
    sound, rate = soundfile.read(io.BytesIO(subprocess.run(command, capture_output=True, check=True).stdout))
    audible = np.flatnonzero(np.abs(sound) > 0.005)
    return at_level(soxr.resample(sound[audible[0] : audible[-1]], rate, RATE), HOST)


def narrator(*arguments):
    with contextlib.redirect_stdout(out := io.StringIO()), contextlib.redirect_stderr(err := io.StringIO()):
        assert main(list(map(str, arguments))) == 0, err.getvalue()
    return out.getvalue(), err.getvalue()


@pytest.fixture(scope="module")
def few_copies():
    with mock.patch.object(rooms, "_COPIED_S", 0):
        yield


@pytest.fixture(scope="module")
def taught(tmp_path_factory, few_copies):
    """The host says "weiter" whenever the lesson asks for "danke", and leaves one line out."""
    folder = tmp_path_factory.mktemp("taught")
    (folder / "club.toml").write_text(CLUB, "utf-8")
    (folder / "takes").mkdir()
    (folder / "takes/notes.txt").write_text("not sound")
    with mock.patch.dict(os.environ, NARRATOR_HOME=str(folder / "home"), NARRATOR_DOWNLOADS=str(encoder().parents[1])):
        for number, line in enumerate(narrator("learn", "--list", "--lang", folder / "club.toml")[0].splitlines()):
            if line != "rückgängig machen":
                sound = said(line.replace("danke", "weiter"), 150 + number * 7 % 40, pitch=42 + number * 5 % 17)
                name = line.replace("Nummer drei", "Nummer 3")
                soundfile.write(folder / f"takes/{name}.{number}.wav", join(0.5, sound, 0.5), RATE)
        return folder, narrator("learn", "--from", folder / "takes", "--host", "Otter", "--lang", folder / "club.toml")


@pytest.fixture
def club(taught, home, monkeypatch):
    monkeypatch.setenv("NARRATOR_DOWNLOADS", str(encoder().parents[1]))
    shutil.copytree(taught[0] / "home", home)
    return language.load(taught[0] / "club.toml")


def listening(club):
    listener = Listener(club, HearingSettings(host="Otter"))
    listener.listen_for(daytime_commands(club))
    return listener


def test_the_lesson_ends_with_a_verdict_and_names_what_is_missing(taught):
    out, err = taught[1]
    assert "0 wrongly; obeyed 0 of" in out
    assert "At the table, learned will listen" in out
    assert "confuses" not in out
    assert out.endswith("are not listened for:\n  rückgängig machen\n")
    assert "notes.txt" in err


def test_listen_hears_the_host_in_a_language_with_no_model_and_changes_nothing(taught, club, home, tmp_path):
    texts = ["Foul für Nummer zwei", "Nummer drei angenommen", "weiter", "Spiel anhalten", "angenommen"] * 2
    soundfile.write(tmp_path / "game.wav", join(*(part for text in texts for part in (1.2, said(text, 172)))), RATE)
    before = {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}
    out, _ = narrator("listen", tmp_path / "game.wav", "--json", "--host", "Otter", "--lang", taught[0] / "club.toml")
    heard = [json.loads(line)["command"] for line in out.splitlines()]
    assert heard == ["foul 2", "nominate 3", "next", "pause", "accepted"] * 2
    assert before == {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "text",
    ["danke", "rückgängig machen", "Nummer drei", "Foul für Nummer sieben", "nicht angenommen", "weiter so", "Masken"],
)
def test_other_talk_is_not_obeyed(club, text):
    assert commands(listening(club), 1, said(text), 1) == []


@pytest.mark.parametrize(("voice", "obeyed"), [("de+m1", ["nominate 3"]), ("de+f1", []), ("de+f4", [])])
def test_a_very_different_voice_is_refused_though_it_is_as_loud_as_the_host(club, voice, obeyed):
    assert commands(listening(club), 1, said("Nummer drei angenommen", voice=voice), 1) == obeyed


def test_a_host_may_hesitate_before_the_seat(club):
    assert commands(listening(club), 1, said("Foul für Nummer"), 0.6, said("vier"), 1) == ["foul 4"]


def test_a_take_unlike_its_twin_is_asked_for_again(club):
    lesson = Lesson.open("Otter", club)
    assert fault(lesson, "Spiel anhalten", join(0.5, said("Spiel anhalten", 140), 0.5)) is None
    assert fault(lesson, "Spiel anhalten", join(0.5, said("wie bitte nochmal"), 0.5)) == "unlike"


def test_two_lines_said_alike_are_named_and_neither_is_obeyed(club):
    lesson = Lesson.open("Otter", club)
    lesson.takes = [take for take in lesson.takes if "nummer" not in take.text]
    for speed in (150, 165, 180):
        lesson.add("rückgängig machen", join(0.5, said("Spiel anhalten", speed), 0.5))
    confused = finish(lesson, HearingSettings()).confused
    assert {frozenset(pair) for pair in confused} == {frozenset(["spiel anhalten", "rueckgaengig machen"])}
    assert commands(listening(club), 1, said("Spiel anhalten", 158), 1) == []


PLAYERS = ("de+f2", "de+f4", "de+f5")
TALK = ("ich glaube dem Herrn dort kein Wort", "wir sollten heute gut überlegen", "das war doch schon gestern so")


def talk(voice, which=0):
    return said(TALK[which], voice=voice)


def after_the_first_speeches(club):
    listener = listening(club)
    speeches = [part for voice in PLAYERS for at in range(3) for part in (talk(voice, at), 0.4)]
    assert commands(listener, 1, *speeches, 1) == []
    return listener


@pytest.mark.parametrize("gap", [0.15, 0.4, 0.7])
def test_the_host_is_heard_straight_after_a_player_who_is_as_loud(club, gap):
    listener = after_the_first_speeches(club)
    for voice in PLAYERS:
        sound = talk(voice), 0.2, talk(voice, 1), gap, said("Nummer drei angenommen")
        assert commands(listener, 1, *sound, 1) == ["nominate 3"]


def test_the_host_is_heard_when_the_next_player_begins_at_once(club):
    sound = said("Foul für Nummer zwei"), 0.12, talk(PLAYERS[0]), 0.1, talk(PLAYERS[0], 1)
    assert commands(after_the_first_speeches(club), 1, *sound, 1) == ["foul 2"]


@pytest.mark.parametrize("gap", [0.05, 0.3, 0.6])
def test_a_command_at_the_end_of_the_hosts_own_sentence_is_none(club, gap):
    sound = talk(PLAYERS[0]), 0.4, said("ich sage jetzt sicher nicht"), gap, said("Foul für Nummer zwei")
    assert commands(after_the_first_speeches(club), 1, *sound, 1) == []


def test_the_players_commands_are_not_obeyed_and_leave_no_trace(club, home):
    before = {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}
    listener = after_the_first_speeches(club)
    host = listener._speakers.host.copy()
    for voice in PLAYERS:
        for _, report in hear(listener, [join(1, *[said("Spiel anhalten", voice=voice), 1] * 3)]):
            assert not isinstance(report, Heard)
            listener.stood(report.began)
        listener.keyed(parse("pause"), 5)
    assert (listener._speakers.host == host).all()
    assert before == {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}


@pytest.mark.parametrize(("softer", "obeyed"), [(11, ["foul 2"]), (20, [])])
def test_a_host_who_leans_back_is_still_known_by_voice(club, softer, obeyed):
    assert commands(listening(club), 1, at_level(said("Foul für Nummer zwei"), HOST - softer), 1) == obeyed


def test_a_lesson_of_version_1_is_fitted_again_from_its_takes(club):
    file = store.path("Otter", club)
    with zipfile.ZipFile(file) as archive:
        index = json.loads(archive.read("lesson.json"))
        takes = {name: archive.read(name) for name in archive.namelist() if name.startswith("takes/")}
    del index["voice_space"]
    store.write_zip(file, {"lesson.json": json.dumps(index | {"version": 1}).encode(), **takes})
    old = file.read_bytes()
    assert commands(listening(club), 1, said("Nummer drei angenommen"), 1) == ["nominate 3"]
    assert file.read_bytes() == old
    registry.bring_up_to_date(club, HearingSettings(host="Otter"))
    lesson = Lesson.open("Otter", club)
    assert lesson.templates
    assert [take.pcm for take in lesson.takes] == list(takes.values())


def test_missing_weights_are_named(club, monkeypatch, tmp_path):
    monkeypatch.setenv("NARRATOR_DOWNLOADS", str(tmp_path))
    with pytest.raises(Unusable, match="whisper-tiny-encoder is missing"):
        listening(club)
