"""Keeping lessons and judging takes, with no model."""

import errno
import json
import os
import shutil
import stat
import subprocess
import sys
import zipfile
from pathlib import Path
from unittest import mock

import numpy as np
import pytest

from narrator import language, rulesets
from narrator.cli import main
from narrator.errors import Problem
from narrator.game.commands import parse
from narrator.hearing import HearingSettings, registry
from narrator.hearing.audio import RATE
from narrator.hearing.learned import lesson as lessons
from narrator.hearing.learned import store
from narrator.hearing.learned.judging import fault
from narrator.hearing.learned.lesson import Lesson
from narrator.hearing.learned.plan import plan
from narrator.hearing.learned.templates import Templates
from narrator.hearing.voices import checked
from tests.hearing.sounds import ENGLISH, HOST, join, noise

LINES = plan(ENGLISH, rulesets.load("sport"))


def answer(seed=0, level=HOST, seconds=0.6):
    return join(0.5, noise(seconds, level, seed), 0.5)


def stored(host="Otter", *texts):
    lesson = Lesson.open(host, ENGLISH)
    for seed, text in enumerate(texts or ["thank you"]):
        lesson.add(text, answer(seed))
    lesson.save()
    return lesson


def test_a_lesson_goes_on_later_from_where_it_stopped():
    first = stored("Otter", *(line.text for line in LINES[:40]))
    again = Lesson.open("Otter", ENGLISH)
    assert again.remaining(LINES) == LINES[40:]
    assert all(np.allclose(old.samples, new.samples) for old, new in zip(first.takes, again.takes, strict=True))
    assert again.level == pytest.approx(HOST, abs=0.5)


def test_one_word_can_be_taught_again():
    stored("Otter", *(line.text for line in LINES))
    assert main(["learn", "--host", "otter", "--forget", "Nine"]) == 0
    assert Lesson.open("Otter", ENGLISH).remaining(LINES) == [line for line in LINES if "nine" in line.text.split()]


def test_the_same_recording_is_kept_once_and_the_takes_have_a_limit(monkeypatch):
    monkeypatch.setattr(lessons, "MOST_TAKES", 2)
    stored("Otter", "pass", "pass")
    lesson = stored("Otter", "pass", "pass")
    assert len(lesson.takes) == 2
    with pytest.raises(Problem, match="at most 2 takes"):
        lesson.add("pass", answer(7))


@pytest.mark.parametrize("name", ["../../Otter", "Выдра", "ثعلب 2", "a/b\\c", "%2E.", "C:*?"])
def test_any_name_stays_in_the_owners_folder_and_can_be_deleted(name, home, capsys):
    stored(name)
    stored("Badger")
    file = store.path(name, ENGLISH)
    assert file.parent.parent == home / "data/hosts"
    assert not any(stat.S_IMODE(path.stat().st_mode) & 0o077 for path in (file, *file.parents[:2]))
    assert set(store.hosts()) == {name, "Badger"}
    assert main(["learn", "--delete", "--host", f" {name.upper()} "]) == 0
    capsys.readouterr()
    assert main(["learn", "--hosts"]) == 0
    assert capsys.readouterr().out == "Badger (en)\n"
    assert not file.parent.exists()


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        (["--delete"], "--host NAME"),
        (["--delete", "--host", "Heron"], "no host called Heron"),
        (["--delete", "--host", ".."], "a letter or a digit"),
        (["--delete", "--host", "x" * 41], "1 to 40"),
        (["--delete", "--host", "x" + "😀" * 39], "1 to 40"),
        (["--from", "gone", "--host", "Otter"], "no folder gone"),
        (["--from", ".", "--host", "Otter"], "no sound file"),
        (["--forget", "nine", "--host", "Otter"], "No take"),
        (["--words", "dance", "go", "--host", "Otter"], "not a command"),
        (["--words", "foul 3", "yellow card", "--host", "Otter"], "same numbers"),
        (["--words", "foul 3", "remove number three", "--host", "Otter"], "another command"),
        (["--words", "next", "(?)", "--host", "Otter"], "empty"),
    ],
)
def test_a_mistake_gets_its_cause_and_changes_nothing(arguments, why, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    stored()
    before = store.path("Otter", ENGLISH).read_bytes()
    assert main(["learn", *arguments]) == 2
    assert why in capsys.readouterr().err
    assert store.path("Otter", ENGLISH).read_bytes() == before


def test_own_words_are_taught_and_shown_for_that_host_alone(capsys):
    assert main(["learn", "--host", "Otter", "--words", "foul 3", "Yellow card, 3!"]) == 0
    assert main(["learn", "--host", "Otter", "--list"]) == 0
    assert "Yellow card" in capsys.readouterr().out
    assert store.with_own_words(ENGLISH, "Otter").phrasebook.example(parse("foul 9")) == "Yellow card nine"
    assert store.with_own_words(ENGLISH, "Badger") is ENGLISH
    assert not store.has_lesson("Otter", language.load("de"))


@pytest.mark.parametrize("damage", ["cut", "flipped", "emptied"])
def test_a_damaged_lesson_is_named_kept_and_replaced_by_the_usual_recogniser(damage):
    stored()
    file = store.path("Otter", ENGLISH)
    whole = file.read_bytes()
    broken = {"cut": whole[:-40], "flipped": whole[:9000] + bytes([whole[9000] ^ 1]) + whole[9001:], "emptied": b""}
    file.write_bytes(broken[damage])
    recogniser, problem = registry.choose(ENGLISH, HearingSettings(host="Otter"))
    assert (recogniser.name, problem.cause) == ("pocketsphinx", "damaged_lesson")
    assert str(file) in str(problem)
    assert main(["learn", "--host", "Otter", "--words", "next", "merci"]) == 2
    assert file.read_bytes() == broken[damage]


def test_a_lesson_of_a_later_version_is_named_as_that():
    stored()
    with zipfile.ZipFile(store.path("Otter", ENGLISH), "w") as archive:
        archive.writestr("lesson.json", json.dumps({"version": store.VERSION + 1, "takes": 0}))
    with pytest.raises(store.DamagedLesson, match="newer narrator"):
        Lesson.open("Otter", ENGLISH)


def test_the_sample_of_version_1_opens_whole():
    store.path("Otter", ENGLISH).parent.mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("en-v1.lesson"), store.path("Otter", ENGLISH))
    lesson = Lesson.open("Otter", ENGLISH)
    assert [(take.text, round(take.level)) for take in lesson.takes] == [("cheers", -26), ("pass", -26)]
    assert lesson.language.phrasebook.example(parse("next")) == "cheers"
    assert lesson.is_outdated
    assert "pass" not in [line.text for line in lesson.untaught(LINES)]


