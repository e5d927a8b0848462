"""What their tournaments make of the games in a club's archive: the amendments of other copies, and which count."""

from collections.abc import Callable, Sequence
from pathlib import Path

from narrator.errors import Problem
from narrator.records import additions, amendments, archive
from narrator.records.additions import Placing
from narrator.records.archive import Game
from narrator.tournament import folder, merging, results, storage
from narrator.tournament.results import Results


class Verdicts:
    def __init__(self, skip: Callable[[Path, Problem], None]) -> None:
        """`skip` is told of each file that cannot be used."""
        self._skip = skip
        self._results: dict[tuple[Path, ...], Results | None] = {}

    def results_for(self, placing: Placing, journal: Path) -> Results | None:
        """Of the folder in which a journal lies, or else of the copies that this machine knows. It only reads."""
        around = folder.folder_of(journal)
        inside = around and placing.tournament in storage.ids_in(around)
        places = (around,) if around and inside else merging.known_copies(placing.tournament)
        if places not in self._results:
            self._results[places] = self._read(places)
        return self._results[places]

    def _read(self, places: Sequence[Path]) -> Results | None:
        if not places:
            return None
        try:
            found = results.current(*places)
        except Problem as problem:
            self._skip(places[-1], problem)
            return self._read(places[:-1])
        for path, damage in found.tournament.damaged.items():
            self._skip(path, damage)
        return found

    def on(self, copies: Sequence[Game]) -> Game | None:
        """The one result of a game. None if each of its copies is damaged."""
        copies = list(filter(self._is_sound, copies))
        placed = [(it.record.placing, it.path) for it in copies if it.record.placing]
        if not placed or not (known := self.results_for(*placed[0])):
            return archive.united(copies) if copies else None
        own, slot = archive.united(copies), (placed[0][0].round, placed[0][0].table)
        written, wanted = own.contents.entries, own.record.header.game
        if len(amendments.moves(written)) < known.running.get(wanted, 0):
            return _set_aside(own)
        filed = {it: it.game() for it in known.copies.get(slot, []) if it.id == wanted}
        for rival in results.rivals_among(known.copies.get(slot, [])):
            if rival.id == wanted and _agree(own, theirs := [filed[it] for it in rival.copies]):
                # Copies that the organiser has set aside must not come back through the table's own journal.
                overruled = len(theirs) < len(filed)
                is_known = overruled and not amendments.adds_to(written, [it.contents.entries for it in filed.values()])
                game = archive.united(theirs if is_known else [*copies, *theirs])
                return game if known.games.get(slot) == rival else _set_aside(game)
        theirs = [it for it in filed.values() if _agree(own, [it])]
        return _set_aside(archive.united([*copies, *theirs])) if filed else own

    def _is_sound(self, game: Game) -> bool:
        if not storage.digest_in_name(game.path):
            return True
        if problem := storage.checked(storage.file_at(game.path, "journal")).problem:
            self._skip(game.path, problem)
        return not problem


def _agree(own: Game, others: Sequence[Game]) -> bool:
    ours, theirs = own.contents.entries, archive.fullest(others).contents.entries
    return amendments.continues(ours, theirs) or amendments.continues(theirs, ours)


def _set_aside(game: Game) -> Game:
    return game if game.record.unrated else game.with_notes([additions.stored(additions.SetAside())])
