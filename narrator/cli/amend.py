"""`narrator amend`."""

import argparse
from collections.abc import Iterable, Iterator

from narrator import language
from narrator.cli import gameflags, recordflags
from narrator.errors import Problem
from narrator.game.commands import side_named
from narrator.game.events import Refused
from narrator.game.ruleset import DRAW
from narrator.language import Language, fold, script
from narrator.records import Archive, Record, Roster, listings, names, notes
from narrator.records.record import rounded
from narrator.table.journal import serial
from narrator.tournament import standings

_SEAT_FLAGS = {
    "--worst-move": "this seat loses the points for playing",
    "--no-worst-move": "it does not",
    "--removal": "this seat has the penalty of a removal",
    "--no-removal": "it has no penalty for a removal, a forfeit or walking out",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    recordflags.add_game(parser)
    parser.add_argument("--names", metavar="NAME,...", help="every seat's name in order; a seat may be left empty")
    parser.add_argument("--name", action="append", default=[], metavar="SEAT=NAME", help="one seat's name")
    parser.add_argument("--sat-out", metavar="NAME,...", help="who sat this game out")
    parser.add_argument("--roles", metavar="SEAT=ROLE,...", help="the roles; other seats are citizens")
    parser.add_argument("--best-move", metavar="SEAT,...", help="the seats that the first victim named, or none")
    parser.add_argument(
        "--points", action="append", default=[], metavar="SEAT=POINTS", help="extra points, as 3=0.5 or 3=-0.5"
    )
    for flag, does in _SEAT_FLAGS.items():
        parser.add_argument(flag, action="append", default=[], type=int, metavar="SEAT", help=does)
    parser.add_argument("--winner", metavar="SIDE", help="the corrected result: red, black, another side, or draw")
    parser.add_argument("--unrated", dest="rated", action="store_false", default=None, help="leave the game out")
    parser.add_argument("--rated", action="store_true", default=None, help="count it again")
    parser.add_argument("--note", default="", metavar="TEXT", help="why; it is printed on the sheet")


def _by_seat(flag: str, pairs: list[str], example: str) -> list[tuple[int, str]]:
    found = []
    for pair in pairs:
        seat, equals, value = (part.strip() for part in pair.partition("="))
        if not (equals and seat.isdecimal() and len(seat) < 4):
            raise Problem(f"{flag} takes a seat and a value, as in {example}; not {pair!r:.60}.")
        found.append((int(seat), value))
    return found


def _listed(text: str) -> list[str]:
    return [part.strip() for part in text.replace("،", ",").split(",")]


def _names(args: argparse.Namespace, record: Record, roster: Roster) -> notes.Note:
    seated = dict(record.names)
    if args.names is not None:
        seated = dict(enumerate(_listed(args.names), 1))
        if len(seated) != len(record.seats):
            raise Problem(f"--names has {len(seated)} names, and the game has {len(record.seats)} seats.")
    seated |= _by_seat("--name", args.name, "3=Fox")
    # Names are stored as they were given: a wrong merge on the roster can then be undone.
    seated = {seat: name for seat, name in seated.items() if name}
    people = [names.key(roster.player(name).name) for name in seated.values()]
    waiting = [name for name in record.sat_out if names.key(roster.player(name).name) not in people]
    if args.sat_out is not None:
        waiting = [name for name in _listed(args.sat_out) if name]
    # One person under two nicknames is refused too.
    as_people = {seat: roster.player(name).name for seat, name in seated.items()}
    notes.names(record, as_people, [roster.player(name).name for name in waiting])
    return notes.names(record, seated, waiting)


def _key(typed: str, table: str, keys: list[str], words: Language) -> str:
    """A role or side goes by its key, or by its name in the language."""
    known = {fold(name): key for key in keys for name in (words.name(table, key), key)}
    return known.get(fold(typed), typed.lower())


def _best_move(typed: str) -> list[int]:
    parts = typed.replace(",", " ").replace("،", " ").split()
    if typed.strip().lower() == "none":
        return []
    if not (parts and all(part.isdecimal() and len(part) < 4 for part in parts)):
        raise Problem(f"--best-move takes seats, as in 3,6,9, or the word none; not {typed!r:.60}.")
    return list(map(int, parts))


def _awards(args: argparse.Namespace) -> list[tuple[int, float]]:
    return [(seat, recordflags.points("--points", typed)) for seat, typed in _by_seat("--points", args.points, "3=0.5")]


def _notes(args: argparse.Namespace, record: Record, roster: Roster, words: Language) -> Iterator[notes.Note]:
    if args.names is not None or args.name or args.sat_out is not None:
        yield _names(args, record, roster)
    if args.roles is not None:
        pairs = _by_seat("--roles", _listed(args.roles), "2=don,4=sheriff,7=mafia,10=mafia")
        if len(dict(pairs)) < len(pairs):
            raise Problem("--roles names a seat twice.")
        try:
            roles = {seat: _key(it, "roles", list(record.rules.roles), words) for seat, it in pairs}
            yield notes.roles(record, roles, args.note)
        except Refused as refusal:
            raise Problem(f"--roles: {script.reason(language.load('en'), refusal)}") from refusal
    if args.best_move is not None:
        yield notes.best_move(record, _best_move(args.best_move), args.note)
    for removed, seats in ((False, args.no_removal), (True, args.removal)):
        yield from (notes.removal(record, seat, removed, args.note) for seat in seats)
    yield from (notes.extra_points(record, seat, points, args.note) for seat, points in _awards(args))
    for marked, seats in ((False, args.no_worst_move), (True, args.worst_move)):
        yield from (notes.worst_move(record, seat, marked, args.note) for seat in seats)
    if args.winner is not None:
        side = _key(args.winner, "sides", [*record.rules.sides, DRAW], words)
        yield notes.result(record, side_named(side), args.note)
    if args.rated is not None:
        yield notes.rated(args.note) if args.rated else notes.unrated(args.note)


def run(args: argparse.Namespace) -> int:
    archive, roster, words = Archive(args.folder), Roster.load(), recordflags.language_of(args)
    chosen = gameflags.chosen_game(args, archive)
    game, named = chosen.game, args.game or args.tournament
    if not named and (later := [path for path in archive.problems if serial(path) > serial(game.path)]):
        raise Problem(f"{archive.problems[later[0]]} Name the GAME to amend: the latest sound one is {game.number}.")
    # All are checked before any is stored.
    additions = list(_notes(args, game.record, roster, words.within(game.record.rules.vocabulary)))
    if not additions:
        raise Problem(
            "Say what to add: --names, --name, --sat-out, --roles, --best-move, --removal, --no-removal, --points, "
            "--worst-move, --winner, --unrated or --rated."
        )
    for seat, points in _awards(args):
        if notes.is_large(game.record, points):
            recordflags.question_large(f"{points:+g} for seat {seat}", f"--points {seat}={-points:g}")
    chosen = gameflags.amend(chosen, additions, args)
    print("\n".join(listings.sheet_lines(chosen.sheet(words, roster))))
    _print_totals(chosen, dict(_awards(args)))
    if chosen.results:
        recordflags.warn(notice.text(words) for notice in standings.notices(chosen.results))
    return 0


def _print_totals(chosen: gameflags.ChosenGame, seats: Iterable[int]) -> None:
    record = chosen.game.record
    for seat in seats:
        who = f"Seat {seat} ({record.names[seat]})" if seat in record.names else f"Seat {seat}"
        awarded, total = rounded(record.parts(seat).awarded), record.points[seat] + chosen.compensation.get(seat, 0)
        print(f"\n{who} now has {awarded:+g} from the referee, and {rounded(total):g} in all for this game.")
