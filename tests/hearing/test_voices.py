"""What is learned in play of the players' voices and of the host's, with vectors in place of sound."""

import numpy as np
import pytest

from narrator.game.commands import parse
from narrator.hearing.audio import unit_length
from narrator.hearing.voices.host_voice import WIDTH, HostVoice
from narrator.hearing.voices.players import MOST, Players
from narrator.hearing.voices.speakers import Speaker, Speakers
from narrator.hearing.voices.tries import Tries

HOST, OTHER, *PEOPLE = np.eye(WIDTH, dtype=np.float32)[:12]
FOUL = parse("foul 3")


@pytest.fixture
def speakers():
    return Speakers(HostVoice(np.eye(WIDTH, dtype=np.float32), HOST, OTHER[None], np.array([0.7])), encoder=None)


def voice(timbre, rivalled=False):
    return Speaker(timbre, [], "speaker", 0, rivalled)


def test_ten_people_are_told_apart_with_no_labels_and_in_bounded_memory():
    players, chance = Players(), np.random.default_rng(0)
    for person in PEOPLE * 40:
        players.hear(person + chance.normal(0, 0.08, WIDTH).astype(np.float32), 1, seat=0)
    assert len(players.voices) == MOST
    assert (np.array(PEOPLE) @ players.voices.T).max(axis=1).min() > 0.9


def test_the_hosts_own_remarks_are_no_rival_to_the_host(speakers):
    speakers.players.hear(unit_length(HOST + OTHER / 2), 5, seat=3)
    assert speakers.rivalry(HOST) == 0
    speakers.players.hear(unit_length(HOST + 2 * OTHER), 5, seat=3)
    assert speakers.rivalry(HOST) == pytest.approx(0.447, abs=0.001)


def test_no_number_of_commands_takes_the_host_further_than_halfway_from_the_lesson(speakers):
    for _ in range(500):
        speakers.host_said(voice(OTHER))
    assert speakers.host @ HOST == pytest.approx(speakers.host @ OTHER, abs=0.01)


@pytest.mark.parametrize(
    ("keyed", "at", "rivalled", "learns"),
    [("foul 3", 5, False, True), ("foul 4", 5, False, False), ("foul 3", 15, False, False), ("foul 3", 5, True, False)],
)
def test_a_doubted_try_is_learned_from_when_the_host_keys_the_same(speakers, keyed, at, rivalled, learns):
    tries = Tries(speakers)
    tries.note(FOUL, 1, voice(OTHER, rivalled), obeyed=False)
    tries.keyed(parse(keyed), at)
    assert (speakers.host @ OTHER > 0) == learns


def test_a_doubted_try_is_learned_from_once_its_repeat_has_been_obeyed_and_has_stood(speakers):
    tries = Tries(speakers)
    for began in (1, 3):
        tries.note(FOUL, began, voice(OTHER), obeyed=False)
        tries.stood(began)
    tries.note(FOUL, 5, voice(HOST), obeyed=True)
    assert speakers.host @ OTHER == 0
    tries.stood(5)
    assert speakers.host @ OTHER > 0
