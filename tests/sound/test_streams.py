"""The speaker and the microphone, through real audio streams."""

import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
import soundfile

from narrator.language.cues import Line, Music, Rest, Tone
from narrator.sound.devices import list_devices
from narrator.sound.microphone import Microphone
from narrator.sound.reports import Finished, MicrophoneStatus, Notice, SpeakerStatus, Speaking
from narrator.sound.settings import SoundSettings
from narrator.sound.speaker import Speaker
from narrator.sound.voice import Voice
from tests.downloads import english_voice
from tests.sound.processes import children, ended
from tests.sound.pulse import Pulse, until
from tests.sound.signals import band, decibels, pitch, sine

pytestmark = pytest.mark.devices
RATE = 16000
LONG = Line("The town sleeps, and will go on sleeping. " * 10)
# ALSA's JACK device takes only its server's rate, and as many channels as it has ports.
STRICT_CARD = """type jack
playback_ports { 0 system:playback_1 1 system:playback_2 }
capture_ports { 0 system:monitor_1 1 system:monitor_2 }"""


class Log(list):
    def of(self, kind):
        return [report for report in self if isinstance(report, kind)]

    def status(self, kind, ok):
        return until(lambda: [report for report in self.of(kind)[-1:] if report.ok == ok])[0]

    def finished(self, ticket):
        return until(lambda: [report for report in self.of(Finished) if report.ticket == ticket], 30)[0]


class Ear(list):
    def __call__(self, block, at):
        self.append((block, at))

    @property
    def samples(self):
        return np.concatenate([block for block, _ in self])

    def onset(self):
        block, at = next((block, at) for block, at in self if np.abs(block).max() > 0.02)
        return at - (len(block) - np.argmax(np.abs(block) > 0.02)) / RATE


@pytest.fixture
def pulse(monkeypatch):
    with Pulse() as server:
        server.adopt(monkeypatch)
        yield server


@pytest.fixture
def log():
    return Log()


@pytest.fixture
def start(pulse, opened, espeak, log):
    return lambda tap=None, **settings: opened(Speaker(espeak, SoundSettings(**settings), log.append, tap))


def hears(pulse, ear):
    ear.clear()
    pulse.play(sine(700, 0.6, RATE))
    until(lambda: ear and np.sum(np.abs(ear.samples) > 0.1) > RATE / 10)
    return pitch(ear.samples, RATE) == pytest.approx(700, abs=10)


def plays(pulse, speaker, log):
    with pulse.record() as tape:
        assert not log.finished(speaker.play([Tone.WARNING])).cut
        return pitch(tape.samples, RATE) == pytest.approx(784, abs=10)


def test_piper_is_heard_when_the_reports_say_and_the_tap_agrees(pulse, start, opened, log):
    tap, room = Ear(), Ear()
    speaker = start(tap)
    speaker.set_voice(opened(Voice(english_voice(), "en-us")))
    opened(Microphone("", room, log.append))
    log.status(MicrophoneStatus, True)
    with pulse.record() as tape:
        done = log.finished(speaker.play([Line("Day breaks over the town.")]))
        until(lambda: time.monotonic() > done.at + 0.5)
    (line,) = log.of(Speaking)
    assert done.at == pytest.approx(line.ended, abs=0.15)
    assert tap.onset() == pytest.approx(line.began, abs=0.1)
    assert np.sum(tape.samples**2) == pytest.approx(np.sum(tap.samples**2), rel=0.2)
    assert tape.loud_seconds() > 0.5
    assert not room.samples.any()


def test_speaker_and_microphone_agree_on_the_time(pulse, start, opened, log):
    pulse.plug(monitor="type pulse device speaker.monitor")
    tap, room = Ear(), Ear()
    speaker = start(tap)
    opened(Microphone("monitor", room, log.append))
    log.status(MicrophoneStatus, True)
    log.finished(speaker.play([Rest(1), Tone.WARNING]))
    assert room.onset() == pytest.approx(tap.onset(), abs=0.15)


def test_a_cut_stops_the_line_and_the_next_one_plays(pulse, start, log):
    speaker = start()
    tickets = [speaker.play([LONG]), speaker.play([Line("Never said.")])]
    until(lambda: log.of(Speaking))
    speaker.cut()
    assert not log.finished(speaker.play([Line("Paused.")])).cut
    assert all(log.finished(ticket).cut for ticket in tickets)
    assert [line.text for line in log.of(Speaking)] == [LONG.text, "Paused."]


def test_music_and_volume_change_on_one_open_stream(pulse, start, log, tmp_path):
    soundfile.write(tmp_path / "a.wav", sine(2500, 20, RATE), RATE)
    speaker = start()
    speaker.play([Music(True)])
    with pulse.record() as tape:
        until(lambda: tape.loud_seconds() > 0.5)
        (process,) = children("playback")
        speaker.set_music(str(tmp_path))
        until(lambda: band(tape.samples[-4000:], RATE, 2450, 2550) > -30)
        speaker.set_volumes(100, 0)
        until(lambda: decibels(tape.samples[-4000:]) < -90)
    assert children("playback") == [process]
    speaker.set_music(str(tmp_path / "gone"))
    until(lambda: any("is missing" in notice.text for notice in log.of(Notice)))


