"""Draw every screen of the pad, in every language and at both sizes: python scripts/screenshots.py FOLDER"""

import argparse
import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pygame

from narrator import language, rulesets
from narrator.game.commands import Command, parse
from narrator.game.events import Secret
from narrator.host.scenes import results_of
from narrator.keypad.painter import Painter
from narrator.language import Language
from narrator.records import notes, record_of
from narrator.screen.building import screen_of
from narrator.screen.controls import Controls
from narrator.screen.dealing import Round
from narrator.screen.inputs import Key, Letters, Press, Release
from narrator.screen.scene import Asked, Item, Late, Page, Scene, SeatResult
from narrator.serving import Address
from narrator.table.door import KEYS
from narrator.table.journal import Journal, new_header
from narrator.table.table import Table
from narrator.table.timer import VirtualClock
from narrator.table.view import HostView

SIZES = ((800, 480), (480, 320))
NAMES = {
    "en": "Fox Raven Doc Juno Maple Ghost Pixel Otter Bishop Wren Nova Moss Kit Echo Snowdrop",
    "ru": "Лиса Ворон Док Юнона Клён Призрак Pixel Выдра Слон Ёжик Нова Мох Кит Эхо Подснежник",
    "de": "Fuchs Rabe Doc Möwe Ahorn Geist Pixel Otter Läufer Spaß Nova Moos Kit Echo Schneeglöckchen",
    "ar": "ثعلب غراب Doc نجمة قمر شبح Pixel7 صقر فيل بلبل Nova نسر ريم صدى ياسمينة",
}
SPORT = ("role 2 don", "role 4 sheriff", "role 7 mafia", "role 10 mafia", "start")
Shot = tuple[str, Scene, Controls]


class Stage:
    def __init__(self, words: Language, rules: str, players: int, no_host: bool = False) -> None:
        ruleset = rulesets.load(rules)
        self.table = Table(
            Journal(new_header(ruleset, players, no_host=no_host)), VirtualClock(), dice=random.Random(4)
        )
        self.table.in_evening = True
        self.words = words.within(ruleset.vocabulary)
        self.secrets: tuple[Secret, ...] = ()

    def play(self, *lines: str) -> None:
        for line in lines:
            step, command = self.table.step, parse(line)
            assert command
            outcome = self.table.submit(command)
            assert not outcome.refusal, line
            self.secrets = (*(self.secrets if step == self.table.step else ()), *outcome.secrets)

    def until(self, phase: str) -> None:
        while self.table.state.phase != phase:
            self.play("expire")

    def results(self) -> tuple[SeatResult, ...]:
        journal = self.table.journal
        if not any(entry.note for entry in journal.entries):
            for seat, points in {3: 0.25, 9: -0.5}.items():
                journal.add_note(notes.extra_points(record_of(journal.header, journal.entries), seat, points))
        return results_of(record_of(journal.header, journal.entries))

    def shot(self, name: str, keys: str = "", *, hold: str = "", left: float | None = None, **fields: Any) -> Shot:
        view = self.table.view()
        names = dict(enumerate(NAMES.get(self.words.code, NAMES["en"]).split(), 1))
        scene = Scene(self.words, replace(view, seconds=left or view.seconds), self.table.host_view(), names=names)
        scene, controls = replace(scene, **{"secrets": self.secrets, "level": 0.6, **fields}), Controls()
        controls.follow(scene, 0)
        for key in keys.split():
            for action in controls.take(Press(Key(key)), scene, 0):
                assert isinstance(action, Command) and self.table.submit(action, KEYS).question
            controls.take(Release(), scene, 0)
        scene = replace(scene, question=Asked.at(self.table, KEYS, self.words))
        self.table.drop_question(KEYS)
        if hold:
            controls.take(Press(Key(hold)), scene, 0)
        controls.take(Letters(names[7] + " " + names[4]), scene, 0)
        return name, scene, controls


