"""Ratings and the list of games for other programs. Their keys are the same in every language."""

import csv
import io
import json
import re
from collections.abc import Iterable
from typing import Any

from narrator.language import Language
from narrator.records.archive import Game
from narrator.records.careers import Career
from narrator.records.ratings import Ranking, Ratings, Standing, Tally
from narrator.records.record import exact

VERSION = 1
# A spreadsheet runs the first as a formula, and turns the rest into a number or a date.
_NOT_TEXT = re.compile(r"[=+\-@＝＋－＠].*|[\d\s.,:/%+\-eE]*\d[\d\s.,:/%+\-eE]*|true|false", re.IGNORECASE)


def _tally(tally: Tally, tries: str = "games", hits: str = "wins", rate: str = "win_rate") -> dict[str, Any]:
    return {tries: tally.tries, hits: tally.hits, rate: None if tally.rate is None else round(tally.rate, 4)}


def _hits(tally: Tally) -> dict[str, Any]:
    return _tally(tally, "made", "hits", "hit_rate")


def _player(standing: Standing, ranking: Ranking) -> dict[str, Any]:
    return {
        "place": standing.place or None,
        "name": standing.player.name,
        "guest": standing.player.guest,
        "points": standing.points,
        "average": standing.average,
        **_tally(standing.wins),
        "extra_points": standing.extra_points,
        "best_move_points": standing.best_move_points,
        "penalty_points": standing.penalty_points,
        "best_moves": _hits(standing.best_moves),
        "sides": {side: _tally(standing.sides.get(side, Tally())) for side in ranking.sides},
        "roles": {role: _tally(standing.roles.get(role, Tally())) for role in ranking.roles},
        "checks": {role: _hits(standing.checks.get(role, Tally())) for role in ranking.checkers},
    }


def _json(**fields: Any) -> str:
    return json.dumps({"version": VERSION, **fields}, ensure_ascii=False, indent=1, default=str) + "\n"


def as_json(ratings: Ratings) -> str:
    rankings = [
        {
            "rules": ranking.ruleset,
            "games": ranking.games,
            "winners": ranking.winners,
            "players": [_player(standing, ranking) for standing in ranking.standings],
        }
        for ranking in ratings.rankings
    ]
    return _json(evenings=ratings.evenings, order=ratings.order._asdict(), rankings=rankings, left_out=ratings.left_out)


def career_json(career: Career) -> str:
    def wins(tally: Tally) -> dict[str, int]:
        return {"games": tally.tries, "wins": tally.hits}

    totals = career.totals
    return _json(
        name=career.player.name,
        guest=career.player.guest,
        wins=totals.wins.hits,
        points={rules: exact(sum(it.points for it in games)) for rules, games in career.by_rules.items()},
        sides={side: wins(tally) for side, tally in totals.sides.items()},
        roles={role: wins(tally) for role, tally in totals.roles.items()},
        checks={role: _hits(tally) for role, tally in totals.checks.items()},
        shot_first=_tally(career.shot_first, "games", "times", "rate"),
        best_moves=_hits(totals.best_moves),
        red_votes=_hits(career.red_votes),
        partners=[{"name": name, **wins(tally)} for name, tally in career.best_partners],
        games=[game._asdict() for game in career.games],
    )


def games_json(games: Iterable[Game]) -> str:
    return _json(
        games=[
            {
                "number": game.number,
                "id": game.record.header.game,
                "started": game.started.isoformat(),
                "evening": game.evening,
                "rules": game.record.rules.name,
                "players": game.record.header.players,
                "names": game.record.names,
                "winner": game.record.winner,
                "left_out": game.record.obstacle,
                "journal": game.path,
            }
            for game in games
        ]
    )


def _flat(fields: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in fields.items():
        flat |= _flat(value, f"{prefix}{key}_") if isinstance(value, dict) else {prefix + key: value}
    return flat


def as_csv(ratings: Ratings, language: Language) -> str:
    rows = [
        {"rules": ranking.ruleset, **_flat(_player(standing, ranking))}
        for ranking in ratings.rankings
        for standing in ranking.standings
    ]
    headings = dict.fromkeys(
        ["rules", "place", "name", "guest", "points", "games", *(key for row in rows for key in row)]
    )
    # The newest columns go last, so that the others keep their places.
    ordered = sorted(headings, key=lambda key: (key == "average", key == "penalty_points"))
    return spreadsheet([ordered, *([row.get(key) for key in ordered] for row in rows)], language)


def spreadsheet(rows: Iterable[Iterable[object]], language: Language) -> str:
    """With the byte-order mark by which Excel knows UTF-8, and the separators that it expects in that language."""
    decimal = language.about.decimal_mark

    def cell(value: object) -> object:
        if isinstance(value, str):
            return f"'{value}" if _NOT_TEXT.fullmatch(value) else value
        if isinstance(value, float):
            return f"{value:f}".rstrip("0").rstrip(".").replace(".", decimal)
        return int(value) if isinstance(value, bool) else value

    text = io.StringIO()
    # Text is always quoted: read with another separator, a name such as `a;=1+1` must not start a cell.
    writer = csv.writer(text, delimiter=";" if decimal == "," else ",", quoting=csv.QUOTE_ALL)
    writer.writerows(map(cell, row) for row in rows)
    return "\ufeff" + text.getvalue()
