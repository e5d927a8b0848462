"""What the narrator says for each public event. No secret can come in here."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from narrator.game import public
from narrator.game.events import Public, Refused
from narrator.game.ruleset import Value
from narrator.game.state import MASKED, Phase
from narrator.language.cues import Cue, Line, Music, Rest, Spoken, Tone
from narrator.language.words import Language

MASKING_SECONDS = 3.0
BREATH_SECONDS = 1.5
MOST_FOULS_NAMED = 10
_DEPARTURE = (public.SeatLeft, public.RoleRevealed, public.SideRevealed)
"""After these the table knows whose last word it is."""
_TOLD_BY: dict[type[Public], type[Public]] = {public.CountTaken: public.CountRead, public.Tied: public.Lift}
"""The first is left unsaid when the second comes with it, and says the same."""


def spoken(cues: Iterable[Cue]) -> list[str]:
    return [str(cue) for cue in cues if isinstance(cue, Line)]


def reason(language: Language, refusal: Refused) -> str:
    return language.text(f"refusals.{refusal.key}", **refusal.facts)


def greeting(phase: Phase) -> list[Public]:
    """For a game just opened. It tells no news, so no death is announced twice."""
    if phase in MASKED:
        return [public.NightAgain(), public.Interrupted()]
    return [{Phase.SETUP: public.Ready(), Phase.OVER: public.WasOver()}.get(phase, public.Interrupted())]


def decision_key(key: str, value: Value) -> str:
    """The line that states a table decision. A number is its `{value}`."""
    if isinstance(value, bool):
        return f"decisions.{key}.{'on' if value else 'off'}"
    return f"decisions.{key}.{value if isinstance(value, str) else 'value'}"


def cues(language: Language, events: Sequence[Public]) -> list[Cue]:
    """`language` must be `within` the ruleset's vocabulary."""
    kinds = set(map(type, events))
    told = [event for event in events if _TOLD_BY.get(type(event)) not in kinds]
    made = [cue for before, event in pairwise([public.Taken(), *told]) for cue in _cues(language, event, before)]
    # A word is acknowledgement enough.
    return [cue for cue in made if cue is not Tone.DONE] if spoken(made) else made


