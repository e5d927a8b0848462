"""The screen and the keys. `narrator.keypad.pad.Pad` is the way in."""
