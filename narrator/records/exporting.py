"""Taking an evening home: its journals, sheets and ratings, in one folder."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path

from narrator import language as languages
from narrator.errors import Problem, Worded
from narrator.files import replace_file, sync_folder
from narrator.language import Language
from narrator.records import ratings, roster
from narrator.records.archive import Archive, Game

_write = partial(replace_file, private=False)
"""It follows the umask, since another user may be the one to read the stick."""


@dataclass(frozen=True)
class Exported:
    folder: Path
    games: int
    """Finished ones, whose journals were copied."""
    unfinished: int
    """A journal holds the roles, so of these only the public sheet was written."""
    problems: tuple[Problem, ...]
    """What is wrong with each damaged journal."""


def export(
    destination: Path,
    language: Language | None = None,
    *,
    archive: Archive | None = None,
    games: Sequence[Game] | None = None,
) -> Exported:
    """By default, the last evening. All is on the disk when this returns, so the stick may be pulled."""
    from narrator.records import datafiles, ranking_page, sheet_page
    from narrator.records.careers import Careers
    from narrator.records.sheet import Sheet

    archive, language, players = archive or Archive(), language or languages.load(), roster.Roster.load()
    games = archive.last_evening() if games is None else games
    if not games:
        raise Worded("pages.problems.no_games")
    folder = destination / "_".join(["narrator", *dict.fromkeys(str(it.evening) for it in (games[0], games[-1]))])
    try:
        (folder / "journals").mkdir(parents=True, exist_ok=True)
        for game in games:
            if game.record.finished:
                _copy_journal(game, folder / "journals")
        for game in games:
            try:
                page = sheet_page.html(Sheet(game, language, players))
            except Problem as problem:
                archive.skip(game.path, problem)
            else:
                _write(folder / "sheets" / f"{_stem(game)}.html", page.encode())
        # From the copies, so that two tables that export to one stick get one ranking.
        careers = Careers(players)
        rated = ratings.rate(careers.collecting(Archive(folder / "journals").games()), players)
        _write(folder / "ratings.html", ranking_page.html(rated, careers, language).encode())
        _write(folder / "ratings.csv", datafiles.as_csv(rated, language).encode())
        _write(folder / "ratings.json", datafiles.as_json(rated).encode())
        if roster.path().exists():
            _write(folder / roster.path().name, roster.path().read_bytes())
    except OSError as error:
        raise Worded("pages.problems.export", path=str(destination), cause=str(error.strerror)) from error
    for written in (folder / "journals", folder / "sheets", folder, destination, destination.parent):
        sync_folder(written)
    finished = sum(game.record.finished for game in games)
    return Exported(folder, finished, len(games) - finished, tuple(archive.problems.values()))


def _stem(game: Game) -> str:
    return f"{game.number:04}-{game.started.date()}-{re.sub('[^0-9a-z]', '', game.record.header.game)[:6]}"


def _copy_journal(game: Game, folder: Path) -> None:
    content = game.journal
    for attempt in count(1):
        path = folder / f"{_stem(game)}{f'-{attempt}' if attempt > 1 else ''}.jsonl"
        # A copy that was amended elsewhere is never overwritten.
        if not path.exists() or content.startswith(path.read_bytes()):
            _write(path, content)
            return