@pytest.mark.parametrize(("fault", "cure"), [(Pulse.kill, Pulse.start), (Pulse.freeze, Pulse.thaw)])
def test_both_come_back_after_the_server_fails_and_so_does_the_music(pulse, start, opened, log, fault, cure):
    speaker, ear = start(), Ear()
    opened(Microphone("", ear, log.append))
    ticket = speaker.play([LONG, Music(True)])
    until(lambda: log.of(Speaking) and ear)
    fault(pulse)
    assert log.finished(ticket).cut
    assert log.index(log.of(SpeakerStatus)[1]) < log.index(log.finished(ticket))
    assert "speaker" in log.status(SpeakerStatus, False).reason
    log.status(MicrophoneStatus, False)
    unheard = speaker.play([Line("Unheard.")])
    assert [report.cut for report in log.of(Finished) if report.ticket == unheard] == [True]
    cure(pulse)
    log.status(SpeakerStatus, True)
    log.status(MicrophoneStatus, True)
    with pulse.record() as tape:
        until(lambda: tape.loud_seconds() > 0.5)
    assert hears(pulse, ear)
    assert len(log.of(Speaking)) == 1


def test_a_microphone_comes_and_goes_by_name_without_troubling_the_speaker(pulse, start, opened, log):
    with Pulse(rate=44100, channels=2) as headset:
        pulse.plug(headset=f'type pulse server "{headset.overrides["PULSE_SERVER"]}" device room.monitor')
        assert "headset" in list_devices().microphones
        headset.kill()
        speaker, ear = start(), Ear()
        opened(Microphone("Headset", ear, log.append))
        reason = log.status(MicrophoneStatus, False).reason
        assert 'no microphone is named "Headset"' in reason
        assert '"default"' in reason
        for _ in range(2):
            headset.start()
            log.status(MicrophoneStatus, True)
            assert hears(headset, ear)
            headset.kill()
            log.status(MicrophoneStatus, False)
            assert plays(pulse, speaker, log)
    assert log.of(SpeakerStatus) == [SpeakerStatus(True)]


@pytest.mark.parametrize("rate", [44100, 48000])
def test_a_device_that_takes_one_rate_and_only_stereo_works(pulse, start, opened, log, monkeypatch, rate):
    monkeypatch.setenv("JACK_DEFAULT_SERVER", pulse.folder.name)
    monkeypatch.setenv("JACK_NO_START_SERVER", "1")
    pulse.plug(strict=STRICT_CARD)
    command = f"jackd --no-realtime --name {pulse.folder.name} -d dummy --rate {rate} --period 512 --monitor"
    with subprocess.Popen(
        command.split(), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, restore_signals=False
    ) as jack:
        try:
            tap, ear = Ear(), Ear()
            speaker = start(tap, speaker="strict")
            opened(Microphone("strict", ear, log.append))
            log.status(MicrophoneStatus, True)
            log.status(SpeakerStatus, True)
            assert not log.finished(speaker.play([Tone.WARNING, Rest(0.5)])).cut
        finally:
            jack.terminate()  # Before its clients are killed, or it leaves its shared memory behind.
    for leftover in Path("/dev/shm").glob(f"jack_sem.*_{pulse.folder.name}_*"):
        leftover.unlink(missing_ok=True)
    assert pitch(ear.samples, RATE) == pytest.approx(784, abs=10)
    assert np.abs(ear.samples).max() == pytest.approx(np.abs(tap.samples).max(), rel=0.25)  # Both channels play.


def test_a_missing_speaker_never_holds_the_game_up(start, log):
    assert log.finished(start(speaker="Bose").play([LONG])).cut
    assert '"default"' in log.status(SpeakerStatus, False).reason


def test_only_cues_are_played(start):
    with pytest.raises(TypeError):
        start().play(["Seat five is the Don."])


def test_closing_on_a_frozen_server_leaves_nothing_behind(pulse, start, opened, log):
    speaker, microphone = start(), opened(Microphone("", Ear(), log.append))
    ticket = speaker.play([LONG])
    log.status(SpeakerStatus, True)
    pulse.freeze()
    speaker.close()
    microphone.close()
    assert log.finished(ticket).cut
    assert not children("playback") + children("capture")


def test_a_killed_narrator_leaves_no_orphan_even_on_a_frozen_server(pulse):
    program = """
import time
from narrator.sound import microphone, settings, speaker, voice
show = lambda report: print(report, flush=True)
speaker.Speaker(voice.Voice(None, "en"), settings.SoundSettings(), show)
microphone.Microphone("", lambda block, at: None, show)
time.sleep(60)
"""
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as parent:
        assert b"ok=True" in parent.stdout.readline() + parent.stdout.readline()
        orphans = children("playback", parent.pid) + children("capture", parent.pid)
        pulse.freeze()
        parent.kill()
    assert len(orphans) == 2
    until(lambda: all(map(ended, orphans)), 5)


def test_quitting_prints_nothing_though_a_thread_still_holds_the_devices(pulse):
    code = """
import threading
from narrator.sound import microphone, settings, speaker, voice
played, heard, never = threading.Event(), threading.Event(), threading.Event()
parts = [
    speaker.Speaker(voice.Voice(None, "en"), settings.SoundSettings(), id, lambda *_: played.set()),
    microphone.Microphone("", lambda *_: heard.set(), id),
]
threading.Thread(target=lambda held: never.wait(), args=[parts], daemon=True).start()
assert played.wait(60) and heard.wait(60)
for part in parts:
    part.close()
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
