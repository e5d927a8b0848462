"""The SDL window: its events in, and the painter's changes out."""

import os

import pygame

from narrator.keypad import lettering
from narrator.keypad.keys import BY_SCANCODE
from narrator.keypad.painter import Painter
from narrator.screen.inputs import Input, Key, Letters, MenuKey, Press, Quit, Release
from narrator.screen.model import Field, Screen

SMALLEST = (320, 200)
_UNSEEN_DRIVERS = ("offscreen", "dummy", "evdev")
_SHORTCUT = pygame.KMOD_CTRL | pygame.KMOD_LALT | pygame.KMOD_GUI
_Q = 20


def open_window(size: tuple[int, int], fullscreen: bool) -> "Window | None":
    """None if there is no display."""
    # Otherwise SDL turns SIGTERM and SIGINT into a QUIT event.
    os.environ["SDL_NO_SIGNAL_HANDLERS"] = "1"
    # Without vsync the kmsdrm driver flips pages in mid-scan, which garbles the Pi's official screen.
    os.environ.setdefault("SDL_RENDER_VSYNC", "1")
    try:
        # Not `pygame.init`, which would open a sound stream of its own.
        pygame.display.init()
        driver = pygame.display.get_driver().lower()
        if driver == "x11":
            # X11 takes plain pixels, a part at a time; through OpenGL each change sends the whole window.
            os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
        if driver not in _UNSEEN_DRIVERS:
            return Window(size, fullscreen or driver == "kmsdrm")
    except pygame.error:
        pass
    pygame.display.quit()
    return None


class Window:
    problem = None

    def __init__(self, size: tuple[int, int], fullscreen: bool) -> None:
        pygame.font.init()
        pygame.display.set_caption("narrator")
        pygame.display.set_mode(*(((0, 0), pygame.FULLSCREEN) if fullscreen else (size, pygame.RESIZABLE)))
        pygame.key.stop_text_input()
        self._painter = self._new_painter()
        self._finger: Key | None = None
        """The key that a touch holds down."""
        self._takes_text = False
        self._pad_typed = False

    def _new_painter(self) -> Painter:
        # Our own surface, since the window's may have 16 bits a pixel, or be replaced when it is resized.
        width, height = pygame.display.get_window_size()
        return Painter(pygame.Surface((max(width, SMALLEST[0]), max(height, SMALLEST[1])), depth=32))

    def read(self, now: float) -> list[Input]:
        return [given for event in pygame.event.get() for given in self._translated(event)]

    def _translated(self, event: pygame.Event) -> list[Input]:
        match event.type:
            case pygame.QUIT:
                return [Quit()]
            case pygame.KEYDOWN if event.mod & _SHORTCUT:
                return [Quit()] if event.mod & pygame.KMOD_CTRL and event.scancode == _Q else []
            case pygame.KEYDOWN:
                press = BY_SCANCODE.get(event.scancode)
                self._pad_typed = press is not None and not press.types
                return [press] if press else []
            case pygame.KEYUP if event.scancode in BY_SCANCODE:
                self._pad_typed &= BY_SCANCODE[event.scancode].types
                return [Release(BY_SCANCODE[event.scancode].key)]
            case pygame.TEXTINPUT if not self._pad_typed:
                # In a text field the number pad steers, though with NumLock on it types too.
                return [Letters(event.text)]
            case pygame.MOUSEBUTTONDOWN if event.button == pygame.BUTTON_LEFT:
                # SDL reports a finger as the left button.
                gives = self._painter.at(event.pos)
                self._finger = gives.key if isinstance(gives, Press) else None
                return [gives] if gives else []
            case pygame.MOUSEBUTTONUP if event.button == pygame.BUTTON_LEFT and self._finger:
                key, self._finger = self._finger, None
                return [Release(key)]
            case pygame.MOUSEWHEEL if event.y:
                return [MenuKey.UP if event.y > 0 else MenuKey.DOWN]
            case pygame.FINGERDOWN | pygame.MOUSEMOTION:
                pygame.mouse.set_visible(event.type == pygame.MOUSEMOTION and not event.touch)
            case pygame.WINDOWFOCUSLOST | pygame.WINDOWMINIMIZED | pygame.WINDOWHIDDEN:
                return [Release()]
            case pygame.WINDOWSIZECHANGED:
                self._painter = self._new_painter()
            case pygame.WINDOWEXPOSED:
                pygame.display.flip()
        return []

    def show(self, screen: Screen) -> None:
        takes_text = isinstance(screen.body, Field)
        if takes_text != self._takes_text:
            self._takes_text = takes_text
            (pygame.key.start_text_input if takes_text else pygame.key.stop_text_input)()
        display = pygame.display.get_surface()
        if display and (changed := self._painter.paint(screen)):
            for rect in changed:
                display.blit(self._painter.surface, rect, rect)
            pygame.display.update(changed)

    def close(self) -> None:
        lettering.forget()
        pygame.font.quit()
        pygame.display.quit()
