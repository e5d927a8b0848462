"""Brings what other machines add to a tournament's folder to the game in hand."""

from narrator.host.evening import Evening
from narrator.tournament.following import Follower


class Following:
    """The loop calls it between commands."""

    def __init__(self, evening: Evening) -> None:
        self._evening, self._follower = evening, Follower()

    def __call__(self) -> None:
        evening = self._evening
        news = self._follower.news(evening.table.journal)
        for note in news.notes:
            evening.table.journal.add_note(note)
        if news.reseated:
            evening.speech.say(news.reseated.lines(evening.language))
        if news.problem:
            evening.note_problem(news.problem)
