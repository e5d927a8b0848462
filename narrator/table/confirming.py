"""For a program that asks its own questions, and then submits as `TYPED`."""

from narrator.game.commands import Command
from narrator.table.view import HostView, View


def needs_confirming(command: Command, view: View, host: HostView, *, spoken: bool = False) -> bool:
    """Whether the table would have asked. `spoken` is true for a command that came by voice."""
    return host.would_ask(command, spoken)