def _cues(language: Language, event: Public, before: Public) -> Sequence[Cue]:
    def say(*keys: str, **more: object) -> list[Spoken]:
        """The first of the keys that the language has in its own words."""
        key = next((key for key in keys if language.has(key) and key not in language.missing), keys[-1])
        return [Spoken(line) for line in language.say(key, **{**event.facts, **more})]

    def listing(key: str, seats: Sequence[int]) -> list[Spoken]:
        return [*say(key), *(line for seat in seats for line in say("script.listed", seat=seat))] if seats else []

    def as_rules(lines: Iterable[Spoken]) -> list[Spoken]:
        return [Spoken(replace(line, skippable=True)) for line in lines]

    match event:
        case public.ColourSaid() | public.VotersNamed() | public.BestMoveNamed(at_night=True):
            return []
        case public.FoulGiven() | public.Taken() | public.BestMoveNamed():
            return [Tone.DONE]
        case public.RefusedSoftly():
            return [Tone.REFUSED]
        case public.TimeRunsLow():
            return [Tone.WARNING]
        case public.Nightfall():
            return [Music(True), *say("script.nightfall"), Rest(MASKING_SECONDS)]
        case public.NightAgain() | public.NightReturns():
            return [Music(True), *say(f"script.{event.kind}", "script.night_again")]
        case public.DayReturns():
            return [Music(False), *say("script.day_returns", "script.morning.no_shot")]
        case public.BestMove(alone=True):
            return [Music(False), *say("script.wakes_alone"), *say("script.best_move")]
        case public.ShotMended(returning):
            return [*say("script.shot_mended"), *(it for seat in returning for it in say("script.returns", seat=seat))]
        case public.Morning("deaths") if isinstance(before, public.ShotMended):
            return []
        case public.RolesDealt(again):
            return say("script.dealt_again" if again else "script.dealt")
        case public.Withdrawn(late=True):
            return [*say("script.listed"), *say("script.withdrawn")]
        case public.NomineesTold(seats):
            return listing("script.told.nominees", seats) or say("script.told.no_nominees")
        case public.AliveTold(seats):
            return listing("script.told.alive", seats)
        case public.MarkTold(seat, mark):
            named = [] if isinstance(before, public.MarkTold) and before.seat == seat else say("script.listed")
            return [*named, *say("script.told.mark", name=language.templates(f"marks.{mark}.name"))]
        case public.TimeTold():
            return say("script.told.time")
        case public.NoFoulsTold():
            return say("script.told.no_fouls")
        case public.Morning(news):
            return [Music(False), Rest(BREATH_SECONDS), *say(f"script.morning.{news}")]
        case public.RoleCalled(role, purpose, hand, resting, no_host):
            rests = (f"roles.{role}.rest", "script.call.rest") if resting else ()
            lines = say(*rests, f"roles.{role}.{purpose}", f"script.call.{purpose}")
            lines += say(f"script.no_host.{'meet' if resting else purpose}") if no_host else []
            return lines + (say("script.hand", role=hand) if hand else [])
        case public.CallEnded(role, purpose, no_host):
            lines = say(f"roles.{role}.{purpose}_ended", f"roles.{role}.sleep", "script.call.sleep")
            return [*lines, *(say("script.no_host.sleep") if no_host else []), Rest(BREATH_SECONDS)]
        case public.GameOver(winner, ending):
            why = say(f"script.ending.{ending}") if language.has(f"script.ending.{ending}") else []
            return [Music(False), *why, *say(f"sides.{winner}.wins", "script.over", side=winner)]
        case public.SetAnnounced(roles):
            lines = say("script.cast")
            for role, count in roles:
                several = (f"roles.{role}.several", "script.cast_several")
                lines += say(*(several if count > 1 else ["script.cast_one"]), role=role, count=count)
            return lines
        case public.DecisionRead(key, value):
            return as_rules(say(decision_key(key, value)))
        case public.Explained(talk, no_host):
            parts = ("sides", "night", *(["touch"] if no_host else []), talk)
            return as_rules(line for part in parts for line in say(f"script.explain.{part}"))
        case public.RoleExplained(role):
            return as_rules(say(f"roles.{role}.explain", "script.cast_one"))
        case public.WinExplained(way) | public.LoneWinExplained(way=way):
            return as_rules(say(f"script.explain.{way}"))
        case public.RecapYes(role, side) | public.RecapNo(role, side):
            sought = [f"script.recap_answer.{'role' if role else 'side'}_{event.kind.removeprefix('recap_')}"]
            return say(*sought * bool(role or side), f"script.{event.kind}")
        case public.Nominated(_, by, repeated, order):
            # A club's own line may name the seat already.
            names_it = "{seat" in "".join(language.templates("script.nominated"))
            named = say("script.listed") if (repeated or order) and not names_it else []
            return [*say("script.nominated"), *named, *(say("script.nominated_by", seat=by) if order else [])]
        case public.CountTaken(called=called):
            if "script.count_taken" in language.missing:
                return [Tone.DONE]
            return [*([] if called else say("script.listed")), *say("script.count_taken")]
        case public.FoulAnnounced(fouls=int(fouls)) if fouls <= MOST_FOULS_NAMED:
            return say("script.foul_counted", "script.foul_announced")
        case public.RoleRevealed(role=role):
            return say(f"roles.{role}.revealed", "script.role_revealed")
        case public.SparedSpeech():
            return say("script.tie_speech")
        case public.SpeechOpened(_, seconds, first, length):
            opening = say("script.speech.opens") if first else []
            key = "timed" if length == "full" and seconds != 60 else length
            return opening if opening and key == "full" else [*opening, *say(f"script.speech.{key}")]
        case public.LastWord(seat) if isinstance(before, _DEPARTURE) and before.seat == seat:
            killed = isinstance(before, public.SeatLeft) and before.cause == "killed"
            return say("script.last_word_of_victim" if killed else "script.last_word_after_vote", "script.last_word")
        case public.CountRead(against=int()):
            return say("script.count_against")
        case public.Ballot(seats, again):
            return listing("script.ballot_again" if again else "script.ballot", seats)
        case public.Tied(seats):
            return listing("script.tie", seats)
        case public.Lift(seats):
            return [*listing("script.lift", seats), *say("script.lift_call")]
        case public.SeatLeft(cause=variant) | public.NobodyLeaves(variant) | public.FalseClaim(claim=variant):
            return say(f"script.{event.kind}.{variant}")
        case public.RefusedAloud(key=key):
            return say(f"refusals.{key}", **event.facts["facts"])
        case public.TechnicalFoul(mark=mark):
            return say(f"script.{mark}")
        case public.TechnicalTakenOff(mark=mark):
            return say(f"script.un{mark}")
        case public.Asked(key, seat):
            leaves = seat and key != "best_move"
            return (
                say(f"host.sure.{key}", "host.sure.seat")
                if language.has(f"host.sure.{key}") or leaves
                else [Tone.AGAIN]
            )
        case public.Undone(verb):
            return say(f"script.undone.{verb}", "script.undone.entry")
    return say(f"script.{event.kind}")
