"""The window that paints a screen, and the devices that give keys. `narrator.keypad.pad.Pad` is the way in."""

import os

# pygame greets on standard output as it is imported.
os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
