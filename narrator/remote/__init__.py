"""The host's remote: a phone's browser paints the screen model, and returns touches.

`service.Remote` runs it for the console or the live loop. It loads the server only when it is opened.
"""

from narrator.serving import address


def is_wanted(setting: str | int) -> bool:
    return bool(setting) or address.is_passed("remote")
