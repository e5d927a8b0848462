"""A word in the letters of the narrator's voice, which would otherwise spell it out letter by letter.

anyascii turns any script into Latin letters with their English values. A voice with other values then gets those
respelled by its table below.
"""

import re
import unicodedata
from functools import cache
from itertools import groupby

from anyascii import anyascii


def _table(rules: str) -> dict[str, str]:
    """Each rule is PATTERN>LETTERS. At each place in a word, the first one that fits is used."""
    return {pattern: letters for pattern, _, letters in (rule.rpartition(">") for rule in rules.split())}


_SILENT = "^k(?=n)> (?<=[aeiouy][^aeiouy])e$> "
_RESPELLINGS = {
    "ENGLISH": _table("dzh>j"),
    "GERMAN": _table(
        "shch>schtsch sh>sch zh>sch ch>tsch kh>ch ts>z th>t dh>d gh>g q>k j>dsch y(?![aeiou])>i y>j z>s v>w"
    ),
    "CYRILLIC": _table(
        _SILENT + "shch>щ tsch>ч t?ch>ч sc?h>ш zh>ж kh>х dh>д ph>ф th>т wh>у t[sz]>ц ck>к qu>кв igh>ай gh>г e[ea]>и "
        "ie$>и oo>у a(?=[^aeiouy]e$)>ей i(?=[^aeiouy]e$)>ай ow>оу ya>я yu>ю yo>ё ye>е ^e>э c(?=[eiy])>с "
        "(?<=[aeiou])y>й a>а b>б c>к d>д e>е f>ф g>г h>х i>и j>дж k>к l>л m>м n>н o>о p>п q>к r>р s>с t>т u>у v>в w>в "
        "x>кс y>и z>з '>"
    ),
    "ARABIC": _table(
        _SILENT + "shch>ش tsch>تش t?ch>تش sc?h>ش d?zh>ج kh>خ dh>ذ ph>ف th>ث wh>و ck>ك qu>كو igh>َاي gh>غ ^a>أَ "
        "^[ei]+a?>إِي ^[ou]+>أُو e[ea]>ِي ie>ِي o[ouw]>ُو c(?=[eiy])>س (?<=[^aeiou])y(?![aeiou])>ِي a>َا b+>ب c>ك d+>د "
        "e>ِي f+>ف g+>غ h>ه i>ِي j>ج k>ك l+>ل m+>م n+>ن o>ُو p+>ب q>ق r+>ر s+>س t+>ت u>ُو v>ف w>و x>كس y>ي z>ز '>"
    ),
}
_CLOSED = re.compile("(?<=[\u0628-\u064a])(?<![\u064f\u0650][وي])(?![\u064e-\u0650])")
"""After an Arabic consonant with no vowel. It needs a sukun there, or the voice guesses a vowel."""
_HARD_START = re.compile(
    r"^(?:shch|(?!s[klmnptv]|[bfgkp][lr]|[dt]r|shr)(?>d?zh|ts|[cdgkst]h|[^aeiouy'])(?=[^aeiouy']))"
)
"""The first of two consonants with which no English or German word begins. The voice would say that letter's name."""
_ALPHABETS = {
    "en": re.compile("[a-zà-öø-ÿß]", re.IGNORECASE),
    "de": re.compile("[a-zà-öø-ÿß]", re.IGNORECASE),
    "ru": re.compile("[а-яё]", re.IGNORECASE),
    "ar": re.compile("[\u0621-\u063a\u0641-\u0652]"),
}
"""These voices cannot read every letter of their script. A club's own language is taken to read all of its script."""
_ARABIC_LETTERS = {"ا": "a", "أ": "a", "إ": "i", "آ": "a", "ى": "a", "ة": "a", "ع": "a", "ئ": "i", "ؤ": "u", "ء": ""}
"""anyascii drops most of these, which carry a word's vowels."""
_AS_VOWELS = {"w": "u", "y": "i"}
_VOWELS = "aeiou"


def script_of(letter: str) -> str:
    """As Unicode names it: LATIN, CYRILLIC, ARABIC and so on."""
    return unicodedata.name(letter, "").partition(" ")[0]


def transliterated(word: str, voice: str, script: str) -> str:
    """`voice` is a language's code, and `script` the one that it is written in."""

    def is_readable(letter: str) -> bool:
        alphabet = _ALPHABETS.get(voice)
        return bool(alphabet.match(letter)) if alphabet else script_of(letter) == script

    # An apostrophe goes with its neighbours, and an accent that is no part of a letter is dropped.
    word = "".join(letter for letter in word if script_of(letter) != "COMBINING")
    if all(is_readable(letter) or letter == "'" for letter in word):
        return word
    parts = []
    for readable, letters in groupby(word, key=is_readable):
        run = "".join(letters)
        if not readable:
            run = _spelled_for(run, voice, script)
        parts.append(run)
    said = "".join(parts)
    return said.capitalize() if word[0].isupper() else said.lower()


def _spelled_for(run: str, voice: str, script: str) -> str:
    latin = _latin(run)
    if script == "ARABIC":
        return _CLOSED.sub("\u0652", _respelled(latin, script))
    if script == "CYRILLIC":
        return _respelled(latin, script)
    if script_of(run[0]) == "LATIN":
        return latin  # It has only lost its accent.
    eased = _HARD_START.sub(lambda start: "sh" if start[0] == "shch" else f"{start[0]}e", latin)
    return _respelled(eased, "GERMAN" if voice == "de" else "ENGLISH")


def _latin(run: str) -> str:
    if any(unicodedata.bidirectional(letter) in ("AL", "R") for letter in run):
        return _with_vowels(run)
    # A soft sign becomes an apostrophe, which no voice needs.
    return "".join(
        it if it == "'" else re.sub("[^a-z]", "", anyascii(it).lower()) for it in run.lower().replace("ё", "yo")
    )


def _with_vowels(run: str) -> str:
    """Arabic and Hebrew leave out short vowels, and a voice spells "mhmd". An "a" stands in for each one."""
    sounds = [_ARABIC_LETTERS.get(letter, re.sub("[^a-z]", "", anyascii(letter).lower())) for letter in run]
    is_vowelled = any(unicodedata.category(letter) == "Mn" and sound for letter, sound in zip(run, sounds, strict=True))
    said = ""
    for sound, following in zip(sounds, [*sounds[1:], ""], strict=True):
        after_consonant = said[-1:] not in _VOWELS
        if sound in _AS_VOWELS and said and following != "a" and (after_consonant or _AS_VOWELS[sound] == said[-1]):
            sound = _AS_VOWELS[sound]
        is_article = said == "al" and run.startswith("ال")
        if sound[:1] not in _VOWELS and after_consonant and not (is_vowelled or is_article):
            said += "a"
        said += "" if sound in _VOWELS and said.endswith(sound) else sound
    return said


@cache
def _pattern(spelling: str) -> re.Pattern[str]:
    return re.compile("|".join(f"({pattern})" for pattern in _RESPELLINGS[spelling]))


def _respelled(latin: str, spelling: str) -> str:
    letters = list(_RESPELLINGS[spelling].values())
    return _pattern(spelling).sub(lambda found: letters[(found.lastindex or 1) - 1], latin)
