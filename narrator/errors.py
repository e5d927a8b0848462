"""The error that ends a command with a message in place of a traceback."""


class Problem(Exception):
    """Something the user can mend. The message names the cause and, where there is one, the cure."""
