"""A game whose referee noted every hand and some colours."""

from tests.records.club import begin


def recorded_game(**setup):
    """3 and 7 tie twice and are lifted. Then 1 is shot, 2 is voted out, and 10 leaves as the one nominee."""
    game = begin(**setup).until("speech")
    game.play("says black 5", "says black 9", "says red 5", "nominate 3", "next", "says black 4", "nominate 7")
    game.until("vote").play("voters 2 4 7 9 10").until("tie_speech").until("vote").play("voters 1 2 7 9 10")
    game.until("lift").play("voters 1 4 5 6 8 9").night(mafia=1, don=5, sheriff=2)
    game.until("last_word").play("says black 2").until("speech").play("nominate 2", "next", "nominate 4")
    game.until("vote").play("voters 4 5 8", "undo", "voters 4 5 6 8").night()
    return game.until("speech").play("nominate 10").until("over")
