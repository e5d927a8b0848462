"""The spoken lesson, with real speech, the real encoder and the real fitting, on the room's virtual clock."""

import io
import random
import subprocess

import numpy as np
import pytest
import soundfile
import soxr

from narrator import folders, language, settings
from narrator.cli import main
from narrator.game.commands import parse
from narrator.hearing import Status
from narrator.hearing.answer import find_answer
from narrator.hearing.audio import RATE
from narrator.hearing.learned import store
from narrator.hearing.learned.lesson import Lesson
from narrator.hearing.listener import Listener
from narrator.host.lesson import SpokenLesson
from narrator.screen.inputs import Typed
from tests.downloads import encoder
from tests.hearing.sounds import at_level, hush, join, noise
from tests.host.live import Watched, spoken
from tests.sound.pulse import Pulse

BLOCK = RATE // 4
SMALL = """
decoys = ["good morning"]
about.name = "Small"
phrases = { next = ["next player"], pause = ["pause the game"], foul = ["foul number {seat}"] }
slots.seat = { 1 = ["one"], 2 = ["two"] }
"""


class Host:
    """A voice of espeak-ng at the room's microphone. No two takes are alike."""

    def __init__(self, room, voice, monkeypatch):
        self.room, self._voice, self._dice = room, voice, random.Random(voice)
        self.asked, self.listener = [], None
        answer = SpokenLesson._answer
        monkeypatch.setattr(SpokenLesson, "_answer", lambda it, line: (self.asked.append(line), answer(it, line))[1])

    @property
    def page(self):
        return self.room.loop.menu.page()

    def speech(self, text, level=-30):
        style = ["-s", str(self._dice.randint(150, 180)), "-p", str(self._dice.randint(42, 58))]
        wav = subprocess.run(
            ["espeak-ng", "-v", self._voice, *style, "--stdout", text], capture_output=True, check=True
        )
        sound, rate = soundfile.read(io.BytesIO(wav.stdout))
        loud = np.flatnonzero(abs(sound) > 0.005)
        return at_level(soxr.resample(sound[loud[0] : loud[-1]], rate, RATE), level).clip(-1, 1)

    def sounds(self, *parts):
        audio, sound = self.room.audio, join(*parts)
        for start in range(0, len(sound), BLOCK):
            block = np.resize(sound[start : start + BLOCK], BLOCK)
            if audio.tap:
                audio.tap(block)
            elif self.listener:
                self.listener.listen_for(audio.commands)
                for report in self.listener.feed(block, self.room.clock.now + 0.25):
                    audio.inbox.put(report)
            self.room.run(0.25)

    def next_line(self):
        """Waits to be asked. None once the lesson is over."""
        while not self.asked and self.room.audio.tap:
            self.sounds(0.25)
        return self.asked.pop() if self.asked else None

    def repeats(self, most=200):
        said = []
        while len(said) < most and (line := self.next_line()):
            said.append(line)
            assert self.page.title == line
            self.sounds(0.25, self.speech(line), 0.75)
        return said

    def is_listened_to(self):
        """By the recogniser that the settings now ask for."""
        hearing = self.room.evening.store.now.hearing
        self.listener = Listener(store.with_own_words(self.room.evening.usual_language, hearing.host), hearing)
        return self.listener.status

    def gives(self, *commands):
        for command in commands:
            while self.room.evening.speech.busy:
                self.sounds(0.25)
            self.sounds(0.75, self.speech(self.room.evening.language.phrasebook.example(parse(command))), 1)

    @property
    def commands(self):
        return [it.command for it in self.room.evening.table.journal.entries if it.command not in ("expire", "note")]


@pytest.fixture
def at_microphone(new_room, monkeypatch):
    monkeypatch.setenv("NARRATOR_DOWNLOADS", str(folders.data()))
    folders.models().mkdir(parents=True)
    (folders.models() / encoder().name).symlink_to(encoder())
    return lambda lang, voice: Host(new_room(flags=f"--lang {lang}"), voice, monkeypatch)


@pytest.fixture
def small(tmp_path):
    (path := tmp_path / "small.toml").write_text(SMALL)
    return path


