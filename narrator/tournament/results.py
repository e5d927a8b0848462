"""Which game counts for each round and table, and what the organiser has to settle."""

from collections import defaultdict
from collections.abc import Sequence

from narrator.errors import Problem, Worded
from narrator.records import names
from narrator.records.notes import Note
from narrator.tournament import journals
from narrator.tournament.folder import Tournament
from narrator.tournament.journals import JournalCopy

Slot = tuple[int, int]
"""A round and a table."""


class Results:
    def __init__(self, tournament: Tournament) -> None:
        self.tournament = tournament
        self.notices = list(tournament.notices)
        self.copies: dict[Slot, list[JournalCopy]] = defaultdict(list)
        """Every round and table that has been played."""
        for copy in journals.without_reopened(tournament, list(journals.read(tournament, self.notices))):
            self.copies[copy.placing.round, copy.placing.table].append(copy)
        self.copies = dict(sorted(self.copies.items()))
        self.games: dict[Slot, JournalCopy] = {}
        """Those with one undisputed game."""
        self.counted: dict[Slot, JournalCopy] = {}
        self.conflicts: dict[Slot, list[str]] = {}
        """The rival journals, by their paths in the folder."""
        scheduled = {(number, table): seated for number, table, seated in tournament.games()}
        for slot, copies in self.copies.items():
            self._settle(slot, copies)
            if slot in self.games:
                self._count(slot, scheduled.get(slot))

    def _notice(self, key: str, slot: Slot, **facts: object) -> None:
        self.notices.append(Worded(f"tournament.notices.{key}", round=slot[0], table=slot[1], **facts))

    def _settle(self, slot: Slot, copies: Sequence[JournalCopy]) -> None:
        versions = _versions(copies)
        # A game that was marked unrated gives way to its replay.
        rated = [it for it in versions if len(it) > 1 or not it[0].game.record.unrated] or versions[:1]
        rivals = [copy for version in rated for copy in version]
        if len(rivals) == 1:
            self.games[slot] = rivals[0]
        else:
            self.conflicts[slot] = files = [
                it.game.path.relative_to(self.tournament.folder).as_posix() for it in rivals
            ]
            self._notice("two_games" if len(rated) > 1 else "two_amendments", slot, files=list(map(names.tidy, files)))

    def _count(self, slot: Slot, seated: Sequence[str] | None) -> None:
        record = self.games[slot].game.record
        played = [names.key(record.names.get(seat, "")) for seat in record.seats]
        if seated is None:
            self._notice("unscheduled", slot)
        elif record.obstacle or len(set(filter(None, played))) < len(record.names):
            self._notice("left_out", slot, why=Worded(f"pages.obstacles.{record.obstacle or 'two_seats'}"))
        else:
            self.counted[slot] = self.games[slot]
            if played != list(map(names.key, seated)):
                self._notice("other_names", slot)

    def at(self, slot: Slot) -> JournalCopy:
        if slot in self.conflicts:
            listed = ", ".join(str(self.tournament.folder / it) for it in self.conflicts[slot])
            raise Problem(f"Round {slot[0]}, table {slot[1]} has more than one journal. Name one of them: {listed}.")
        if slot not in self.games:
            raise Problem(f"{self.tournament.folder} holds no finished game for round {slot[0]}, table {slot[1]}.")
        return self.games[slot]

    def latest(self, copy: JournalCopy) -> JournalCopy:
        """A copy's game with all its amendments; or the copy itself, if it is disputed or was set aside."""
        copies = self.copies.get((copy.placing.round, copy.placing.table), [])
        for version in _versions(copies):
            if len(version) == 1 and version[0].id == copy.id:
                return version[0]
        return next((it for it in copies if it.content.startswith(copy.content)), copy)

    def amend(self, copy: JournalCopy, notes: Sequence[Note]) -> JournalCopy:
        amended = copy.with_notes(notes)
        # The file that the user named stays, so that the same path works again.
        journals.store(self.tournament.folder, amended, tidy_up=False)
        return amended

    def keep(self, copy: JournalCopy) -> None:
        """Make this the game of its round and table. The other journals stay in the folder, and do not count."""
        rivals = self.copies.get((copy.placing.round, copy.placing.table), [])
        same_game = [it for it in rivals if it.id == copy.id]
        chosen = journals.united(same_game) if same_game else None
        chosen = chosen or next((it for it in same_game if it.content.startswith(copy.content)), copy)
        journals.store(self.tournament.folder, chosen.kept_instead_of(rivals), tidy_up=False)


def _versions(copies: Sequence[JournalCopy]) -> list[list[JournalCopy]]:
    """For each game that has not been set aside: its united copy, or all its copies if they disagree."""
    if len(copies) == 1:
        return [list(copies)]
    overruled = {digest for copy in copies for digest in copy.overruled}
    by_game: dict[str, list[JournalCopy]] = defaultdict(list)
    for copy in sorted(copies, key=lambda it: it.content):
        if copy.digest not in overruled:
            by_game[copy.id].append(copy)
    return [[whole] if (whole := journals.united(same)) else same for same in by_game.values()]
