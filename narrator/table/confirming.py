"""For a program that asks its own questions, and then submits as `TYPED`."""

from narrator.game.commands import VERBS, Command, Verb
from narrator.table.view import HostView, View


def needs_confirming(command: Command, view: View, host: HostView, *, spoken: bool = False) -> bool:
    """Whether the table would have asked. `spoken` is true for a command that came by voice."""
    is_grave = VERBS[command.verb].confirm == "always" or command.verb in (Verb.BOMB, Verb.MAYOR)
    return host.would_ask(command, spoken) or (view.no_host and is_grave)
