"""Every line that a game can need, so that all of them are rendered before they are wanted."""

from collections.abc import Iterable, Iterator
from typing import Any, get_args

from narrator.game.events import Public
from narrator.game.ruleset import DRAW, Ruleset
from narrator.game.state import Cause
from narrator.language import script
from narrator.language.cues import Line
from narrator.language.words import PLACEHOLDER, Language


def repertoire(language: Language, rules: Ruleset) -> list[Line]:
    """Night lines first: a wait for synthesis would change the night's length."""
    language = language.within(rules.vocabulary)
    cues = [
        cue for events in (_night(rules), _day(rules)) for event in events for cue in script.cues(language, [event])
    ]
    lines = [cue for cue in cues if isinstance(cue, Line)]
    for key in (*language.keys("script"), *language.keys("refusals")):
        lines += _every_filling(language, rules, key)
    return list(dict.fromkeys(lines))


def _event(kind: str, **facts: Any) -> Public:
    return Public(kind, 0, facts)


def _night(rules: Ruleset) -> Iterator[Public]:
    yield from map(_event, ("ready", "night_again", "interrupted", "nightfall"))
    calls = [(meeting.role, "meet") for meeting in rules.night.meetings] + [(role, "act") for role in rules.night.order]
    calls += [(role, "report") for role in rules.night.order if "watch" in rules.roles[role].abilities]
    hand = {"hand": rules.night.shows_hand} if rules.night.shows_hand else {}
    for role, purpose in calls:
        yield _event("call", role=role, purpose=purpose, **hand)
        yield _event("call_ended", role=role, purpose=purpose)
    if any(role.counts_seats for role in rules.roles.values()):
        yield from (_event("seat_count", seat=seat) for seat in range(1, rules.cast.max_players + 1))
    yield _event("dawn")
    yield from (_event("morning", news=news) for news in ("no_shot", "deaths", rules.night.miss_greeting))


def _day(rules: Ruleset) -> Iterator[Public]:
    day, fouls, most = rules.day, rules.fouls, rules.cast.max_players
    yield from (_event("game_begins", players=players) for players in range(rules.cast.min_players, most + 1))
    for name, role in rules.roles.items():
        yield _event("cast", roles=[[name, count] for count in range(1, most if role.many else 2)])
    for key, value in rules.options_to_read().items():
        yield from (_event("decision", key=key, value=it) for it in (("on", "off") if value == "by_size" else (value,)))
    if day.talk == "discussion":
        yield _event("discussion", seconds=day.seconds)
    lengths = {"full": day.seconds, "short": fouls.endgame_seconds, "cut": fouls.cut_seconds}
    for seat in range(1, most + 1):
        for length, seconds in lengths.items() if day.talk == "speeches" else ():
            yield from (_event("speech", seat=seat, seconds=seconds, first=it, length=length) for it in (True, False))
        timed = {"last_word": day.last_word, "best_move": day.best_move, "tie_speech": rules.vote.tie_speech}
        yield from (_event(kind, seat=seat, seconds=seconds) for kind, seconds in timed.items() if seconds)
        yield from (_event("exit", seat=seat, cause=cause) for cause in get_args(Cause))
    for votes in range(most + 2):
        yield _event("count", seat=min(votes + 1, most), votes=votes)
        if rules.vote.method == "for_or_against":
            yield _event("count", seat=min(votes + 1, most), votes=votes, against=votes)
    yield from (_event("over", winner=side, reason="count") for side in (*rules.sides, DRAW))


def _every_filling(language: Language, rules: Ruleset, key: str) -> Iterator[Line]:
    """The clips of a line that vary by one seat, count, role or side at most."""
    seats = range(1, rules.cast.max_players + 1)
    counts = range(rules.cast.max_players + 2)
    values: dict[str, Iterable[object]] = {
        "seat": seats,
        "night": seats,
        "votes": counts,
        "unused": counts,
        "role": rules.roles,
        "side": rules.sides,
    }
    for template in language.templates(key):
        names = {placeholder[1] for placeholder in PLACEHOLDER.finditer(template)}
        if not names:
            yield Line(template)
        elif len(names) == 1 and (name := names.pop()) in values:
            yield from (Line(language.filled(template, {name: value}, spoken=True)) for value in values[name])
