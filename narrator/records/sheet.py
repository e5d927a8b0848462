"""The game sheet in words, for the terminal and for the page alike."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from narrator.game import marks, public
from narrator.game.commands import Command, Verb
from narrator.game.events import Event
from narrator.game.ruleset import DRAW
from narrator.language import Language
from narrator.records.additions import BestMove, Rated, Removal, Result, Roles
from narrator.records.archive import Game, damage_named
from narrator.records.names import tidy
from narrator.records.roster import Roster
from narrator.records.story import Lift, NightAndDay, story_of
from narrator.records.wording import NONE, PageWording, capital

SIGNS = {"killed": "×", "voted": "●", "removed": "■", "went_home": "○", "blew_up": "▲", "dragged": "▼"}


class Counted(NamedTuple):
    """One of a seat's counters."""

    told: int
    hidden: int
    limit: int
    """The count that removes the seat; 0 if none does."""

    @property
    def total(self) -> int:
        return self.told + self.hidden


class Seat(NamedTuple):
    number: int
    name: str
    role: str
    side: str | None
    counters: list[Counted]
    left: str
    cause: str
    stay: int
    """How many nights and days it saw begin."""
    sign: str
    """Of the way in which it left."""
    points: str


class Remark(NamedTuple):
    text: str
    why: str = ""
    """The host's own words."""


class CountRow(NamedTuple):
    """A row under the nominees."""

    label: str
    cells: list[str]
    has_lists: bool = False


@dataclass(frozen=True)
class RoundRow:
    number: int
    actions: list[tuple[str, str]]
    """For each role called, its seat and the answer."""
    dawned: bool
    died: str
    nominees: list[int]
    counts: list[CountRow]
    results: list[str]
    colours: list[tuple[int, dict[int, str]]]
    """Each speaker, and the colours by seat."""


