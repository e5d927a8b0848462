"""The schedule and the standings for other programs. Their keys are the same in every language."""

import json
from typing import Any

from narrator.language import Language
from narrator.records.datafiles import spreadsheet
from narrator.tournament import standings
from narrator.tournament.folder import Tournament
from narrator.tournament.results import Results
from narrator.tournament.standings import COLUMNS, Appearance, Entrant

VERSION = 1


def _json(**fields: Any) -> str:
    return json.dumps({"version": VERSION, **fields}, ensure_ascii=False) + "\n"


def schedule_json(tournament: Tournament) -> str:
    main = tournament.main_rounds
    rounds = [[[name or None for name in game] for game in tables] for tables in tournament.rounds]
    return _json(rounds=rounds[:main], final=[game for (game,) in rounds[main:]])


def schedule_csv(tournament: Tournament, language: Language) -> str:
    rows = (
        [tournament.stage(number), number, table, seat, name]
        for number, table, seated in tournament.games()
        for seat, name in enumerate(seated, 1)
    )
    return spreadsheet([["stage", "round", "table", "seat", "name"], *rows], language)


def _game(game: Appearance) -> dict[str, Any]:
    where = {"stage": game.stage, "round": game.round, "table": game.table, "seat": game.seat}
    return {**where, "role": game.role, "result": game.result, "first_victim": game.first_victim, **game.columns}


def _player(entrant: Entrant) -> dict[str, Any]:
    return {
        "place": entrant.place,
        "name": entrant.name,
        **entrant.columns,
        "status": entrant.status,
        "finalist": entrant.finalist,
        "results": list(map(_game, entrant.games)),
        "penalties": [{"points": it.points, "note": it.note} for it in entrant.penalties],
    }


def standings_json(results: Results) -> str:
    return _json(
        games_counted=len(results.counted),
        games_scheduled=sum(map(len, results.tournament.rounds)),
        players=list(map(_player, standings.standings(results))),
        teams=[team._asdict() for team in standings.teams(results)],
        awards=[award._asdict() for award in standings.awards(results)],
        conflicts=[
            {"round": number, "table": table, "journals": journals}
            for (number, table), journals in results.conflicts.items()
        ],
    )


def standings_csv(results: Results, language: Language) -> str:
    """A row for each player. The newest columns go last, so that the others keep their places."""
    rounds = range(1, len(results.tournament.rounds) + 1)
    team_of = {name: team.name for team in standings.teams(results) for name in team.players}
    rows: list[list[object]] = [["place", "name", *COLUMNS, *(f"round_{it}" for it in rounds), "status", "team"]]
    for it in standings.standings(results):
        points = {game.round: game.points for game in it.games}
        rows.append(
            [it.place, it.name, *it.columns.values(), *map(points.get, rounds), it.status, team_of.get(it.name)]
        )
    return spreadsheet(rows, language)
