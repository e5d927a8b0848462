"""A finished ten-seat game in the JSON format of Mafia Ratings. Its round 0 is our night 1 and day 1."""

import json
from collections import Counter
from contextlib import suppress
from datetime import datetime
from typing import Any

from narrator.errors import Problem
from narrator.game import marks, public
from narrator.game.ruleset import DRAW, MAFIA, TOWN
from narrator.language import Language
from narrator.records.archive import BREAK, Game, damage_named
from narrator.records.names import tidy
from narrator.records.roster import Roster
from narrator.records.site_moments import Discipline, time_of
from narrator.records.story import Ballot, NightAndDay, story_of

_WINNERS = {TOWN: "civ", MAFIA: "maf", DRAW: "tie"}
_ROLES = {"citizen": "civ", "mafia": "maf", "sheriff": "sheriff", "don": "don"}
_SET = Counter(citizen=6, mafia=2, sheriff=1, don=1)
_DEATHS = {"killed": "night", "voted": "day", "removed": None, "went_home": None}
"""The last two take their type from the penalty. The site has none for a seat whose penalty an appeal lifted."""
_REMOVALS = {"foul": "warnings", "technical": "techFouls"}
_TIMED_DEATHS = ("kickOut", "teamKickOut", "giveUp")
"""The site can tell the time of any other death from the rest of the record."""


def as_json(game: Game, language: Language, event_id: int | None = None) -> str:
    if reason := _obstacle(game):
        raise Problem(f"This game cannot be exported for Mafia Ratings, since {reason}.")
    record, export = game.record, _Export(game, Roster.load())
    fields = {
        "eventId": event_id,
        "winner": _WINNERS[str(record.winner)],
        "startTime": int(game.started.timestamp()),
        "endTime": int(_ended(game).timestamp()),
        "language": language.code[:2],
        "rating": False if record.unrated else None,
        "features": export.features(),
        "players": [export.player(seat) for seat in record.seats],
    }
    return json.dumps(_applying(fields), ensure_ascii=False, indent=1) + "\n"


def _obstacle(game: Game) -> str | None:
    record = game.record
    if game.contents.damage:
        return "its journal is damaged"
    if record.header.players != _SET.total():
        return f"it has {record.header.players} seats, and the format has ten"
    if not record.finished:
        return "it is not over"
    if not record.roles:
        return "its roles are not entered. Enter them with `narrator amend --roles`"
    causes = {cause for _, cause in record.exits.values()}
    if Counter(record.roles.values()) != _SET or record.winner not in _WINNERS or not causes <= _DEATHS.keys():
        return "the format knows only a game of six citizens, a Sheriff, two mafia and a Don"
    if any(night == 1 and seat for (night, _), seat in record.choices.items()):
        return "a role acted on its first night, and the format has no round for that"
    return None


def _applying(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value not in (None, "", [])}


def _by_round(values: list[Any]) -> list[Any]:
    """The site takes a list that runs past a player's death for a move of the dead."""
    while values and values[-1] is None:
        values.pop()
    return values


def _ended(game: Game) -> datetime:
    """The site requires an end. If none was noted and the file's time cannot be the game's, it gets the start."""
    if game.record.ended:
        return max(game.started, game.record.ended.astimezone())
    with suppress(OSError):
        changed = datetime.fromtimestamp(game.path.stat().st_mtime, game.started.tzinfo)
        if game.started <= changed <= game.started + BREAK:
            return changed
    return game.started