class Sheet:
    def __init__(
        self, game: Game, language: Language, roster: Roster, compensation: Mapping[int, float] | None = None
    ) -> None:
        """`compensation` is by seat, as the game's tournament stands."""
        self.record = record = game.record
        self.words = words = PageWording(language, record.rules.vocabulary)
        self._roster, self._compensation = roster, compensation or {}
        self.title = words("sheet.numbered", number=game.number) if game.number else words("sheet.title")
        self.ruleset = words.ruleset(record.rules.name)
        self.started = f"{words.date(game.started)} {game.started:%H:%M}"
        self.id = tidy(record.header.game)[:6]
        self.sat_out = [roster.player(name).name for name in record.sat_out]
        self.placing = self._placing()
        """The labelled facts of a tournament's game."""
        self.shows_compensation = bool(record.rules.points.compensation and compensation)
        with damage_named(game.path):
            self._story = story = story_of(game.contents.entries, finished=record.finished, header=record.header)
        self.halves = sum(1 + it.dawned for it in story.rounds)
        self.result, self.reason = self._result()
        self.called = [role for role in record.rules.night.order if role in story.called and record.finished]
        if record.cards_only:
            self.called = [role for role in self.called if any(role in it.actions for it in story.rounds)]
        self.columns = [(capital(words.role(role)), self._abilities(role)) for role in self.called]
        self.counters = [self._heading(it.kind) for it in marks.columns(record.rules)]
        self._marks = marks.counted(record.rules, (event for _, event in story.timeline))
        self.seats = [self._seat(seat) for seat in record.seats]
        self.has_hidden = any(it.hidden for seat in self.seats for it in seat.counters)
        self.parts = self._parts()
        """The columns that add up to the points: a heading, and a figure for each seat."""
        self.rows = [self._row(it) for it in story.rounds]
        self.best_move = self._best_move()
        self.extras = [
            (words("sheet.seat_number", seat=it.seat), words.number(it.points, signed=True), tidy(it.why))
            for it in record.extras
        ]
        for seat, why in record.worst_moves.items():
            self.extras.append((words("sheet.seat_number", seat=seat), words("sheet.worst_move"), why))
        self.corrections = list(self._corrections())
        self.amendments = list(self._amendments())
        """What was changed after the game, and why."""
        options, usual = record.rules.options().items(), record.rules.decisions
        self.decisions = [words.decision(key, value) for key, value in options if value != usual[key].default]
        causes = {cause for _, cause in record.exits.values()}
        self.legend = [(sign, words(f"sheet.causes.{cause}")) for cause, sign in SIGNS.items() if cause in causes]

    def _placing(self) -> list[tuple[str, str]]:
        if not (it := self.record.placing):
            return []
        stage = self.words.language.text(f"tournament.stages.{it.stage}")
        facts = {"tournament": it.title, "stage": stage, "round": it.round, "table": it.table, "referee": it.referee}
        return [(self.words(f"sheet.{key}"), str(value)) for key, value in facts.items()]

    def _parts(self) -> list[tuple[str, list[str]]]:
        record, rules = self.record, self.record.rules
        figures = [
            {**record.parts(seat)._asdict(), "compensation": self._compensation.get(seat, 0)} for seat in record.seats
        ]
        shown = {
            "win": True,
            "best_move": rules.day.best_move,
            "played": rules.points.played,
            "awarded": True,
            "penalty": rules.points.removal or rules.points.forfeit,
            "compensation": self.shows_compensation,
        }

        def cell(part: str, points: float) -> str:
            return self.words.number(points, signed=part == "awarded") if points and record.roles else ""

        return [
            (self.words(f"sheet.{'extra' if part == 'awarded' else part}"), [cell(part, it[part]) for it in figures])
            for part, wanted in shown.items()
            if wanted
        ]

    def _heading(self, kind: str) -> str:
        """A language may have a short word for the narrow column."""
        keys = (f"pages.sheet.{kind}s", f"pages.sheet.{kind}", f"marks.{kind}.name")
        return self.words.language.text(next(filter(self.words.language.has, keys)))

    def _counters(self, seat: int) -> list[Counted]:
        counts = {it.kind: it.count for it in self._marks.get(seat, ())}
        return [
            Counted(counts.get(it.kind, 0), counts.get(f"hidden_{it.kind}", 0), it.limit)
            for it in marks.columns(self.record.rules)
        ]

    def _abilities(self, role: str) -> str:
        return self.words.listing(self.words(f"sheet.abilities.{it}") for it in self.record.rules.roles[role].abilities)

    def _result(self) -> tuple[str, str]:
        record, words = self.record, self.words
        if record.winner is None:
            return words("sheet.unfinished"), words("sheet.no_secrets")
        remarks = [words(f"sheet.reasons.{record.reason}")]
        if record.reason != "corrected" and self._is_amended():
            remarks.append(words("sheet.amendments"))
        if record.obstacle in ("unrated", "no_roles"):
            remarks.append(capital(words(f"obstacles.{record.obstacle}")))
        result = capital(words.side(DRAW)) if record.winner == DRAW else words("sheet.winner", side=record.winner)
        return result, " · ".join(filter(None, remarks))

    def _is_amended(self) -> bool:
        """Entering the roles of a game with cards only changes no fact."""
        facts = [it for it in self.record.amendments if isinstance(it, Roles | BestMove | Removal)]
        return len(facts) > (not self.record.played_roles)

    def _seat(self, seat: int) -> Seat:
        record, story, words = self.record, self._story, self.words
        role = record.roles.get(seat) or story.revealed_roles.get(seat)
        side = record.rules.roles[role].side if role else story.revealed_sides.get(seat)
        left, how, stay, sign = "", "", self.halves, ""
        if seat in record.exits:
            day, cause = record.exits[seat]
            left, how = self._when(day, cause == "killed"), words(f"sheet.causes.{cause}")
            stay, sign = min(stay, 2 * day - (cause == "killed")), SIGNS[cause]
        points = words.number(record.parts(seat).total + self._compensation.get(seat, 0)) if record.roles else ""
        name = self._roster.player(record.names[seat]).name if seat in record.names else ""
        shown = capital(words.role(role) if role else words.side(side, "member") if side else "")
        return Seat(seat, name, shown, side, self._counters(seat), left, how, stay, sign, points)

    def _when(self, day: int, at_night: bool) -> str:
        return self.words("sheet.night_number" if at_night else "sheet.day_number", number=day)

    def _row(self, now: NightAndDay) -> RoundRow:
        words, ballots = self.words, [ballot for ballot in now.ballots if ballot.counts]
        nominees = list(now.nominated) or sorted({seat for ballot in ballots for seat in ballot.counts})
        counts = (
            [CountRow(words("sheet.nominated_by"), [str(by) for by in now.nominated.values()])] if now.nominated else []
        )
        for index, ballot in enumerate(now.ballots):
            if ballot.counts:
                label = words("sheet.revote" if index else "sheet.votes")
                counts.append(CountRow(label, [ballot.counts.get(seat, "") for seat in nominees]))
            if ballot.voters and len(ballot.nominees) != 1:
                lists = [words.listing(ballot.voters.get(seat, ())) for seat in nominees]
                counts.append(CountRow(words("sheet.voters"), lists, has_lists=True))
        died = words.listing(now.died) or (NONE if now.dawned else "")
        actions = [self._action(now, role) for role in self.called]
        results = [self._outcome(event, now.lift) for event in now.results]
        colours = [(it.by, it.said) for it in now.colours]
        return RoundRow(now.number, actions, now.dawned, died, nominees, counts, results, colours)

    def _action(self, now: NightAndDay, name: str) -> tuple[str, str]:
        record, words, action = self.record, self.words, now.actions.get(name)
        role = record.rules.roles[name]
        if not action or not action.seat:
            missed = action and record.rules.night.awaits_shot and "kill" in role.abilities
            return ("", words("sheet.miss")) if missed else ("", NONE)
        answer = action.answer
        if answer is None and record.roles and "check" in role.abilities:
            answer = record.rules.finds(name, record.roles[action.seat])
        found = []
        if answer is not None:
            found.append(words.sought(record.rules, name) if answer else words("sheet.no"))
        if action.visitors is not None:
            found.append(words("sheet.visitors", seats=action.visitors) if action.visitors else words("sheet.nobody"))
        return str(action.seat), words.listing(found)

    def _outcome(self, event: Event, lift: Lift | None) -> str:
        words = self.words
        match event:
            case public.SeatLeft():
                return words("sheet.exit", seat=event.seat, how=words(f"sheet.causes.{event.cause}"))
            case public.LastWordLost():
                return words("sheet.exit", seat=event.seat, how=words("sheet.causes.removed"))
            case public.NobodyLeaves():
                return words(f"sheet.nobody_leaves.{event.reason}")
        text = tidy(words(f"sheet.events.{event.kind}", **event.facts))
        named = isinstance(event, public.LiftCounted) and lift and lift.voters
        return f"{text} ({words.listing(named)})" if named else text

    def _best_move(self) -> str:
        record = self.record
        if not record.best_mover:
            return ""
        named = self.words("sheet.best_move_named", seat=record.best_mover, seats=record.best_move)
        if record.blacks_named is None:
            return named
        grade = "sheet.best_move_grade" if len(record.best_move) == 3 else "sheet.short_best_move_grade"
        return f"{named} {self.words(grade, count=record.blacks_named, named=len(record.best_move))}"

    def _command(self, command: Command) -> str:
        words, key = self.words, f"sheet.commands.{command.verb}"
        if command.verb is Verb.BEST_MOVE and len(command.numbers) < 3:
            return words("sheet.commands.short_best_move", seats=command.numbers)
        if words.language.has(f"pages.{key}"):
            return words(key, **dict(zip("abc", command.numbers, strict=False)))
        # Any other verb goes by its label on the screen.
        if words.language.has(label := f"screen.tasks.{command.verb}"):
            return words.language.text(label) + (f" ({words.listing(command.numbers)})" if command.numbers else "")
        return tidy(str(command))

    def _corrections(self) -> Iterator[Remark]:
        words = self.words
        for it in self._story.corrections:
            key = "sheet.undone" if it.undone else "sheet.mended"
            yield Remark(words(key, when=self._when(it.day, it.at_night), what=self._command(it.command)))

    def _amendments(self) -> Iterator[Remark]:
        record, words = self.record, self.words
        roles, best_move = record.played_roles, record.played_best_move
        for it in record.amendments:
            match it:
                case Result():
                    text = words("sheet.result_corrected", old=words.side(str(record.played_winner)), side=it.winner)
                case Roles():
                    text, roles = self._changed_roles(roles, it.roles), dict(enumerate(it.roles, 1))
                case BestMove():
                    new, old = (words.listing(seats) or NONE for seats in (it.seats, best_move))
                    text, best_move = words("sheet.amended.best_move", seat=it.seat, new=new, old=old), it.seats
                case Removal():
                    text = words("sheet.amended.removal" if it.removed else "sheet.amended.no_removal", seat=it.seat)
                case Rated():
                    text = words("sheet.rated" if it.rated else "sheet.unrated")
                case _:
                    continue
            yield Remark(text, tidy(it.why))
        if record.set_aside:
            yield Remark(words("sheet.amended.set_aside"))

    def _changed_roles(self, before: Mapping[int, str], after: Sequence[str]) -> str:
        words = self.words
        changes = [
            words("sheet.amended.role", seat=seat, new=words.role(role), old=words.role(before[seat]))
            for seat, role in enumerate(after, 1)
            if before.get(seat, role) != role
        ]
        return words("sheet.amended.roles", changes=changes) if changes else words("sheet.roles_entered")
