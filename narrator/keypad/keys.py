"""The key map. Keys go by their place, so NumLock and the layout change nothing."""

from narrator.screen.inputs import Key, Press

# Each row: the key, its USB usage (which is SDL's scancode), and its code in linux/input-event-codes.h.
_SILENT = (
    *zip(map(Key, "1234567890"), range(89, 99), (79, 80, 81, 75, 76, 77, 71, 72, 73, 82), strict=True),
    (Key.MORE, 84, 98),
    (Key.PAUSE, 85, 55),
    (Key.FOUL, 86, 74),
    (Key.NEXT, 87, 78),
    (Key.ENTER, 88, 96),
    (Key.DOT, 99, 83),
    (Key.DOT, 133, 121),  # Some pads have a comma there.
    (Key.ENTER, 40, 28),
    (Key.ESCAPE, 41, 1),
    (Key.BACK, 42, 14),
    (Key.PAGE_UP, 75, 104),
    (Key.PAGE_DOWN, 78, 109),
    (Key.RIGHT, 79, 106),
    (Key.LEFT, 80, 105),
    (Key.DOWN, 81, 108),
    (Key.UP, 82, 103),
)
# The main keyboard's full stop is left out: a clicker's "blank" button sends it, and must not show the roles.
_TYPING = (
    *zip(map(Key, "1234567890"), range(30, 40), range(2, 12), strict=True),
    (Key.PEDAL, 44, 57),
    (Key.PEDAL, 5, 48),  # B, which many pedals send
    (Key.FOUL, 45, 12),
    (Key.FOUL, 9, 33),  # F
    (Key.NEXT, 46, 13),
    (Key.MORE, 56, 53),
    (Key.PAUSE, 19, 25),  # P
    (Key.ROLES, 21, 19),
    (Key.MENU, 16, 50),
)
BY_SCANCODE = {row[1]: Press(row[0], row in _TYPING) for row in (*_SILENT, *_TYPING)}
BY_LINUX_CODE = {linux: BY_SCANCODE[usage] for _, usage, linux in (*_SILENT, *_TYPING)}
