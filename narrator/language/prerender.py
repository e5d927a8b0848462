"""Every line that a game can need, so that all of them are rendered before they are wanted."""

from collections.abc import Collection, Iterator
from dataclasses import fields
from itertools import product
from typing import Any, get_args

from narrator.game import cast, public
from narrator.game.commands import VERBS, Verb
from narrator.game.events import KINDS, Public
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
    cues = [cue for event in _events(rules, seats) for cue in script.cues(language, [event])]
    if rules.day.last_word:
        for seat in seats:
            for gone in (public.SeatLeft(seat, "killed"), public.SeatLeft(seat, "voted")):
                cues += script.cues(language, [gone, public.LastWord(seat, rules.day.last_word)])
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


Values = dict[str, Collection[Any]]
"""The values that each fact can have."""


def _fillings(**values: Collection[Any]) -> list[dict[str, Any]]:
    """Every mix of the values, so that a club's line may join two facts in one clip."""
    return [dict(zip(values, filling, strict=True)) for filling in product(*values.values())]


def _those(**possible: object) -> list[str]:
    return [name for name, can in possible.items() if can]


def _events(rules: Ruleset, seats: range) -> Iterator[Public]:
    """Each public event, with each value of its fields, as far as these rules allow."""
    usual: Values = {
        "seat": seats,
        "seats": [tuple(seats)],
        "by": [1],
        "fouls": range(1, (rules.fouls.removes or script.MOST_FOULS_NAMED) + 1),
        "no_host": [False] if rules.needs_host else [False, True],
        "talk": [rules.day.talk],
        "votes": range(seats.stop + sum(role.extra_votes for role in rules.roles.values())),
        "players": range(rules.cast.min_players, seats.stop),
        "role": rules.roles,
        "side": rules.sides,
        "winner": (*rules.sides, DRAW),
        "night": range(1, NIGHTS + 1),
    }
    limits = _limits(rules, usual)
    for event in (event for (_, is_secret), event in KINDS.items() if not is_secret):
        every = {it.name: usual.get(it.name) or _of_type(it.type) for it in fields(event)}
        limit = limits.get(event, True)
        for narrowed in limit if isinstance(limit, list) else [{}] * bool(limit):
            yield from (event(**facts) for facts in _fillings(**every | narrowed))


def _of_type(kind: Any) -> Collection[Any]:
    """A choice has its values, and a field that may be left out is left out."""
    return (False, True) if kind is bool else [None] if type(None) in get_args(kind) else get_args(kind)


