"""The private notes on the host's screen. Each leaves it when it is no longer true."""

from collections.abc import Sequence

from narrator.game import secret
from narrator.game.commands import Command, Verb
from narrator.game.discipline import total_fouls
from narrator.game.events import Secret
from narrator.game.state import State

_MOST = 8
_CHANGES_NOTHING = (Verb.PAUSE, Verb.REPEAT, Verb.MORE_TIME, Verb.SHEET, Verb.HINT)


def after(shown: Sequence[Secret], command: Command, state: State) -> tuple[Secret, ...]:
    """What is left of the notes once a command has been carried out."""

    def is_true(note: Secret) -> bool:
        match note:
            case secret.Chosen() | secret.Checked() | secret.Watched():
                return True  # The screen shows the one that fits the standing choice.
            case secret.HiddenFoul():
                return note.fouls <= total_fouls(state, note.seat)
        return command.verb in _CHANGES_NOTHING

    return tuple(filter(is_true, shown))[-_MOST:]
