"""Text in every script, and redrawing no more than has changed."""

import re
from dataclasses import replace

import numpy as np
import pygame
import pytest

from narrator import language
from narrator.keypad import bidi, lettering
from narrator.keypad.painter import Painter
from narrator.screen.building import NOTE_SECONDS, screen_of
from narrator.screen.scene import Item, Page
from scripts.screenshots import SIZES, shots
from tests.keypad.hosting import in_speech

LANGUAGES = ["en", "ru", "de", "ar"]


@pytest.fixture(autouse=True)
def fonts():
    pygame.font.init()


@pytest.mark.parametrize(
    ("text", "rtl", "from_the_left"),
    [
        ("Seat 12: Лиса", False, [("Seat 12: Лиса", False)]),
        ("اللاعب 12", True, [("12", False), ("اللاعب ", True)]),
        ("اللاعب 4 · Max 2", True, [("Max 2", False), (" · ", True), ("4", False), ("اللاعب ", True)]),
        ("رقم 7، 10", True, [("10", False), ("، ", True), ("7", False), ("رقم ", True)]),
        ("باق 1:05", True, [("1:05", False), ("باق ", True)]),
        ("مع Max (2)", True, [("Max (2)", False), ("مع ", True)]),
        ("Seat 4 · قمر 2 ok", False, [("Seat 4 · ", False), ("2", False), ("قمر ", True), (" ok", False)]),
        ("", True, []),
    ],
)
def test_runs(text, rtl, from_the_left):
    assert bidi.runs(text, rtl) == from_the_left


def ink(text, rtl=True):
    return pygame.surfarray.array_alpha(lettering.line(text, 30, False, rtl, (255, 255, 255)))


def test_arabic_is_joined_and_its_numbers_read_from_the_left():
    assert ink("ببب").any(axis=1)[3:-3].all()
    assert len(ink("ببب")) < 2.5 * len(ink("ب"))
    assert ink("ي").sum() > ink("ى").sum()
    twelve = ink("12", rtl=False)
    assert np.array_equal(ink("اللاعب 12")[: len(twelve)], twelve)


@pytest.mark.parametrize("code", LANGUAGES)
def test_the_shipped_font_has_every_character(code):
    words = language.load(code)
    keys = [key for table in ("screen", "notes", "status", "refusals", "roles") for key in words.keys(table)]
    text = "".join(template for key in keys for template in words.templates(key))
    package = lettering.FONTS.parents[1]
    text += "".join(path.read_text() for name in ("keypad", "screen") for path in package.glob(f"{name}/*.py"))
    characters = "".join({lettering.cleaned(char) for char in text})
    for path in lettering.FONTS.glob("*.ttf"):
        font = pygame.Font(path, 20)
        looks = {
            char: pygame.image.tobytes(font.render(f"x{char}", True, "white"), "RGBA") for char in characters + "李"
        }
        assert [char for char in looks if looks[char] == looks["李"]] == ["李"]


@pytest.mark.parametrize("code", LANGUAGES[1:])
def test_every_language_has_every_line_of_the_screen(code):
    def lines(words):
        return {key: set(re.findall(r"{(\w+)", "".join(words.templates(key)))) for key in words.keys("screen")}

    assert lines(language.load(code)) == lines(language.load("en"))


@pytest.mark.parametrize("code", LANGUAGES)
def test_no_screen_cuts_off_words_of_ours(code, monkeypatch):
    fitted, cut = lettering.fitted, set()

    def watched(text, *limits):
        pixels, lines = fitted(text, *limits)
        if " ".join(lines).split() != text.split():
            cut.add(text)
        return pixels, lines

    monkeypatch.setattr(lettering, "fitted", watched)
    names = set()
    for _, scene, controls in shots(language.load(code)):
        names |= set(scene.names.values())
        for size in SIZES:
            Painter(pygame.Surface(size, depth=32)).paint(screen_of(scene, controls, 0))
    assert cut - names == set()


@pytest.mark.parametrize("text", ["W" * 100_000, "a\0b\u202e\ud800", "李 🎲", "\n\n", "َ", "\u0301", "{seat} %s"])
@pytest.mark.parametrize("size", [(320, 200), (480, 800), (1920, 1080)])
def test_any_text_stays_inside_its_box(text, size):
    host = in_speech(size=size)
    before = host.pixels()
    host.extras = {"names": {7: text}}
    changed = np.argwhere((host.pixels() != before).any(axis=2))
    tile = next(rect for rect, gives in host.painter.spots if getattr(gives, "number", None) == 7)
    assert all(tile.collidepoint(*point) for point in changed.tolist())
    host.extras = {"page": Page(text, (Item(text, text, True, True),), 7, text), "warnings": (text,)}
    assert not np.array_equal(host.pixels(), before)


@pytest.mark.parametrize("lang", ["en", "ar"])
def test_only_what_changed_is_redrawn_and_the_picture_is_the_same(lang):
    host = in_speech(lang=lang)
    host.extras = {"level": 0.2}
    host.pixels()
    assert host.painter.paint(host.screen) == []
    host.extras = {"level": 0.19, "view": replace(host.view, seconds=59.5)}
    assert host.painter.paint(host.screen) == []
    host.extras = {"level": 0.9, "view": replace(host.view, seconds=9)}
    changed = host.painter.paint(host.screen)
    assert 0 < sum(rect.width * rect.height for rect in changed) < 800 * 480 / 8
    patched = host.pixels()
    host.painter = Painter(pygame.Surface((800, 480), depth=32))
    assert np.array_equal(patched, host.pixels())


def test_several_warnings_take_turns():
    host = in_speech()
    host.extras = {"warnings": ("The disk is full.", "The microphone is lost.")}
    strips = []
    for _ in range(3):
        strips.append(host.screen.strip.text)
        host.wait(NOTE_SECONDS)
    assert strips == ["⚠ The disk is full. (1/2)", "⚠ The microphone is lost. (2/2)", strips[0]]
