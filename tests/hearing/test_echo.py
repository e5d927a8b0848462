import numpy as np
import pytest

from narrator.hearing.audio import FRAME, RATE
from narrator.hearing.echo import Canceller
from narrator.language.cues import Tone
from narrator.sound.tones import chime
from tests.hearing.sounds import noise, spoken

LEAD = 4 * FRAME


def echo_of(played, delay_s):
    room = np.random.default_rng(5).standard_normal(800) * np.exp(-np.arange(800) / 150) / 9
    return np.convolve(played, np.pad(room, (int(delay_s * RATE), 0)))[: len(played)].astype(np.float32)


def cancelled(played, heard, jitter_s=0.0, lead=LEAD):
    canceller, dice, frames = Canceller(), np.random.default_rng(6), []
    for start in range(0, len(heard) - LEAD, FRAME):
        now = (start + FRAME) / RATE
        canceller.played(played[start + lead :][:FRAME], now + lead / RATE + dice.uniform(-1, 1) * jitter_s)
        frames.append(canceller.clean(heard[start : start + FRAME], now + dice.uniform(-1, 1) * jitter_s))
    return np.concatenate(frames)


@pytest.mark.parametrize(("delay_s", "jitter_s"), [(0, 0), (0.02, 0.01), (0.15, 0)])
def test_the_speaker_is_cancelled_whatever_the_clocks_jitter(delay_s, jitter_s):
    played = noise(5)
    heard = echo_of(played, delay_s)
    assert cancelled(played, heard, jitter_s)[-RATE:].std() < heard.std() / 10


def test_the_host_is_left_whole_over_the_speaker():
    played, host = noise(5), np.pad(noise(1, seed=2), (4 * RATE, 0))
    rest = cancelled(played, echo_of(played, 0.02) + host)
    assert (rest - host[: len(rest)])[4 * RATE :].std() < noise(1).std() / 4


def test_a_path_that_drifted_in_silence_is_found_again_at_once():
    played = np.concatenate([noise(4), np.zeros(RATE, np.float32), noise(0.6, seed=3)])
    heard = np.concatenate([echo_of(played, 0.02)[: 5 * RATE], echo_of(played, 0.023)[5 * RATE :]])
    assert cancelled(played, heard)[-RATE // 4 :].std() < noise(1).std() / 4


def test_the_speakers_sound_may_reach_the_canceller_with_little_to_spare():
    played = noise(5)
    heard = echo_of(played, 0.06)
    assert cancelled(played, heard, lead=0)[-RATE:].std() < heard.std() / 10


def test_a_path_that_jumps_when_a_device_loses_samples_is_learned_again():
    played = noise(8)
    heard = np.concatenate([echo_of(played, 0.02)[: 5 * RATE], echo_of(played, 0.11)[5 * RATE :]])
    assert cancelled(played, heard)[-RATE // 2 :].std() < heard.std() / 4


def test_with_no_speaker_the_microphone_is_untouched():
    frame = noise(0.02)
    assert Canceller().clean(frame, 1.0) is frame


def test_after_the_opening_swell_the_very_first_line_is_cancelled():
    line = spoken("Number four, your minute.", "slt")

    def left(opening):
        played = np.concatenate([opening, np.zeros(RATE, np.float32), line, np.zeros(RATE // 2, np.float32)])
        heard = echo_of(played, 0.02)
        return cancelled(played, heard)[len(opening) + RATE :][: RATE // 2].std() / heard[len(opening) + RATE :].std()

    opening = chime(Tone.OPENING, RATE)
    assert left(opening) < 0.1 < left(0 * opening)
