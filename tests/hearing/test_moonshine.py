"""The real Moonshine, as pocketsphinx's second opinion."""

import os
import shutil
import subprocess
import sys

import pytest

from narrator.hearing import HearingSettings, soundcheck
from narrator.hearing.gate import Utterance
from narrator.hearing.listener import Listener
from narrator.hearing.models import ENCODER, SCORER, TOKENS, moonshine_folder
from narrator.hearing.moonshine import Moonshine, Opinion
from narrator.hearing.sphinx import Sphinx
from tests.downloads import moonshine
from tests.hearing.sounds import DAY, ENGLISH, HOST, commands, hush, join, listener_with, outcome, spoken

pytestmark = pytest.mark.devices


@pytest.fixture
def installed():
    return shutil.copytree(moonshine(), moonshine_folder())


def test_phrases_are_cut_into_tokens_as_the_tokenizers_library_cuts_them():
    model = Moonshine(moonshine())
    assert model.tokens("Foul number three") == [383, 5059, 1353, 2211]
    assert model.tokens("It's a tie") == [739, 29915, 29879, 263, 22134]


def test_it_prefers_what_was_said_to_another_seat_a_part_or_more():
    said, others = "number nine is killed", ["number five is killed", "number nine", "number nine is killed today"]
    utterance = Utterance(join(0.24, spoken(said), 0.24), 0, 1, HOST, hush(1))
    opinions = Moonshine(moonshine()).weigh(utterance, [said, *others])
    assert opinions[said].doubt < 3
    assert all(opinions[other].score < opinions[said].score - 3 for other in others)


class Partial:
    """A second opinion that is sure of one phrase."""

    def __init__(self, favourite):
        self.favourite = favourite

    def weigh(self, utterance, phrases):
        return {one: Opinion(0, 0) if one == self.favourite else Opinion(-30, 30) for one in phrases}


@pytest.mark.parametrize("favourite", ["nine votes", "five votes", "nice boats"])
def test_nothing_is_obeyed_unless_both_agree(favourite):
    listener = listener_with(Sphinx(ENGLISH.decoys, Partial(favourite)))
    assert commands(listener, 1, spoken("nine votes")) == ["votes 9"] * (favourite == "nine votes")


def test_it_is_used_once_installed(installed):
    assert "Moonshine" in Listener(ENGLISH, HearingSettings()).status.recogniser


@pytest.mark.parametrize("name", [ENCODER, SCORER, TOKENS])
def test_a_damaged_copy_is_named_and_pocketsphinx_goes_on_alone(installed, name):
    os.truncate(installed / name, 100_000)
    listener = Listener(ENGLISH, HearingSettings())
    assert listener.status.recogniser == "pocketsphinx"
    assert f"{installed} is damaged" in listener.status.problem
    listener.listen_for(DAY)
    assert outcome(listener, 1, spoken("foul number three")) == ["foul 3"]


def test_a_sound_check_goes_on_without_a_damaged_copy(installed):
    (installed / SCORER).unlink()
    takes = [join(0.5, spoken(prompt.phrase), 0.6) for prompt in soundcheck.prompts(ENGLISH)[:3]]
    result = soundcheck.analyse(ENGLISH, HearingSettings(), hush(3), takes)
    assert result.scores == {"pocketsphinx": soundcheck.PromptsHeard([0, 1, 2], 0)}


def test_it_starts_no_telemetry(tmp_path):
    """With telemetry on, ONNX Runtime first stores a device id in the user's cache."""
    (user := tmp_path / "user").mkdir()
    load = "import sys, pathlib; from narrator.hearing.moonshine import Moonshine; Moonshine(pathlib.Path(sys.argv[1]))"
    subprocess.run([sys.executable, "-c", load, moonshine()], env={"HOME": str(user)}, check=True)
    assert not list(user.iterdir())
