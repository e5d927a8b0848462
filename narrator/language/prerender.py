"""Every line that a game can need, so that all of them are rendered before they are wanted.

A new event or line needs no entry here, as long as its facts have the usual names or a `Literal` type.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import fields
from itertools import product
from typing import Any, get_args

from narrator.game import cast, marks, public, telling
from narrator.game.commands import MAX_SEATS, VERBS, Verb
from narrator.game.events import KINDS, Public
from narrator.game.ruleset import DRAW, Ruleset
from narrator.language import script
from narrator.language.cues import Line, Spoken
from narrator.language.keys import PLACEHOLDER
from narrator.language.words import Language

NIGHTS = 15
"""The sheet of a longer game waits for its last night numbers."""
_OWN_WORDS = ("host.sure", "refusals", "host.voice", "host.faults_aloud", "host.menu", "host.soundcheck")

Values = Mapping[str, Collection[Any]]
"""The values that each fact can have."""


def game_lines(language: Language, rules: Ruleset) -> list[Spoken]:
    """The script. Night lines come first: a wait for synthesis would change the night's length."""
    language, usual = language.within(rules.vocabulary), _usual(rules)
    cues = [cue for event in _events(rules, usual) for cue in script.cues(language, [event])]
    for seat in usual["seat"] if rules.day.last_word else ():
        for gone in (public.SeatLeft(seat, "killed"), public.SeatLeft(seat, "voted")):
            cues += script.cues(language, [gone, public.LastWord(seat, rules.day.last_word)])
    return list(dict.fromkeys(cue for cue in cues if isinstance(cue, Line)))


def host_lines(language: Language, rules: Ruleset) -> list[Spoken]:
    """What the narrator says on its own account: questions, refusals, and the fixed words of its menus."""
    language, usual = language.within(rules.vocabulary), _usual(rules)
    known = {name: usual[name] for name in ("seat", "side", "players")}
    known |= dict.fromkeys(("count", "total", "unused"), usual["votes"])
    unused = {verb for verb, action in VERBS.items() if not action.in_use(rules)}
    lines = [*language.aloud("host", "unsure"), *language.aloud("host", "new_game")]
    for table in filter(language.has, _OWN_WORDS):
        values = known if table in _OWN_WORDS[:3] else {}
        keys = (key for key in language.keys(table) if key.removeprefix("host.sure.") not in unused)
        for clip in (clip for key in keys for clip in language.templates(key)):
            names = {placeholder[1] for placeholder in PLACEHOLDER.finditer(clip)}
            if len(names) <= 1 and names <= values.keys():
                lines += (Spoken(language.line(clip, it)) for it in _fillings({name: values[name] for name in names}))
    return list(dict.fromkeys(lines))


def _fillings(values: Values) -> list[dict[str, Any]]:
    """Every mix of the values, so that a club's line may join two facts in one clip."""
    return [dict(zip(values, filling, strict=True)) for filling in product(*values.values())]


def _usual(rules: Ruleset) -> Values:
    seats = range(1, rules.cast.max_players + 1)
    fouls = range(1, max(column.limit or script.MOST_FOULS_NAMED for column in marks.columns(rules)) + 1)
    return {
        **dict.fromkeys(("seats", "returning"), (tuple(seats),)),
        **dict.fromkeys(("fouls", "count"), fouls),
        "seat": seats,
        "by": [1],
        "no_host": [False] if rules.needs_host else [False, True],
        "talk": [rules.day.talk],
        "votes": range(seats.stop + sum(role.extra_votes for role in rules.roles.values())),
        "players": range(rules.cast.min_players, seats.stop),
        "role": rules.roles,
        "side": rules.sides,
        "winner": (*rules.sides, DRAW),
        "night": range(1, NIGHTS + 1),
        "mark": [column.kind for column in marks.columns(rules)[1:]],
        "verb": [verb for verb, action in VERBS.items() if action.does and action.needs(rules)],
    }


def _of_type(kind: Any) -> Collection[Any]:
    """A choice has its values, and a field that may be left out is left out. Any other has none that we can list."""
    if type(None) in get_args(kind):
        return [None]
    return (False, True) if kind is bool else [it for it in get_args(kind) if isinstance(it, str)]


def _events(rules: Ruleset, usual: Values) -> Iterator[Public]:
    """Each public event that these rules allow, with each value of its fields."""
    cases, impossible = _cases(rules, usual), _impossible(rules)
    for event in (event for (_, is_secret), event in KINDS.items() if not is_secret and event not in impossible):
        every = {it.name: usual.get(it.name, _of_type(it.type)) for it in fields(event)}
        for case in cases.get(event, [{}]):
            yield from (event(**facts) for facts in _fillings({**every, **case}))


