"""Offers the voice lesson to a host who has none, and the second lesson once one of its phrases is missed."""

from functools import partial

from narrator.hearing import Status
from narrator.host.evening import Evening
from narrator.host.menus import hosts


class LessonOffer:
    def __init__(self, evening: Evening) -> None:
        self._evening = evening
        self._was_told = False

    def hearing_changed(self, status: Status) -> None:
        if status.cause != "restarting":
            self._evening.offer = None if status.knows_voice else partial(hosts.first_lesson, self._evening)

    def missed(self) -> None:
        """During a game the offer waits in silence: the host may only have been chatting."""
        evening = self._evening
        if not evening.store.now.hearing.host:
            return
        evening.offer = partial(hosts.second_lesson, evening)
        if not (self._was_told or evening.in_play or evening.is_deaf):
            self._was_told = True
            evening.speech.say(evening.language.aloud("lesson", "second_offer"))