def _limits(rules: Ruleset, usual: Values) -> dict[type[Public], object]:
    """Whether these rules can bring an event about; or a list of its cases, each with the values that it has."""
    night, day, vote, fouls, roles = rules.night, rules.day, rules.vote, rules.fouls, rules.roles.values()
    speeches, free, by_most = day.talk == "speeches", vote.method == "at_once", vote.method != "for_or_against"
    revotes, lifts = by_most and vote.tie != "nobody", by_most and vote.tie == "lift"
    bombs, mayors = any(it.bombs == "any_time" for it in roles), any(it.extra_votes for it in roles)
    drags = any(it.drags or it.bombs != "never" for it in roles)
    shown = {rules.reveal.voted, rules.reveal.killed, rules.reveal.other} - {"nothing"}

    watchers = [role for role in night.order if "watch" in rules.roles[role].abilities]
    called = {"meet": [it.role for it in night.meetings], "act": night.order, "report": watchers}
    calls = [{"role": names, "purpose": [purpose]} for purpose, names in called.items()]
    sets = [cast.suggested(rules, players) for players in usual["players"]]
    counts = [
        (name, count)
        for name, role in rules.roles.items()
        for count in (
            {it.count(name) for it in sets} if rules.cast.fixed else range(rules.cast.max_players) if role.many else [1]
        )
        if count
    ]
    decisions = {key: ("on", "off") if it == "by_size" else [it] for key, it in rules.options_to_read().items()}
    lengths = {"full": day.seconds} | (
        {"cut": fouls.cut_seconds, "short": fouls.endgame_seconds} if fouls.cuts_speech else {}
    )
    no_exits = _those(
        no_nominee=not free or revotes,
        lone_nominee=not vote.lone_nominee_on_day_one,
        cancelled=fouls.removal_cancels_vote or lifts,
        no_votes=by_most,
        no_majority=not by_most,
        no_quorum=vote.quorum,
        tie=by_most and not lifts,
        all_tied=lifts,
        no_lift=lifts,
        lift_barred=lifts,
        first_day=vote.first_day != "usual",
    )
    causes = _those(killed=1, voted=1, removed=1, went_home=1, blew_up=bombs, dragged=drags)
    # A drag is declined with `miss`, and a called seat may be counted by its number.
    undone = [Verb.MISS, Verb.VOTES_FOR, Verb.VOTES_AGAINST, *(it for it in Verb if VERBS[it].in_use(rules))]

    # At night a refusal is silent, and while a player talks it is a tone.
    plain = [f"not_in.{step}" for step in _those(setup=1, vote=1, over=1, lift=lifts, drag=drags)]
    plain += ("seat_twice", "no_such_side", "no_timer", "not_over", "nothing_to_undo", "nothing_to_confirm", "no_fouls")
    plain += _those(no_roles=not rules.cast.cards_only, which_seat=speeches, tie_of_one=free)
    plain += _those(vote_has_counts=speeches, name_winner=fouls.forfeits, no_host=not rules.needs_host)
    plain += _those(
        no_withdrawals=not (speeches and day.withdrawals),
        no_technicals=not fouls.technical,
        no_forfeits=not fouls.forfeits,
    )
    of_seat = _those(has_not_spoken=speeches, one_nomination=speeches, already_nominated=speeches)
    of_seat += _those(seat_is_out=1, other_seat_called=not free, not_in_revote=free and revotes, must_drag=drags)
    return {
        public.RoleCalled: [
            {**call, "hand": [night.shows_hand], "resting": {False, night.first_kill != "on"}} for call in calls
        ],
        public.CallEnded: calls,
        public.Settling: night.settle_seconds and [{"seconds": [night.settle_seconds]}],
        public.SeatCounted: any(it.counts_seats for it in roles),
        public.ShotAwaited: night.awaits_shot,
        public.Morning: [{"news": ("no_shot", "deaths", night.miss_greeting)}],
        public.SetAnnounced: not rules.cast.hidden and [{"roles": [counts]}],
        public.DecisionRead: [{"key": [key], "value": values} for key, values in decisions.items()],
        public.BestMove: day.best_move and [{"seconds": [day.best_move], "alone": [day.best_move_masked]}],
        public.LastWord: day.last_word and [{"seconds": [day.last_word]}],
        public.SpeechOpened: speeches and [{"length": [name], "seconds": [it]} for name, it in lengths.items()],
        public.Nominated: speeches and [{}, {"by": usual["seat"], "order": usual["seats"]}],
        public.Withdrawn: speeches and day.withdrawals,
        public.Discussion: not speeches and [{"seconds": [day.seconds]}],
        public.DiscussionResumes: bombs,
        public.MayorRevealed: mayors,
        public.FalseClaim: [{"claim": [] if rules.needs_host else _those(bomb=bombs, mayor=mayors)}],
        public.Ballot: [{"again": [False] * (not free) + [True] * revotes}],
        **dict.fromkeys((public.NomineeCalled, public.WindowClosed, public.VoteRestarts), not free),
        public.FreeVote: free,
        public.CountRead: by_most or [{"against": usual["votes"]}],
        public.Tied: revotes,
        public.TieSpeech: revotes and vote.tie_speech and [{"seconds": [vote.tie_speech]}],
        public.SparedSpeech: vote.first_day == "speech" and [{"seconds": [vote.tie_speech]}],
        **dict.fromkeys((public.Lift, public.LiftCounted), lifts),
        public.NobodyLeaves: [{"reason": no_exits}],
        public.SeatLeft: [{"cause": causes}],
        public.RoleRevealed: "role" in shown,
        public.SideRevealed: "side" in shown,
        public.HostReveals: shown and rules.cast.cards_only,
        **dict.fromkeys((public.MustDrag, public.MayDrag, public.DragDeclined), drags),
        public.FoulAnnounced: [{}, {"fouls": [] if fouls.removes else [None]}],
        **dict.fromkeys(
            (public.TechnicalFoul, public.TechnicalTakenOff), fouls.technical and [{"mark": ["technical"]}]
        ),
        public.Asked: False,
        **dict.fromkeys((public.Forfeited, public.WinnerAwaited), fouls.forfeits),
        public.Silenced: fouls.silences or any("silence" in it.abilities for it in roles),
        public.LastWordLost: day.last_word or day.best_move or drags,
        public.GameOver: [
            {"reason": _those(count=1, quiet=rules.victory.draws, misses=rules.victory.misses, lift=lifts)}
        ],
        public.Undone: [{"verb": undone}],
        public.RecapChoice: [{"role": night.order}],
        public.RefusedAloud: [
            {"key": plain, "details": [{}]},
            {"key": of_seat, "details": _fillings(seat=usual["seat"])},
            {"key": ["too_many_votes"], "details": _fillings(unused=usual["votes"])},
            {
                "key": ["no_such_seat"],
                "details": _fillings(seat=[rules.cast.max_players + 1], players=usual["players"]),
            },
        ],
    }
