"""A finished ten-seat game in the JSON format of Mafia Ratings. Its round 0 is our night 1 and day 1."""

import json
from collections import Counter
from contextlib import suppress
from datetime import datetime
from typing import Any

from narrator.errors import Problem
from narrator.game.ruleset import DRAW, MAFIA, TOWN
from narrator.language import Language
from narrator.records.archive import BREAK, Game, damage_named
from narrator.records.names import tidy
from narrator.records.record import Record
from narrator.records.story import Story, story_of

_WINNERS = {TOWN: "civ", MAFIA: "maf", DRAW: "tie"}
_ROLES = {"citizen": "civ", "mafia": "maf", "sheriff": "sheriff", "don": "don"}
_SET = Counter(citizen=6, mafia=2, sheriff=1, don=1)
_DEATHS = {"killed": "night", "voted": "day", "removed": "kickOut", "went_home": "giveUp"}


def as_json(game: Game, language: Language) -> str:
    record = game.record
    if reason := _obstacle(game):
        raise Problem(f"This game cannot be exported for Mafia Ratings, since {reason}.")
    with damage_named(game.path):
        story = story_of(game.contents.entries, finished=True, header=record.header)
    ended = record.ended or _last_changed(game)
    fields = {
        "winner": _WINNERS[str(record.winner)],
        "startTime": game.started.isoformat(),
        "endTime": ended and ended.isoformat(timespec="seconds"),
        "language": language.code[:2],
        "features": _features(record),
        "players": [_player(record, story, seat) for seat in record.seats],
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


def _last_changed(game: Game) -> datetime | None:
    """For a journal with no note of its end. None if the file's time cannot be that of the game."""
    with suppress(OSError):
        changed = datetime.fromtimestamp(game.path.stat().st_mtime, game.started.tzinfo)
        if game.started <= changed <= game.started + BREAK:
            return changed
    return None


def _features(record: Record) -> str:
    keyed = {role for (_, role), seat in record.choices.items() if seat}
    held = {
        "g": "don" in keyed or not record.cards_only,
        "s": "sheriff" in keyed or not record.cards_only,
        "dut": True,
        "l": record.rules.day.best_move > 0,
        "n": record.rules.day.talk == "speeches",
        "w": True,
    }
    return "".join(letters for letters, is_held in held.items() if is_held)


def _player(record: Record, story: Story, seat: int) -> dict[str, Any]:
    fouls = story.fouls[seat] + story.hidden_fouls[seat]
    nominating = [{by: nominee for nominee, by in it.nominated.items()}.get(seat) for it in story.rounds]
    while nominating and nominating[-1] is None:
        nominating.pop()
    bonus = [it for it in (record.parts(seat).awarded, "worstMove" * (seat in record.worst_moves)) if it]
    remarks = [*(tidy(it.why) for it in record.extras if it.seat == seat), record.worst_moves.get(seat)]
    return _applying(
        {
            "name": record.names.get(seat),
            "role": _ROLES[record.roles[seat]],
            "death": _death(record, seat, fouls),
            "don": _first_check(record, "don", seat),
            "sheriff": _first_check(record, "sheriff", seat),
            "legacy": list(record.best_move) if seat == record.best_mover else None,
            "nominating": nominating,
            "warnings": fouls or None,
            "bonus": bonus[0] if len(bonus) == 1 else bonus,
            "comment": "; ".join(dict.fromkeys(filter(None, remarks))),
        }
    )


def _death(record: Record, seat: int, fouls: int) -> dict[str, Any] | None:
    if seat not in record.exits:
        return {"round": record.forfeits[seat] - 1, "type": "teamKickOut"} if seat in record.forfeits else None
    day, cause = record.exits[seat]
    by_fouls = cause == "removed" and 0 < record.rules.fouls.removes <= fouls
    return {"round": day - 1, "type": "warnings" if by_fouls else _DEATHS[cause]}


def _first_check(record: Record, role: str, seat: int) -> int | None:
    holder = next(one for one, its_role in record.roles.items() if its_role == role)
    nights = (night for (night, by), target in record.choices.items() if (by, target) == (role, seat))
    return min((night - 1 for night in nights if record.in_play(holder, night)), default=None)