def _sport(words: Language) -> Iterator[Shot]:
    stage = Stage(words, "sport", 10)
    yield stage.shot("setup")
    stage.play(*SPORT)
    stage.until("speech")
    stage.play("nominate 6", "next", "foul 9", "nominate 3", "next", "foul 9", "foul 5")
    stage.until("vote")
    stage.play("votes 6", "expire")
    stage.until("night")
    stage.play("target 1", "expire")
    yield stage.shot("night-typing", "4")
    stage.play("target 4")
    yield stage.shot("night-check", left=7)
    yield stage.shot("night-roles", hold="R")
    stage.until("best_move")
    yield stage.shot("best-move", "2 Enter 7 Enter 1", left=8)
    stage.until("speech")
    stage.play("nominate 7", "next", "foul 9", "nominate 10", "next")
    heard = words.phrasebook.example(parse("nominate 10")) or ""  # type: ignore[arg-type]
    yield stage.shot("speech", left=42, heard=heard)
    yield stage.shot("question", "- 9 Enter", left=42, push_to_talk=True)
    stage.until("vote")
    stage.play("votes 3")
    yield stage.shot("vote")
    yield stage.shot("voters", "/ 2 0 Enter 2 Enter 9 Enter")
    stage.play("swap 4 2", "pause")
    yield stage.shot("paused", warnings=(words.text("screen.problems.no_permission"),))
    stage.play("red wins")
    yield stage.shot("over", results=stage.results())
    yield stage.shot("over-points", "4 Enter . 3", results=stage.results())
    yield stage.shot("over-large", "9 Enter 4 Enter", results=stage.results())
    yield stage.shot("over-rematch", "+", results=stage.results())
    stage = Stage(words, "tournament", 10)
    stage.play("start", "role 2 mafia", "role 7 mafia")
    yield stage.shot("waking")
    stage.until("speech")
    stage.play("nominate 4", "next")
    yield stage.shot("more-sport", "/")
    yield stage.shot("late", "9", late=Late(stage.table.step - 1, 3))


def _others(words: Language) -> Iterator[Shot]:
    stage = Stage(words, "city", 14)
    yield stage.shot("setup-role", "3 Enter")
    stage.play("deal")
    yield stage.shot("deal-neutral", round=Round(14, 3))
    yield stage.shot("deal-card", hold=".", round=Round(14, 3))
    yield stage.shot("deal-seen", round=Round(14, 3, seen=True))
    yield stage.shot("deal-done", round=Round(14, 15))
    stage.play("start")
    yield stage.shot("night-refusal", refusal=words.text("refusals.same_seat"))
    stage.until("discussion")
    stage.play("foul 3", "foul 3", "foul 12", "leave 5")
    yield stage.shot("more", "/")
    stage.play("next", "votes 4 for 7", "votes 2 for 13")
    yield stage.shot("free-vote")
    yield stage.shot("roles", hold="R")
    stage.play("black wins")
    yield stage.shot("over-city", results=stage.results())
    stage = Stage(words, "party", 4)
    stage.play("deal", "start")
    stage.until("discussion")
    yield stage.shot("discussion", names={}, level=None)

    title, note = words.text("host.menu.title"), words.text("screen.deal.hold")
    roles = [words.name("roles", role) for role in stage.table.state.rules.roles]
    items: tuple[Item, ...] = (
        Item(roles[0], "12"),
        Item(roles[1], "80 %", adjustable=True),
        Item(roles[2], ticked=True),
    )
    items += (Item(roles[3], ticked=False), *map(Item, roles[4:]))
    yield stage.shot("menu", page=Page(title, items, 1, note))
    yield stage.shot("meter", page=Page(title, items[:1], 0, note, meter=True))
    yield stage.shot("name", page=Page(words.text("screen.seat", seat=12), asks_text=True))


def _no_host(words: Language) -> Iterator[Shot]:
    stage = Stage(words, "party", 7, no_host=True)
    yield stage.shot("no-host-setup", names={}, level=None, secrets=())
    stage.play("role 2 mafia", "role 5 mafia", "role 3 detective", "role 6 doctor")
    yield stage.shot("no-host-done", round=Round(7, 8))
    stage.play("start")
    yield stage.shot("no-host-call", level=None, secrets=())
    stage.play("expire", "target 5")
    yield stage.shot("no-host-answer", left=12, level=None, host=HostView({}, (), None, {"detective": 5}, (), {}))
    stage.until("vote")
    yield stage.shot("no-host-vote", level=None)
    link = Address.parse("192.168.1.20:8080").link()
    rows, note = (
        (Item(words.text("host.menu.display_room")),),
        f"{words.text('host.menu.display_link')}\n{link.url[:-1]}",
    )
    yield stage.shot("display", page=Page(words.text("host.menu.display"), rows, 0, note, code=link.qr_code))


def shots(words: Language) -> Iterator[Shot]:
    yield from _sport(words)
    yield from _others(words)
    yield from _no_host(words)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--lang", nargs="+", default=language.available())
    parser.add_argument("--only", nargs="+", metavar="NAME", help="just these screens")
    args = parser.parse_args()
    args.folder.mkdir(parents=True, exist_ok=True)
    pygame.font.init()
    for code in args.lang:
        for name, scene, controls in shots(language.load(code)):
            for size in SIZES if name in (args.only or [name]) else ():
                painter = Painter(pygame.Surface(size, depth=32))
                painter.paint(screen_of(scene, controls, 0))
                pygame.image.save(painter.surface, args.folder / f"{code}-{size[0]}-{name}.png")


if __name__ == "__main__":
    main()