def test_the_sample_of_version_2_opens_whole():
    store.path("Otter", ENGLISH).parent.mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("en-v2.lesson"), store.path("Otter", ENGLISH))
    with store.reading("Otter", ENGLISH) as (index, archive):
        templates = Templates.unpacked(index.units, archive.read)
    assert [take.text for take in Lesson.open("Otter", ENGLISH).takes] == ["cheers", "pass"]
    assert {unit: len(states) for unit, states in templates.columns.items()} == {"cheers": 3, "pass": 2}
    assert (templates.states[1, 0], templates.voice.host[0]) == (1, 1)


def test_the_sample_of_the_sound_checks_voice_opens():
    store.checked_voice().parent.mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("sound-check-v1.voice"), store.checked_voice())
    assert checked.load().host[0] == 1


def test_two_lessons_taken_at_once_keep_each_others_takes():
    stored("Otter", "thank you")
    first, second = Lesson.open("Otter", ENGLISH), Lesson.open("Otter", ENGLISH)
    first.add("pass", answer(1))
    second.add("more time", answer(2))
    second.forget("thank you")
    first.save()
    second.save()
    assert {take.text for take in Lesson.open("Otter", ENGLISH).takes} == {"pass", "more time"}


def test_a_disk_that_refuses_the_lesson_is_named(monkeypatch):
    monkeypatch.setattr(os, "fsync", mock.Mock(side_effect=OSError(errno.EFBIG, "File too large")))
    with pytest.raises(Problem, match=r"could not be stored in .*: File too large"):
        stored()


def test_an_export_holds_no_lesson(tmp_path):
    stored()
    journal = tmp_path / "home/data/games/game.jsonl"
    journal.parent.mkdir()
    console = [sys.executable, "-m", "narrator", "console", "--journal", str(journal)]
    subprocess.run(console, input=b"deal\nstart\nred wins\n", capture_output=True, check=True)
    (tmp_path / "stick").mkdir()
    assert main(["export", str(tmp_path / "stick")]) == 0
    exported = [path for path in (tmp_path / "stick").rglob("*") if path.is_file()]
    assert exported
    assert not any(path.suffix == ".lesson" or b"Otter" in path.read_bytes() for path in exported)


@pytest.mark.parametrize(
    ("sound", "expected"),
    [
        (answer(), None),
        (join(1.5), "silent"),
        (np.zeros(RATE, np.float32), "silent"),
        (np.zeros(0, np.float32), "silent"),
        (answer(level=-3).clip(-1, 1), "clipped"),
        (answer(level=HOST - 12), "quiet"),
        (answer(seconds=4), "long"),
    ],
)
def test_a_take_is_judged_by_its_sound(sound, expected):
    assert fault(stored("Otter", "pass", "miss", "confirm"), "thank you", sound) == expected


def test_listing_a_lesson_loads_no_numpy():
    code = "import sys, narrator.hearing.learned.store, narrator.hearing.learned.plan; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
