"""Which commands the host is asked about first. The keypad and the voice share this one rule."""

from narrator.game.commands import VERBS, Command, Verb
from narrator.table.view import HostView, View


def is_removing_foul(command: Command, view: View, host: HostView) -> bool:
    """The answer is secret: it counts hidden fouls, and those that wait for dawn."""
    at_limit = {Verb.FOUL: host.last_foul, Verb.TECHNICAL: host.last_technical}
    return command.verb in at_limit and command.numbers[0] in at_limit[command.verb]


def needs_confirming(command: Command, view: View, host: HostView, *, spoken: bool = False) -> bool:
    """`spoken` is true for a command that came by voice, which may have been misheard."""
    confirm = VERBS[command.verb].confirm
    match command.verb:
        case Verb.FORFEIT:
            return True
        case Verb.DEAL:
            return view.has_roles
        case Verb.UNDO:
            return host.undo_wakes_table
        case Verb.BEST_MOVE:
            return spoken and len(command.numbers) < len(VERBS[Verb.BEST_MOVE].shape)
        case _ if not view.alive.union(view.leaving).issuperset(command.seats):
            return False  # It will be refused.
        case Verb.BOMB | Verb.MAYOR:
            return view.no_host
    return is_removing_foul(command, view, host) or confirm == "always" or (confirm == "by_voice" and spoken)
