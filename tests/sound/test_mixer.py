import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from narrator.language.cues import Line, Music, Rest, Tone
from narrator.sound.mixer import BREATH_SECONDS, Mixer
from narrator.sound.reports import Finished, Speaking
from narrator.sound.tones import chime
from tests.sound.signals import band, decibels, sine, windows

RATE = 16000


class Desk:
    """A mixer whose every line is a second of 1 kHz, and whose music is a steady 200 Hz."""

    def __init__(self):
        self.reports, self.frames, self.tickets = [], 0, 0
        self.mixer = Mixer(RATE, self.reports.append)
        self.mixer.set_music(itertools.repeat(sine(200, 0.25, RATE, 0.15)))

    def play(self, *cues, rendered=True):
        self.tickets += 1
        self.mixer.play(self.tickets, cues)
        for cue in cues:
            if rendered and isinstance(cue, Line):
                self.mixer.supply(self.tickets, cue.text, sine(1000, 1, RATE))
        return self.tickets

    def run(self, seconds, block=160):
        blocks = []
        for _ in range(round(seconds * RATE / block)):
            blocks.append(self.mixer.render(block, self.frames / RATE))
            self.frames += block
        return np.concatenate(blocks)

    def of(self, kind):
        return [report for report in self.reports if isinstance(report, kind)]


@pytest.fixture
def desk():
    return Desk()


@pytest.mark.parametrize("block", [37, 160, 4000])
def test_reports_give_the_exact_times_whatever_the_block_size(desk, block):
    desk.play(Rest(0.333), Line("a"), Line("b"), Rest(0.1))
    sound = desk.run(3, block)
    first, second = desk.of(Speaking)
    assert (first.began, first.ended) == pytest.approx((0.333, 1.333))
    assert second.began == pytest.approx(first.ended + BREATH_SECONDS)
    assert desk.of(Finished) == [Finished(1, pytest.approx(second.ended + 0.1), cut=False)]
    assert np.flatnonzero(sound)[[0, -1]] / RATE == pytest.approx([first.began, second.ended], abs=1e-3)


def test_a_line_that_is_not_rendered_yet_holds_its_place(desk):
    desk.play(Line("late"), rendered=False)
    desk.play(Line("ready"))
    assert not desk.run(1).any()
    desk.mixer.supply(1, "late", sine(1000, 1, RATE))
    desk.run(3)
    assert [report.text for report in desk.of(Speaking)] == ["late", "ready"]


def test_a_lone_tone_sounds_over_a_line_and_one_in_company_waits(desk):
    desk.play(Line("a"))
    queued = desk.play(Tone.REFUSED, Rest(0))
    lone = desk.play(Tone.WARNING)
    start = desk.run(0.3)
    assert band(start, RATE, 760, 810) > -30
    assert band(start, RATE, 280, 410) < -60
    desk.run(2)
    assert [report.ticket for report in desk.of(Finished)] == [lone, 1, queued]


def test_a_cut_is_quick_makes_no_click_and_keeps_the_music_cues(desk):
    desk.play(Line("a"), Line("b"))
    desk.play(Music(True), Line("c"))
    desk.mixer.set_volumes(100, 0)
    before = desk.run(0.50025, block=4)  # At the top of a wave.
    desk.mixer.cut()
    after = desk.run(2)
    assert not after[RATE // 50 :].any()
    assert np.abs(np.diff([*before, *after])).max() <= np.abs(np.diff(before)).max() * 1.05
    assert [(report.ticket, report.cut) for report in desk.of(Finished)] == [(1, True), (2, True)]
    desk.mixer.set_volumes(100, 100)
    assert decibels(desk.run(1)) > -25


def test_music_starts_in_its_place_and_fades_both_ways(desk):
    desk.play(Rest(1), Music(True), Rest(3), Music(False))
    levels = decibels(windows(desk.run(8), RATE, 0.25))
    assert levels[:4].max() < -100
    assert np.all(np.diff(levels[4:9]) > 0.5)
    assert np.ptp(levels[10:16]) < 0.5
    assert np.all(np.diff(levels[16:26]) < -0.5)
    assert levels[27:].max() < -100


def test_music_dips_under_a_line_but_the_bed_does_not(desk):
    desk.play(Music(True), Rest(3), Line("a"), Line("b"))
    sound = windows(desk.run(8), RATE, 0.25)
    music, bed = band(sound, RATE, 180, 220), band(sound, RATE, 2000, 7000)
    assert music[13:21] == pytest.approx(music[10] - 9, abs=1)  # The breath between the lines too.
    assert music[-1] == pytest.approx(music[10], abs=0.5)
    assert np.ptp(bed[6:]) < 1.5


def test_the_bed_covers_for_music_that_is_late(desk):
    desk.mixer.set_music(itertools.repeat(np.zeros(0, np.float32)))
    desk.play(Music(True))
    desk.run(2)
    assert decibels(windows(desk.run(70, block=1600), RATE, 0.05)).min() > -37


def test_volumes_are_separate(desk):
    desk.mixer.set_volumes(50, 100)
    desk.play(Music(True), Rest(2), Line("a"))
    sound = desk.run(3)
    assert band(sound[-8000:], RATE, 980, 1020) == pytest.approx(decibels(sine(1000, 1, RATE)) - 12, abs=0.5)
    assert band(sound[24000:32000], RATE, 180, 220) == pytest.approx(decibels(sine(200, 1, RATE, 0.15)), abs=0.5)


def test_tones_are_soft_and_unlike_one_another():
    sounds = [chime(tone, RATE) for tone in Tone if tone is not Tone.OPENING]
    for sound in sounds:
        assert 0.1 < np.abs(sound).max() < 0.25
        assert band(np.pad(sound, RATE), RATE, 2500, 8000) < band(np.pad(sound, RATE), RATE, 0, 2500) - 40
    for one, other in itertools.combinations(sounds, 2):
        assert np.correlate(one, other, "full").max() < 0.3 * np.linalg.norm(one) * np.linalg.norm(other)


CUES = st.one_of(
    st.builds(Line, st.sampled_from("ab")),
    st.sampled_from(Tone),
    st.builds(Rest, st.floats(0, 0.5)),
    st.builds(Music, st.booleans()),
)


@given(st.lists(st.one_of(st.lists(CUES, max_size=3), st.just("cut"), st.just("run")), max_size=10))
def test_every_ticket_finishes_once_and_the_last_music_cue_stands(steps):
    desk, music = Desk(), [False]
    for step in steps:
        if step == "cut":
            desk.mixer.cut()
        elif step == "run":
            desk.run(0.3)
        else:
            desk.play(*step)
            music += [cue.on for cue in step if isinstance(cue, Music)]
    while desk.mixer.busy:
        assert np.abs(desk.run(0.5, block=800)).max() < 1
    desk.run(3, block=800)
    assert sorted(report.ticket for report in desk.of(Finished)) == list(range(1, desk.tickets + 1))
    assert desk.run(0.1).any() == music[-1]
