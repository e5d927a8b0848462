"""The screen and the keys. `narrator.keypad.pad.Pad` is the way in."""

import os

# pygame greets on standard output as it is imported.
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
