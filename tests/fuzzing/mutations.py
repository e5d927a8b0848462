"""Small seeded changes to a file. Most keep its syntax, so that they reach the checks behind the parser."""

import io
import re
import zipfile

ODD_VALUES = [
    *(b"0", b"-1", b"1", b"2", b"16", b"99", b"0.5", b"1e308", b"-1e308", b"9" * 30, b"9" * 400, b"9" * 5000),
    *(b"true", b"false", b"null", b"nan", b"inf", b"[]", b"{}", b"[[]]", b"[1]", b'[""]', b'["a", 1]', b"2026-03-14"),
    *(
        b'""',
        b'" "',
        b'"{"',
        b'"{seat}"',
        b'"{x:y}"',
        b'"(a|"',
        b'"<a>"',
        b'"\\u0000"',
        b'"../x"',
        b'"0"',
        b'"\xc2\xb2"',
    ),
    *(b'"' + b"a" * 5000 + b'"', b"[" * 3000 + b"]" * 3000, b"0x" + b"f" * 5000, b"a." * 5000 + b"a"),
]
_VALUE = re.compile(rb'"(?:[^"\\\n]|\\.)*"(?!\s*[:=])|-?\b\d[\d.]*|true|false|\[[^\[\]\n]*\]')
_WORD = re.compile(rb"[A-Za-z_]+")
_NUMBER = re.compile(rb"\d+")


def _swapped(content, pattern, dice, choices=None):
    """One match gives way to one of `choices`, or to another match."""
    found = list(pattern.finditer(content))
    if not found:
        return content
    # A journal's first line holds all its rules, so it gets its share however long the game is.
    early = [it for it in found if it.start() < content.find(b"\n")]
    old = dice.choice(early if early and content.startswith(b"{") and dice.random() < 0.3 else found)
    return content[: old.start()] + (dice.choice(choices) if choices else dice.choice(found)[0]) + content[old.end() :]


def _changed(content, dice):
    lines, at = content.splitlines(keepends=True) or [b""], dice.randrange(len(content) + 1)
    line = dice.randrange(len(lines))
    match dice.randrange(12):
        case 0 | 1 | 2:
            return _swapped(content, _VALUE, dice, ODD_VALUES)
        case 3 | 4:
            return _swapped(content, _VALUE, dice)
        case 5 | 6:
            return _swapped(content, _WORD, dice)
        case 7 | 8:
            return _swapped(content, _NUMBER, dice, [b"0", b"1", b"3", b"11", b"16", b"9999", b"9" * 12])
        case 9:
            return b"".join(lines[:line] + lines[line + 1 :])
        case 10:
            return b"".join([*lines[:line], dice.choice(lines), *lines[line:]])
    return content[:at] + dice.randbytes(dice.randrange(3)) + content[at + dice.choice([0, 1, 20, len(content)]) :]


def mutated(content, dice):
    if content.startswith(b"PK") and dice.random() < 0.9:
        with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(packed := io.BytesIO(), "w") as new:
            chosen = dice.choice([*old.namelist(), *[name for name in old.namelist() if "sheet" in name] * 5])
            for name in old.namelist():
                new.writestr(name, mutated(old.read(name), dice) if name == chosen else old.read(name))
        return packed.getvalue()
    for _ in range(dice.choice([1, 1, 1, 2, 4])):
        content = _changed(content, dice)
    return content
