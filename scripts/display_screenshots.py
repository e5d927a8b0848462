"""Photograph the public display in Chromium: python scripts/display_screenshots.py [FOLDER] [--lang L]

With a folder it takes every phase, on a television, on a phone and as an overlay. Without, it renews the pictures in
docs/images.
"""

import argparse
import random
import shutil
import socket
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from narrator import language, records, rulesets
from narrator.display import Content, FinalScore, LeaderRow, Leaders
from narrator.display.server import Server
from narrator.serving import Address
from narrator.table.console import Console
from narrator.table.journal import Journal, new_header
from narrator.table.table import Table
from narrator.table.timer import VirtualClock

CHROMIUM = {"executable_path": shutil.which("chromium"), "args": ["--disable-background-networking"]}
SCREENS = {"tv": (1280, 720, ""), "phone": (390, 780, ""), "overlay": (1280, 720, "?overlay")}
NAMES = {
    "en": "Fox Raven Badger Heron Lynx Moth Pike Otter Stoat Wren Yak Crow Elk Hare Newt",
    "ru": "Лиса Ворон Барсук Цапля Рысь Мотылёк Pike Выдра Горностай Ёжик Як Грач Лось Заяц Тритон",
    "de": "Fuchs Rabe Dachs Möwe Luchs Motte Hecht Otter Hermelin Zaunkönig Yak Krähe Elch Hase Molch",
    "ar": "ثعلب غراب Pike7 صقر وشق فراشة نمر قندس فيل بلبل Yak نسر ريم أرنب سنجاب",
}
LONG_NAMES = {1: "The Right Honourable Hippopotamus of Ely", 2: "W" * 40, 3: "Eichhörnchenkönigin", 12: "<b>Crow</b>"}


class Photographed:
    """A game to take pictures of."""

    def __init__(self, code: str, rules: str, players: int, *, long_names: bool = False) -> None:
        clock, header = VirtualClock(), new_header(rulesets.load(rules), players)
        self.table = Table(Journal(header), clock, dice=random.Random(4))
        self.console = Console(self.table, clock, language.load(code))
        names = dict(enumerate(NAMES[code].split(), 1)) | (LONG_NAMES if long_names else {})
        self.names = {seat: names[seat] for seat in self.table.state.seats}

    def after(self, *lines: str) -> Content:
        """A line such as `>vote` waits for that phase."""
        for line in lines:
            while line[0] == ">" and self.table.state.phase != line[1:]:
                assert self.console.send("wait").error is None, line
            assert line[0] == ">" or self.console.send(line).error is None, line
        view, journal = self.table.view(), self.table.journal
        record = records.record_of(journal.header, journal.entries)
        result = FinalScore(view.winner, record.roles, record.points) if view.winner else None
        rows = [LeaderRow(place, name, 5.5 - place * 0.45) for place, name in self.names.items() if place <= 10]
        leaders = Leaders(tuple(rows) if view.phase in ("setup", "over") else ())
        return Content(self.console.language, view, self.names, result, leaders)


def moments(code: str) -> Iterator[tuple[str, Content]]:
    game = Photographed(code, "sport", 10)
    yield "setup", game.after()
    yield "night", game.after("role 2 don", "role 4 sheriff", "role 7 mafia", "role 10 mafia", "start", "wait 5")
    game.after(">speech", "nominate 6", "next", "nominate 3", "foul 9", "foul 5", "foul 9", "next", "nominate 8")
    yield "paused", game.after("wait 55", "pause")
    yield "vote", game.after("resume", ">vote", "votes 4")
    yield "tie_speech", game.after("votes 4", "votes 2", "wait 12")
    yield "lift", game.after(">vote", "votes 5", "votes 5")
    yield "night_after_vote", game.after("votes 3")
    yield "dawn", game.after(">dawn")
    yield "best_move", game.after("killed 1")
    game.after("best move 2 7 9", ">speech", "nominate 7", "next", "nominate 4", "next")
    yield "speech", game.after("foul 9", "wait 18")
    yield "last_word", game.after(">vote", "votes 6", "votes 3", "wait 18")
    yield "over", game.after("red wins")
    for players in (4, 15):
        game = Photographed(code, "party", players, long_names=True)
        yield f"setup_{players}", game.after()
        yield f"discussion_{players}", game.after("deal", "start", ">discussion", "foul 2", *["foul 1"] * 6)
        counts = (f"votes 1 for {seat}" for seat in range(3, players + 1))
        yield f"vote_{players}", game.after("next", "votes 2 for 1", *counts)
        yield f"voted_{players}", game.after("next")
        yield f"over_{players}", game.after(*["mafia wins"] * (not game.table.view().winner))


def photograph(browser: Browser, screen: str, shots: dict[Path, Content]) -> None:
    width, height, query = SCREENS[screen]
    strip = {"x": 0, "y": height - 160, "width": width, "height": 160} if query else None
    with browser.new_page(viewport={"width": width, "height": height}) as page:
        for path, content in shots.items():
            listener = socket.create_server(("127.0.0.1", 0))
            with closing(Server(listener, content)):
                page.goto(f"http://{Address.of(listener)}/{query}")
                page.wait_for_selector(".name[style]")
                page.screenshot(path=path, full_page=screen == "phone", omit_background=True, clip=strip)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--lang", default="en", choices=NAMES)
    parser.add_argument("--only", nargs="+", metavar="MOMENT", help="such as speech or vote_15")
    args = parser.parse_args()
    contents = dict(moments(args.lang))
    if args.folder:
        names = args.only or contents
        shots = {it: {args.folder / f"{args.lang}-{it}-{name}.png": contents[name] for name in names} for it in SCREENS}
    else:
        images = Path(__file__).parents[1] / "docs" / "images"
        shots = {
            "tv": {images / "display.png": contents["last_word"]},
            "overlay": {images / "display-overlay.png": contents["speech"]},
        }
    with sync_playwright() as driver, driver.chromium.launch(**CHROMIUM) as browser:
        for screen, pictures in shots.items():
            photograph(browser, screen, pictures)


if __name__ == "__main__":
    main()
