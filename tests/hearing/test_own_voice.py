import pytest

from narrator.hearing.gate import Utterance
from narrator.hearing.own_voice import OwnVoice


@pytest.mark.parametrize(
    ("phrase", "began", "dropped"),
    [("resume the game", 0.2, True), ("resume the game", 1.6, False), ("the game is paused", 1.6, True)],
)
def test_a_phrase_like_the_narrators_line_counts_only_as_an_answer_to_it(phrase, began, dropped):
    voice = OwnVoice()
    voice.says("The game is paused.", 0, 1.5)
    assert voice.said(phrase, Utterance(None, began, began + 1, -26, None), or_alike=True) == dropped