@pytest.fixture
def host(at_microphone, small):
    host = at_microphone(small, "en")
    host.room.choose("Host's voice", "Lesson without a name")
    return host


def stored(host):
    return Lesson.open("Host 1", host.room.evening.usual_language)


@pytest.mark.devices
def test_a_russian_host_takes_the_lesson_and_hosts_a_whole_cards_only_game(at_microphone):
    host = at_microphone("ru", "ru")
    room = host.room.choose("Голос ведущего", "Урок без имени")
    assert len(host.repeats()) <= 125
    assert "Я буду слушать по вашему уроку." in host.page.note
    hearing = settings.load().hearing
    assert (hearing.host, hearing.host_level) == ("Ведущий 1", pytest.approx(-30, abs=1))
    room.leave_menu()
    assert host.is_listened_to().recogniser == "learned"

    day = ["nominate 5", "next", "foul 8", "nominate 9", *["next"] * 9]
    host.gives("start")
    room.until("speech")
    for command in day:
        host.gives(command)
        host.sounds(1.5)  # A nomination just after a speech would be the last speaker's.
    room.until("vote")
    host.gives("votes 6")
    room.until("last_word")
    host.gives("next")
    room.until("dawn")
    host.gives("killed 3", "best move 1 4 8", "red wins", "confirm")
    assert host.commands == ["start", *day, "votes 6", "next", "killed 3", "best move 1 4 8", "red wins"]
    assert room.state.phase == "over"


@pytest.mark.devices
def test_a_bad_take_is_asked_for_again_with_the_reason_and_a_good_one_is_not(host):
    host.repeats(4)
    bad = {
        "too quiet": lambda line: (0.5, host.speech(line, -42), 1),
        "too loud": lambda line: (0.5, host.speech(line, 0), 1),
        "Wait until": lambda line: (host.speech(line), 1),
        "heard nothing": lambda line: (7.5,),
        "too long": lambda line: (0.5, noise(4.5, -30), 1),
    }
    for reason, answer in bad.items():
        line = host.next_line()
        host.sounds(*answer(line))
        assert host.next_line() == line and reason in host.page.note
        host.sounds(0.25, host.speech(line), 1)
    host.next_line()
    host.room.keys("Backspace")
    assert len(stored(host).takes) == 4 + len(bad)


@pytest.mark.devices
def test_a_lesson_is_stopped_and_goes_on_with_the_lines_that_were_skipped_or_not_reached(host):
    [first] = host.repeats(1)
    skipped = host.next_line()
    host.room.choose("Skip this line")
    [third] = host.repeats(1)
    host.next_line()
    host.room.choose("Say the last line again")
    assert host.repeats(1) == [third]
    host.room.keys("Backspace")
    assert [take.text for take in stored(host).takes] == [first.lower(), third.lower()]
    assert host.room.audio.tap is None and not settings.load().hearing.host

    host.asked.clear()
    host.room.choose("Host 1", "Go on with the lesson")
    assert host.repeats()[0] == skipped
    assert settings.load().hearing.host == "Host 1"


@pytest.mark.devices
def test_a_host_who_has_gone_ends_the_lesson_and_loses_nothing(host):
    host.repeats(2)
    while host.next_line():
        pass
    assert "could not hear the host" in host.page.note
    host.room.leave_menu()
    assert len(stored(host).takes) == 2


@pytest.mark.devices
def test_a_full_disk_is_told_and_frees_the_microphone(host):
    host.repeats(2)
    host.room.disk_full = True
    host.room.keys("Backspace")
    assert "could not be stored" in " ".join(host.room.scene.warnings) and host.room.audio.tap is None