def _impossible(rules: Ruleset) -> set[type[Public]]:
    """Leaving an event out of this costs only a few lines rendered in vain."""
    roles, shown = rules.roles.values(), (rules.reveal.voted, rules.reveal.killed, rules.reveal.other)
    needs: dict[tuple[type[Public], ...], object] = {
        (public.SpeechOpened, public.Nominated, public.Withdrawn, public.NomineesTold): rules.day.talk == "speeches",
        (public.Discussion,): rules.day.talk == "discussion",
        (public.NomineeCalled,): VERBS[Verb.VOTES].in_use(rules),
        (public.MayorRevealed,): VERBS[Verb.MAYOR].in_use(rules),
        (public.MustDrag, public.MayDrag, public.DragDeclined): VERBS[Verb.TARGET].in_use(rules),
        (public.FalseClaim,): VERBS[Verb.BOMB].in_use(rules) or VERBS[Verb.MAYOR].in_use(rules),
        (public.SeatCounted,): any(it.counts_seats for it in roles),
        (public.HostReveals,): rules.cast.cards_only,
        (public.Forfeited,): rules.fouls.forfeits,
        (public.BestMove,): rules.day.best_move,
        (public.LastWord,): rules.day.last_word,
        (public.LastWordLost,): rules.day.last_word or rules.day.best_move or VERBS[Verb.TARGET].in_use(rules),
        (public.TieSpeech, public.SparedSpeech): rules.vote.tie_speech,
        (public.RoleRevealed,): "role" in shown,
        (public.SideRevealed,): "side" in shown,
        (public.Silenced,): rules.fouls.silences or any("silence" in it.abilities for it in roles),
    }
    return {event for events, possible in needs.items() if not possible for event in events}


def _cases(rules: Ruleset, usual: Values) -> dict[type[Public], list[Values]]:
    """The facts that come from the rules themselves."""
    night, day, fouls = rules.night, rules.day, rules.fouls
    watchers = [role for role in night.order if "watch" in rules.roles[role].abilities]
    called = {"meet": [it.role for it in night.meetings], "act": night.order, "report": watchers}
    calls: list[Values] = [{"role": names, "purpose": [purpose]} for purpose, names in called.items()]
    most = (
        max(cast.suggested(rules, len(usual["seat"])).count(it) for it in rules.roles)
        if rules.cast.fixed
        else MAX_SEATS
    )
    counts = [(name, count + 1) for name, role in rules.roles.items() for count in range(most if role.many else 1)]
    read_out = rules.options_to_read().items()
    decisions: Values = {key: ("on", "off") if it == "by_size" else [it] for key, it in read_out}
    cut = {"cut": fouls.cut_seconds, "short": fouls.endgame_seconds} if fouls.cuts_speech else {}
    causes = ["killed", "voted", "removed", "went_home"]
    causes += ["blew_up", "dragged"] if VERBS[Verb.TARGET].in_use(rules) else []
    roles = rules.roles.items()
    seeks = {role.seeks for _, role in roles if "check" in role.abilities}
    sought: list[Values] = [
        {"role": [None], "side": [None], "side" if it in rules.sides else "role": [it]} for it in seeks
    ]
    rests = {"hand": [night.shows_hand], "resting": {False, night.first_kill != "on"}}
    return {
        public.RoleCalled: [{**call, **rests} for call in calls],
        public.CallEnded: calls,
        public.Settling: [{"seconds": [night.settle_seconds]}],
        public.SetAnnounced: [{"roles": [counts]}],
        public.DecisionRead: [{"key": [key], "value": values} for key, values in decisions.items()],
        public.BestMove: [{"seconds": [day.best_move], "alone": [day.best_move_masked]}],
        public.LastWord: [{"seconds": [day.last_word]}],
        public.SpeechOpened: [{"length": [name], "seconds": [it]} for name, it in {"full": day.seconds, **cut}.items()],
        public.Nominated: [{}, {"by": usual["seat"], "order": usual["seats"]}],
        public.Discussion: [{"seconds": [day.seconds]}],
        public.CountRead: [{"against": usual["votes"] if rules.vote.method == "for_or_against" else [None]}],
        public.TieSpeech: [{"seconds": [rules.vote.tie_speech]}],
        public.SeatLeft: [{"cause": causes}],
        public.FoulAnnounced: [{}, {"fouls": [] if fouls.removes else [None]}],
        public.TimeTold: [{"seconds": sorted({telling.rounded(left) for left in range(day.seconds + 1)})}],
        public.LoneWinExplained: [{"role": [name], "way": [it.wins]} for name, it in roles if it.wins != "with_side"],
        public.RecapYes: sought,
        public.RecapNo: sought,
        public.NomineesTold: [{}, {"seats": [()]}],
        public.MarkTold: [{"mark": ["foul", *usual["mark"]]}],
    }
