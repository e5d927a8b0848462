"""Every line that a game can need, so that all of them are rendered before they are wanted."""

from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any

from narrator.game import cast
from narrator.game.events import Public
from narrator.game.ruleset import DRAW, Ruleset
from narrator.language import script
from narrator.language.cues import Line, Spoken
from narrator.language.words import Language

NIGHTS = 15
"""The sheet of a longer game waits for its last night numbers."""


def game_lines(language: Language, rules: Ruleset) -> list[Spoken]:
    """Night lines first: a wait for synthesis would change the night's length.

    Of the refusals that are spoken, only the number of a seat that does not exist is left out.
    """
    language = language.within(rules.vocabulary)
    seats = range(1, rules.cast.max_players + 1)
    parts = (_night, _opening, _talk, _vote, _exits, _slips, _ending)
    cues = [cue for part in parts for event in part(rules, seats) for cue in script.cues(language, [event])]
    if rules.day.victims_speak and rules.day.last_word:
        for seat in seats:
            cues += map(Spoken, language.say("script.last_word_of_victim", seat=seat, seconds=rules.day.last_word))
    return list(dict.fromkeys(cue for cue in cues if isinstance(cue, Line)))


def host_lines(language: Language, rules: Ruleset) -> list[Spoken]:
    """What the live narrator says on its own account: its questions, then the fixed words of its menus."""
    language = language.within(rules.vocabulary)
    lines = [line for key in ("unsure", "sure.draw", "new_game") for line in language.aloud("host", f"{key}")]
    for seat in range(1, rules.cast.max_players + 1):
        lines += language.aloud("host", "sure.seat", seat=seat)
    for side in rules.sides:
        lines += language.aloud("host", "sure.ruling", side=side)
    for table in ("host.faults_aloud", "host.menu", "host.soundcheck"):
        fixed = (key for key in language.keys(table) if "{" not in "".join(language.templates(key)))
        lines += [line for key in fixed for line in map(Spoken, language.say(key))]
    return list(dict.fromkeys(lines))


def _fillings(**values: Iterable[Any]) -> Iterator[dict[str, Any]]:
    return (dict(zip(values, filling, strict=True)) for filling in product(*values.values()))


def _events(*kinds: str, **values: Iterable[Any]) -> Iterator[Public]:
    """Each kind with every mix of the values, so that a club's line may join two facts in one clip."""
    return (Public(kind, 0, facts) for facts in _fillings(**values) for kind in kinds)


def _refusals(*keys: str, **values: Iterable[Any]) -> Iterator[Public]:
    return _events("refused", key=keys, facts=_fillings(**values))


def _those(**possible: object) -> list[str]:
    return [name for name, can in possible.items() if can]


def _counts(rules: Ruleset) -> range:
    return range(rules.cast.max_players + sum(role.extra_votes for role in rules.roles.values()) + 1)


def _bombs(rules: Ruleset) -> bool:
    return any(role.bombs == "any_time" for role in rules.roles.values())


def _drags(rules: Ruleset) -> bool:
    return any(role.drags or role.bombs != "never" for role in rules.roles.values())


def _mayors(rules: Ruleset) -> bool:
    return any(role.extra_votes for role in rules.roles.values())


def _night(rules: Ruleset, seats: range) -> Iterator[Public]:
    night = rules.night
    yield from _events("ready", "night_again", "interrupted", "nightfall")
    calls = [(meeting.role, "meet") for meeting in night.meetings] + [(role, "act") for role in night.order]
    calls += [(role, "report") for role in night.order if "watch" in rules.roles[role].abilities]
    hand = {"hand": [night.shows_hand]} if night.shows_hand else {}
    for role, purpose in calls:
        yield from _events("call", "call_ended", role=[role], purpose=[purpose], **hand)
    if any(role.counts_seats for role in rules.roles.values()):
        yield from _events("seat_count", seat=seats)
    yield from _events(*_those(dawn=night.awaits_shot))
    yield from _events("morning", news=("no_shot", "deaths", night.miss_greeting))


def _opening(rules: Ruleset, seats: range) -> Iterator[Public]:
    yield from _events("game_begins", players=range(rules.cast.min_players, seats.stop))
    if not rules.cast.hidden:
        sets = [cast.suggested(rules, players) for players in range(rules.cast.min_players, seats.stop)]
        for name, role in rules.roles.items():
            counts = {roles.count(name) for roles in sets} if rules.cast.fixed else seats[:-1] if role.many else [1]
            yield Public("cast", 0, {"roles": [[name, count] for count in sorted(counts) if count]})
    for key, value in rules.options_to_read().items():
        yield from _events("decision", key=[key], value=("on", "off") if value == "by_size" else [value])