@pytest.mark.devices
def test_a_host_teaches_a_word_again_and_their_own_words_and_is_deleted(host):
    room = host.room
    host.repeats()
    room.leave_menu().choose("Host's voice", "Host 1", "Teach one word again", "two")
    again = host.repeats()
    assert "foul number two" in again and all("two" in line for line in again)

    room.leave_menu().choose("Host's voice", "Host 1", "Use my own words", "foul number one")
    room.give(Typed("yellow card one"))
    assert set(host.repeats()) == {"yellow card one", "yellow card two"}
    assert room.evening.language.phrasebook.example(parse("foul 2")) == "yellow card two"
    host.is_listened_to()
    room.leave_menu().give("start").until("speech")
    host.gives("foul 2")
    assert host.commands[-1] == "foul 2"

    room.give("pause").choose("Host's voice", "Host 1", "Delete this host", "Yes")
    hearing = settings.load().hearing
    assert (store.hosts(), hearing.host, hearing.host_levels) == ([], "", {})
    assert room.evening.language.phrasebook.example(parse("foul 2")) == "foul number two"


def test_play_remembers_the_host_and_each_hosts_level(new_room, capsys):
    for name in ("Otter", "Lynx"):
        Lesson(name, language.load("en")).save()
    settings.Store().change(settings.setting("hearing", host_levels={"Otter": -33.0, "Lynx": -20.0}))
    room = new_room(flags="--host otter")
    hearing = room.restart().evening.store.now.hearing
    assert (hearing.host, hearing.host_level) == ("Otter", -33)
    hearing = room.choose("Host's voice", "Lynx", "Listen to this host").restart().evening.store.now.hearing
    assert (hearing.host, hearing.host_level) == ("Lynx", -20)
    store.delete("Lynx")
    assert room.restart().evening.store.now.hearing.host == ""
    assert main(["play", "--host", "Heron"]) == 2
    assert "no host called Heron" in capsys.readouterr().err


@pytest.mark.devices
def test_a_damaged_lesson_is_named_and_the_usual_recogniser_takes_over(new_room):
    english = language.load("en")
    Lesson("Otter", english).save()
    store.path("Otter", english).write_bytes(b"PK cut")
    room = new_room(flags="--host Otter")
    status = Listener(english, room.evening.store.now.hearing).status
    assert isinstance(status, Status) and status.ready and status.recogniser.startswith("pocketsphinx")
    room.audio.inbox.put(status)
    assert "The lesson of Otter is damaged" in " ".join(room.run().scene.warnings)


@pytest.mark.parametrize(
    ("parts", "found"),
    [
        ((2,), "silent"),
        ((0.3, noise(0.6), 0.3), "long"),
        ((noise(0.8), 1.3), "early"),
        ((noise(0.2), 2), "silent"),
        ((0.3, noise(0.6, -50), 1), "silent"),
    ],
    ids=["nothing", "a pause in a phrase", "over the narrator", "the narrator's echo", "someone far away"],
)
def test_what_is_no_answer(parts, found):
    assert find_answer(join(*parts), -45) == found


def test_a_host_who_hesitates_after_the_first_word_is_waited_for():
    first_word = (0.3, noise(0.3), 0.8)
    assert find_answer(join(*first_word), -45, "foul number three") == "long"
    assert not isinstance(find_answer(join(*first_word), -45, "pass"), str)
    assert not isinstance(find_answer(join(*first_word, noise(0.6), 0.6), -45, "foul number three"), str)


def test_the_narrators_last_sound_is_cut_from_an_answer():
    answer = find_answer(join(noise(0.2), 0.4, noise(0.6, seed=1), 0.6), -45)
    assert answer[: RATE // 4].std() < 2 * hush(1).std()
    assert (answer**2).sum() == pytest.approx((noise(0.6) ** 2).sum(), rel=0.01)


@pytest.mark.devices
def test_narrator_learn_gives_the_lesson_through_real_streams(tmp_path):
    encoder()
    (short := tmp_path / "short.toml").write_text('about.name = "Short"\ndecoys = []\nphrases.next = ["next player"]')
    flags = ("--lang", short, "--host", "Otter", "--voice-volume", 60)
    with Pulse() as pulse, Watched(pulse, tmp_path / "none", *flags, verb="learn") as live:
        pulse.echo()
        for line in live.asks():
            pulse.play(spoken(line) * 2)
        assert live.process.wait() == 0
        live.printed("I will listen with your lesson", 5)
    hearing = settings.load().hearing
    assert (hearing.host, hearing.host_level) == ("Otter", pytest.approx(-20, abs=2))
