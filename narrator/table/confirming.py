"""Which commands the host is asked about first. The keypad and the voice share this one rule."""

from narrator.game.commands import VERBS, Command, Verb
from narrator.table.view import HostView, View


def is_removing_foul(command: Command, view: View, host: HostView) -> bool:
    """The answer is secret: it counts hidden fouls, and those that wait for dawn."""
    return command.verb is Verb.FOUL and command.numbers[0] in host.last_foul


def needs_confirming(command: Command, view: View, host: HostView, *, spoken: bool = False) -> bool:
    """An order about a seat that is gone needs none, since it will be refused."""
    confirm = VERBS[command.verb].confirm
    if not view.alive.union(view.leaving).issuperset(command.seats):
        return False
    if confirm == "sometimes":
        return view.has_roles if command.verb is Verb.DEAL else is_removing_foul(command, view, host)
    return confirm == "always" or (confirm == "by_voice" and spoken)
