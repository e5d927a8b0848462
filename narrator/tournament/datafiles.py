"""The schedule and the standings for other programs. Their keys are the same in every language."""

import json
from typing import Any

from narrator.language import Language
from narrator.records.datafiles import spreadsheet
from narrator.tournament.folder import Tournament
from narrator.tournament.results import Results
from narrator.tournament.standings import COLUMNS, Appearance, awards, standings

VERSION = 1


def _json(**fields: Any) -> str:
    return json.dumps({"version": VERSION, **fields}, ensure_ascii=False) + "\n"


def schedule_json(tournament: Tournament) -> str:
    main = len(tournament.plan.rounds)
    return _json(rounds=tournament.rounds[:main], final=[game for (game,) in tournament.rounds[main:]])


def schedule_csv(tournament: Tournament, language: Language) -> str:
    rows = (
        [tournament.stage(number), number, table, seat, name]
        for number, table, seated in tournament.games()
        for seat, name in enumerate(seated, 1)
    )
    return spreadsheet([["stage", "round", "table", "seat", "name"], *rows], language)


def _game(tournament: Tournament, game: Appearance) -> dict[str, Any]:
    where = {"stage": tournament.stage(game.round), "round": game.round, "table": game.table, "seat": game.seat}
    return {**where, "role": game.role, "result": game.result, "first_victim": game.first_victim, **game.columns}


def standings_json(results: Results) -> str:
    tournament, entrants = results.tournament, standings(results)
    return _json(
        games_counted=len(results.counted),
        games_scheduled=sum(map(len, tournament.rounds)),
        players=[
            {"place": it.place, "name": it.name, **it.columns, "results": [_game(tournament, one) for one in it.games]}
            for it in entrants
        ],
        awards=[award._asdict() for award in awards(entrants, list(tournament.rules.roles))],
        conflicts=[
            {"round": number, "table": table, "journals": journals}
            for (number, table), journals in results.conflicts.items()
        ],
    )


def standings_csv(results: Results, language: Language) -> str:
    """A row for each player, which ends with the points of each round."""
    rounds = range(1, len(results.tournament.rounds) + 1)
    rows: list[list[object]] = [["place", "name", *COLUMNS, *(f"round_{number}" for number in rounds)]]
    for entrant in standings(results):
        points = {game.round: game.points for game in entrant.games}
        rows.append([entrant.place, entrant.name, *entrant.columns.values(), *map(points.get, rounds)])
    return spreadsheet(rows, language)