class _Export:
    def __init__(self, game: Game, roster: Roster) -> None:
        self._record, self._roster = game.record, roster
        with damage_named(game.path):
            self._story = story_of(game.contents.entries, finished=True, header=game.record.header)
        self._rounds, self._discipline = self._story.rounds, Discipline(self._story)
        ballots = [ballot for it in self._rounds for ballot in it.ballots if ballot.closed]
        # The site throws all votes away if one living seat did not vote.
        self._has_votes = any(len(it.nominees) > 1 for it in ballots) and all(map(self._names_everyone, ballots))
        self._has_votes &= all(map(self._death_type, self._record.exits))
        lifts = [it.lift for it in self._rounds if it.lift]
        self._has_lifts = self._has_votes and bool(lifts) and all(it.voters is not None for it in lifts)

    def _names_everyone(self, ballot: Ballot) -> bool:
        choices = [len(ballot.choices(seat)) for seat in self._record.seats]
        return max(choices) == 1 and sum(choices) == len(choices) - ballot.gone

    def features(self) -> str:
        record = self._record
        keyed = {role for (_, role), seat in record.choices.items() if seat}
        held = {
            "g": "don" in keyed or not record.cards_only,
            "s": "sheriff" in keyed or not record.cards_only,
            "dut": True,
            "c": any("time" in (self._death(seat) or ()) for seat in record.seats),
            "l": record.rules.day.best_move > 0,
            "n": record.rules.day.talk == "speeches",
            "v": self._has_votes,
            "k": self._has_lifts,
            "wr": True,
            "o": any(it.colours for it in self._rounds),
        }
        return "".join(letters for letters, is_held in held.items() if is_held)

    def player(self, seat: int) -> dict[str, Any]:
        record, death = self._record, self._death(seat)
        bonus = [it for it in (record.parts(seat).awarded, "worstMove" * (seat in record.worst_moves)) if it]
        remarks = [*(tidy(it.why) for it in record.extras if it.seat == seat), record.worst_moves.get(seat)]
        # The site allows a best move only to a seat that counts as shot.
        has_legacy = seat == record.best_mover and death and death["type"] == "night"
        return _applying(
            {
                "name": self._roster.player(record.names[seat]).name if seat in record.names else None,
                "role": _ROLES[record.roles[seat]],
                "death": death,
                "don": self._first_check("don", seat),
                "sheriff": self._first_check("sheriff", seat),
                "legacy": list(record.best_move) if has_legacy else None,
                "nominating": _by_round([self._nominee(it, seat) for it in self._rounds]),
                "voting": _by_round([self._votes(it, seat) for it in self._rounds]) if self._has_votes else None,
                "warnings": self._discipline.given["foul", seat],
                "techFouls": self._discipline.given["technical", seat],
                "record": self._colours(seat),
                "bonus": bonus[0] if len(bonus) == 1 else bonus,
                "comment": "; ".join(dict.fromkeys(filter(None, remarks))),
            }
        )

    def _death(self, seat: int) -> dict[str, Any] | None:
        if not (kind := self._death_type(seat)):
            return None
        day = self._record.exits[seat][0] if seat in self._record.exits else len(self._rounds)
        death = {"round": day - 1, "type": kind}
        # From this time the site works out which vote the removal cancelled.
        time = self._discipline.dismissed.get(seat, {"round": day - 1, "time": "end"})
        return {**death, "time": time} if self._has_votes and kind in _TIMED_DEATHS else death

    def _death_type(self, seat: int) -> str | None:
        """The site takes penalties from it, so a removal outweighs the vote or the shot before it."""
        record = self._record
        if seat in record.forfeits:
            return "teamKickOut"
        if seat not in record.removed:
            if seat in record.walked_out:
                return "giveUp"
            return _DEATHS[record.exits[seat][1]] if seat in record.exits else None
        reached = (
            it.kind for it in marks.columns(record.rules) if 0 < it.limit <= len(self._discipline.given[it.kind, seat])
        )
        return _REMOVALS.get(next(reached, ""), "kickOut")

    def _first_check(self, role: str, seat: int) -> int | None:
        record = self._record
        holder = next(one for one, its_role in record.roles.items() if its_role == role)
        nights = (night for (night, by), target in record.choices.items() if (by, target) == (role, seat))
        return min((night - 1 for night in nights if record.in_play(holder, night)), default=None)

    def _nominee(self, now: NightAndDay, seat: int) -> int | None:
        settled = any(it.closed for it in now.ballots) or any(isinstance(it, public.NobodyLeaves) for it in now.results)
        # To the site, nominees with no vote after them mean that all votes are wrong.
        if self._has_votes and not settled and self._record.reason in ("ruling", "corrected"):
            return None
        return next((nominee for nominee, by in now.nominated.items() if by == seat), None)

    def _votes(self, now: NightAndDay, seat: int) -> int | list[int] | None:
        votes = [nominee for it in now.ballots if it.closed for nominee in it.choices(seat)]
        if votes and self._has_lifts and now.lift:
            votes.append(seat in (now.lift.voters or ()))
        return votes if len(votes) > 1 else votes[0] if votes else None

    def _colours(self, seat: int) -> list[dict[str, Any]]:
        return [
            {
                **{key: value for key, value in time_of(it.moment).items() if key != "speaker"},
                "record": [about if colour == "red" else -about for about, colour in it.said.items()],
            }
            for now in self._rounds
            for it in now.colours
            if it.by == seat
        ]
