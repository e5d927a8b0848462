"""What the narrator says for each public event. No secret can come in here."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from narrator.game.events import Public, Refused
from narrator.game.ruleset import Value
from narrator.game.state import MASKED, Phase
from narrator.language.cues import Cue, Line, Music, Rest, Spoken, Tone
from narrator.language.words import Language

MASKING_SECONDS = 3.0
BREATH_SECONDS = 1.5

_TONES = {
    "foul": Tone.DONE,
    "taken": Tone.DONE,
    "count_taken": Tone.DONE,
    "best_move_named": Tone.DONE,
    "refused_softly": Tone.REFUSED,
    "warning": Tone.WARNING,
}
_VARIANT = {"morning": "news", "exit": "cause", "nobody_leaves": "reason", "undone": "verb"}
"""The fact that picks among an event's lines."""
_LISTS_SEATS = ("ballot", "tie", "lift")


def spoken(cues: Iterable[Cue]) -> list[str]:
    return [str(cue) for cue in cues if isinstance(cue, Line)]


def reason(language: Language, refusal: Refused) -> str:
    return language.text(f"refusals.{refusal.key}", **refusal.facts)


def greeting(phase: Phase) -> list[Public]:
    """For a game just opened. It tells no news, so no death is announced twice."""
    if phase in MASKED:
        return [Public("night_again"), Public("interrupted")]
    return [Public({Phase.SETUP: "ready", Phase.OVER: "was_over"}.get(phase, "interrupted"))]


def decision_key(key: str, value: Value) -> str:
    """The line that states a table decision. A number is its `{value}`."""
    if isinstance(value, bool):
        return f"decisions.{key}.{'on' if value else 'off'}"
    return f"decisions.{key}.{value if isinstance(value, str) else 'value'}"


def cues(language: Language, events: Sequence[Public]) -> list[Cue]:
    """`language` must be `within` the ruleset's vocabulary."""
    made = [cue for before, event in pairwise([Public(""), *events]) for cue in _cues(language, event, before)]
    # A word is acknowledgement enough.
    return [cue for cue in made if cue is not Tone.DONE] if spoken(made) else made


def _cues(language: Language, event: Public, before: Public) -> Sequence[Cue]:
    kind, facts = event.kind, event.facts

    def say(*keys: str, **more: object) -> list[Spoken]:
        """The first of the keys that the language has."""
        key = next((key for key in keys if language.has(key)), keys[-1])
        return [Spoken(line) for line in language.say(key, **{**facts, **more})]

    match kind:
        case _ if kind in _TONES:
            return [_TONES[kind]]
        case "nightfall":
            return [Music(True), *say("script.nightfall"), Rest(MASKING_SECONDS)]
        case "night_again":
            return [Music(True), *say("script.night_again")]
        case "morning":
            return [Music(False), Rest(BREATH_SECONDS), *say(f"script.morning.{facts['news']}")]
        case "call":
            purpose = facts["purpose"]
            hand = say("script.hand", role=facts["hand"]) if "hand" in facts else []
            return [*say(f"roles.{facts['role']}.{purpose}", f"script.call.{purpose}"), *hand]
        case "call_ended":
            own = [f"roles.{facts['role']}.{key}" for key in (f"{facts['purpose']}_ended", "sleep")]
            return [*say(*own, "script.call.sleep"), Rest(BREATH_SECONDS)]
        case "over":
            why = say(f"script.ending.{facts['reason']}") if facts["reason"] in ("quiet", "misses") else []
            return [Music(False), *why, *say(f"sides.{facts['winner']}.wins", "script.over", side=facts["winner"])]
        case "cast":
            lines = say("script.cast")
            for role, count in facts["roles"]:
                several = (f"roles.{role}.several", "script.cast_several")
                lines += say(*(several if count > 1 else ["script.cast_one"]), role=role, count=count)
            return lines
        case "decision":
            return say(decision_key(facts["key"], facts["value"]))
        case "speech":
            length = facts["length"] if facts["length"] != "full" or facts["seconds"] == 60 else "timed"
            opening = say("script.speech.opens") if facts["first"] else []
            return opening if opening and length == "full" else [*opening, *say(f"script.speech.{length}")]
        case "last_word":
            just_named = before.kind == "exit" and before.facts == {"seat": facts["seat"], "cause": "killed"}
            return say("script.last_word_of_victim" if just_named else "script.last_word")
        case "count":
            return say("script.count_against" if "against" in facts else "script.count")
        case "refused":
            return say(f"refusals.{facts['key']}", **facts["facts"])
        case "undone":
            return say(f"script.undone.{facts['verb']}", "script.undone.entry")
        case _ if kind in _LISTS_SEATS:
            if not facts["seats"]:
                return []
            seats = [line for seat in facts["seats"] for line in say("script.listed", seat=seat)]
            return [*say("script.ballot_again" if facts.get("again") else f"script.{kind}"), *seats] + (
                say("script.lift_call") if kind == "lift" else []
            )
        case _ if kind in _VARIANT:
            return say(f"script.{kind}.{facts[_VARIANT[kind]]}")
    return say(f"script.{kind}")
