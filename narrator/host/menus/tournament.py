"""Tournaments at the table: open one, seat a game, hear the leaders, and merge through a stick."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from narrator import records
from narrator.errors import Worded
from narrator.host.evening import Evening
from narrator.host.menus.navigator import Menu, Navigator, Row, Words, stepped
from narrator.host.menus.results import TOURNAMENT, record_page
from narrator.records import additions, names
from narrator.tournament import (
    Fixture,
    Results,
    Tournament,
    fixtures,
    folder,
    following,
    journals,
    merging,
    results,
    standings,
)


def rows(evening: Evening, menu: Navigator) -> list[Row]:
    def enter() -> None:
        placing = evening.record().placing
        if placing and folder.holds_tournament(own := merging.own_copies() / placing.tournament):
            _open(evening, menu, own)
        else:
            _choose(evening, menu)

    return [Row(menu.words_in(TOURNAMENT, "title"), enter)]


def _choose(evening: Evening, menu: Navigator) -> None:
    def chosen(path: Path) -> None:
        menu.back()
        _open(evening, menu, path)

    found: dict[object, Row] = {}
    places = [(stick, "on_stick") for stick in records.usb_sticks()]
    for place, where in (*places, (Path.home(), "on_disk"), (merging.own_copies(), "on_disk")):
        for path in folder.found_in(place):
            try:
                tournament = Tournament(path)
                same, title = tournament.plan.id, tournament.title
            except Worded:
                same, title = str(path), names.tidy(path.name)  # Choosing it tells what is wrong.
            found.setdefault(same, Row(menu.name(title), partial(chosen, path), menu.words_in(TOURNAMENT, where)))
    if found:
        menu.push(lambda: Menu(menu.words_in(TOURNAMENT, "open"), list(found.values())))
    else:
        menu.tell(menu.words_in(TOURNAMENT, "none"))


def _open(evening: Evening, menu: Navigator, path: Path) -> None:
    evening.hand_in.now()
    tournament, notice = merging.open_here(path)
    menu.push(_TablePage(evening, menu, tournament).source)
    if notice:
        evening.note_problem(notice)


class _TablePage:
    def __init__(self, evening: Evening, menu: Navigator, tournament: Tournament) -> None:
        self._evening, self._menu, self._words = evening, menu, partial(menu.words_in, TOURNAMENT)
        self._folder = tournament.folder
        placing = self._placing()
        self._referee = placing.referee if placing else ""
        self._go_to(placing.table if placing else 1)

    @property
    def _results(self) -> Results:
        """The folder is merged behind the open menu."""
        return results.current(self._folder)

    def _placing(self) -> additions.Placing | None:
        """Of the game in hand, if that is one of this tournament's."""
        placing = self._evening.record().placing
        return placing if placing and placing.tournament in self._results.tournament.ids else None

    def _rounds(self) -> list[int]:
        return [number for number, table, _ in self._results.tournament.games() if table == self._table]

    def _go_to(self, table: int) -> None:
        self._table, placing = min(table, self._results.tournament.tables), self._placing()
        since = placing.round if placing and placing.table == table else 1
        self._round = fixtures.first_from(since, fixtures.unplayed(self._results, self._table)) or self._rounds()[-1]

    def source(self) -> Menu:
        evening, menu, words, tournament = self._evening, self._menu, self._words, self._results.tournament
        if self._round not in self._rounds():
            self._go_to(self._table)  # A new draw has come.
        fixture = fixtures.fixture_at(self._results, self._table, self._round, self._referee)

        def other_table(by: int) -> None:
            self._go_to(stepped(range(1, tournament.tables + 1), self._table, by))

        def other_round(by: int) -> None:
            self._round = stepped(self._rounds(), self._round, by)

        def name_referee(name: str) -> None:
            self._referee = names.checked(name)

        seats = words("played") if fixture.played else Words(fixture.text(evening.language))
        referee = menu.name(self._referee) if self._referee else Words()
        notices = standings.notices(self._results)
        rows = [
            Row(words("table"), value=words("number", number=self._table), adjust=other_table, note=seats),
            Row(words("round"), value=words("number", number=self._round), adjust=other_round, note=seats),
            Row(words("host"), partial(self._seat, fixture), note=seats),
            Row(words("referee"), lambda: menu.ask(words("referee"), name_referee), referee),
            *([Row(menu.words("record"), self._amend)] if (self._round, self._table) in self._results.games else []),
            Row(words("leaders"), self._leaders),
            Row(words("merge"), self._merge),
            *(Row(words("attention"), note=Words(it.text(evening.language))) for it in notices),
            Row(words("open"), partial(_choose, evening, menu)),
        ]
        return Menu(menu.name(tournament.title), rows)

    def _seat(self, fixture: Fixture) -> None:
        def seat() -> None:
            self._menu.close()
            self._evening.open_fixture(fixture)
            if self._evening.record().placing != fixture.placing:
                self._evening.add_note(additions.stored(fixture.placing))  # The prepared game has a new referee.

        if fixture.played:
            self._menu.confirm(self._words("replay"), seat)
        else:
            seat()

    def _leaders(self) -> None:
        language, leaders = self._evening.language, fixtures.leaders_of(self._results)
        lines = fixtures.leader_lines(language, leaders)
        shown = [f"{it.place}. {it.name} {language.numbers.written(it.points)}" for it in leaders[:5]]
        self._menu.tell(Words(" · ".join(shown) or " ".join(map(str, lines)), lines), aloud=True)

    def _merge(self) -> None:
        evening, own, sticks = self._evening, self._results.tournament, records.usb_sticks()
        if not sticks:
            return self._menu.tell(self._menu.words("no_stick"))
        merging.merge_all(own.with_own_nicknames().folder, [merging.copy_on(own.folder, stick) for stick in sticks])
        merging.catch_up(own.folder)
        self._go_to(self._table)
        if self._placing() and not (record := evening.record()).begun:
            news = following.reseated(self._results, record)
            for note in news.notes:
                evening.add_note(note)
            if fixture := news.reseated:
                return self._menu.tell(
                    Words(fixture.text(evening.language), fixture.lines(evening.language)), aloud=True
                )
        return self._menu.tell(self._words("merged"))

    def _amend(self) -> None:
        evening, slot = self._evening, (self._round, self._table)
        is_in_hand = self._results.at(slot).id == evening.record().header.game
        game = evening if is_in_hand else _EarlierGame(evening, self._folder, slot)
        self._menu.push(lambda: record_page(self._menu, game))


@dataclass(frozen=True)
class _EarlierGame:
    evening: Evening
    folder: Path
    slot: results.Slot

    def record(self) -> records.Record:
        return results.current(self.folder).at(self.slot).record

    def add_note(self, note: records.notes.Note) -> None:
        known = results.current(self.folder)
        journals.store(known.tournament, known.at(self.slot).game().with_notes([note]))
        if notice := merging.catch_up(self.folder):
            self.evening.note_problem(notice)