def _talk(rules: Ruleset, seats: range) -> Iterator[Public]:
    day, fouls = rules.day, rules.fouls
    yield from _events("time", "paused", "resumed")
    if day.talk == "discussion":
        yield from _events("discussion", *_those(discussion_resumes=_bombs(rules)), seconds=[day.seconds])
    else:
        lengths = {"full": day.seconds}
        lengths |= {"cut": fouls.cut_seconds, "short": fouls.endgame_seconds} if fouls.cuts_speech else {}
        for length, seconds in lengths.items():
            yield from _events("speech", seat=seats, seconds=[seconds], first=(True, False), length=[length])
        yield from _events("nominated", *_those(withdrawn=day.withdrawals), seat=seats)
    tie_speech = rules.vote.tie_speech if rules.vote.tie != "nobody" else 0
    for kind, seconds in {"last_word": day.last_word, "best_move": day.best_move, "tie_speech": tie_speech}.items():
        yield from _events(kind, seat=seats, seconds=[seconds] if seconds else [])
    silences = fouls.silences or any("silence" in role.abilities for role in rules.roles.values())
    yield from _events("foul_announced", *_those(silenced=silences, mayor=_mayors(rules)), seat=seats)


def _vote(rules: Ruleset, seats: range) -> Iterator[Public]:
    vote, counts = rules.vote, _counts(rules)
    free, by_most = vote.method == "at_once", vote.method != "for_or_against"
    revotes, lifts = by_most and vote.tie != "nobody", by_most and vote.tie == "lift"
    yield from _events("free_vote") if free else _events("vote", "window_closed", seat=seats)
    yield from _events("ballot", seats=[list(seats)], again=[False] * (not free) + [True] * revotes)
    yield from _events(*_those(tie=revotes, lift=lifts), seats=[list(seats)])
    yield from _events(*_those(lift_count=lifts), votes=counts)
    yield from _events("count", seat=seats, votes=counts, **({} if by_most else {"against": counts}))
    reasons = _those(
        no_nominee=not free or revotes,
        lone_nominee=not vote.lone_nominee_on_day_one,
        cancelled=rules.fouls.removal_cancels_vote or lifts,
        no_votes=by_most,
        no_majority=not by_most,
        no_quorum=vote.quorum,
        tie=by_most and not lifts,
        all_tied=lifts,
        no_lift=lifts,
    )
    yield from _events("nobody_leaves", reason=reasons)


def _exits(rules: Ruleset, seats: range) -> Iterator[Public]:
    causes = ["killed", "voted", "removed", "went_home", *_those(blew_up=_bombs(rules), dragged=_drags(rules))]
    yield from _events("exit", seat=seats, cause=causes)
    shown = {rules.reveal.voted, rules.reveal.killed, rules.reveal.other} - {"nothing"}
    yield from _events(*_those(role_revealed="role" in shown), seat=seats, role=rules.roles)
    yield from _events(*_those(side_revealed="side" in shown), seat=seats, side=rules.sides)
    yield from _events(*_those(host_reveals=shown and rules.cast.cards_only), seat=seats)
    yield from _events(*_those(last_word_lost=rules.day.last_word or rules.day.best_move or _drags(rules)), seat=seats)
    if _drags(rules):
        yield from _events("drag", "may_drag", "drag_declined", seat=seats)


def _slips(rules: Ruleset, seats: range) -> Iterator[Public]:
    free, speeches = rules.vote.method == "at_once", rules.day.talk == "speeches"
    verbs = ["entry", "next", "votes_for", "foul", "remove", "leave", "ruling"]
    verbs += ["out", "tie"] if free else ["votes", "votes_against", "nominate", "withdraw"]
    verbs += _those(killed=rules.night.awaits_shot, best_move=rules.day.best_move, bomb=_bombs(rules))
    verbs += _those(mayor=_mayors(rules), target=_drags(rules), miss=_drags(rules))
    yield from _events("undone", verb=verbs, seat=seats)
    yield from _events("returns", "gone", seat=seats)

    # At night a refusal is silent, and while a player talks it is a tone.
    steps = ["setup", "vote", "over", *_those(lift=rules.vote.tie == "lift", drag=_drags(rules))]
    yield from _refusals(*(f"not_in.{step}" for step in steps))
    yield from _refusals("seat_twice", "no_such_side", "no_timer", "not_over", "nothing_to_undo", "nothing_to_confirm")
    yield from _refusals(*_those(no_roles=not rules.cast.cards_only, which_seat=speeches, tie_of_one=free))
    by_seat = _those(other_seat_called=not free, not_in_revote=free and rules.vote.tie != "nobody")
    yield from _refusals("seat_is_out", *by_seat, *_those(must_drag=_drags(rules)), seat=seats)
    yield from _refusals("too_many_votes", unused=_counts(rules))
    yield from _refusals("no_such_seat", seat=[seats.stop], players=range(rules.cast.min_players, seats.stop))


def _ending(rules: Ruleset, seats: range) -> Iterator[Public]:
    reasons = ["count", *_those(quiet=rules.victory.draws, misses=rules.victory.misses)]
    yield from _events("over", winner=(*rules.sides, DRAW), reason=reasons)
    yield from _events("was_over", "recap_yes", "recap_no", "recap_calm")
    yield from _events("recap_role", seat=seats, role=rules.roles)
    yield from _events("recap_choice", seat=seats, role=rules.night.order)
    yield from _events("recap_death", seat=seats)
    yield from _events("recap_night", night=range(1, NIGHTS + 1))
