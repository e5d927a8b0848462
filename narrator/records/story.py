"""The course of a game, round by round. Of an unfinished game it reads the public events alone."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from narrator.game.commands import Command, Verb, parse
from narrator.table.entries import Entry, StoredEvent, standing

_RESULTS = frozenset({"silenced", "mayor", "withdrawn", "lift_count", "nobody_leaves", "drag_declined"})


@dataclass
class Action:
    seat: int | None
    answer: bool | None = None
    """As the host gave it at the table."""
    visitors: list[int] | None = None


@dataclass
class Round:
    """Night N and day N."""

    number: int
    actions: dict[str, Action] = field(default_factory=dict)
    dawned: bool = False
    died: list[int] = field(default_factory=list)
    nominated: dict[int, int] = field(default_factory=dict)
    """Who named each nominee, in the order of the vote."""
    ballots: list[dict[int, str]] = field(default_factory=list)
    results: list[StoredEvent] = field(default_factory=list)


@dataclass(frozen=True)
class Correction:
    day: int
    at_night: bool
    command: Command
    undone: bool
    """Else it is a swap of two roles, which stands."""


@dataclass
class Story:
    rounds: list[Round] = field(default_factory=list)
    called: set[str] = field(default_factory=set)
    fouls: Counter[int] = field(default_factory=Counter)
    hidden_fouls: Counter[int] = field(default_factory=Counter)
    revealed_roles: dict[int, str] = field(default_factory=dict)
    revealed_sides: dict[int, str] = field(default_factory=dict)
    corrections: list[Correction] = field(default_factory=list)


def story_of(entries: Sequence[Entry], *, finished: bool) -> Story:
    story, stands = Story(), standing(entries)
    for entry in stands:
        for event in entry.events:
            if event.kind == "nightfall":
                story.rounds.append(Round(event.day))
            elif story.rounds and (finished or not event.secret):
                _take(story, story.rounds[-1], event)
    for correction in _corrections(entries, {entry.n for entry in stands}):
        if finished or not (correction.at_night or correction.command.verb is Verb.SWAP):
            story.corrections.append(correction)
    return story


def _take(story: Story, now: Round, event: StoredEvent) -> None:
    facts = event.facts
    match event.kind:
        case "call" if facts["purpose"] == "act":
            story.called.add(facts["role"])
        case "choice":
            now.actions[facts["role"]] = Action(facts["seat"])
        case "check":
            now.actions[facts["role"]].answer = facts["answer"]
        case "visitors":
            now.actions[facts["role"]].visitors = facts["visitors"]
        case "morning":
            now.dawned = True
        case "exit" if facts["cause"] == "killed":
            now.died.append(facts["seat"])
        case "exit":
            now.results.append(event)
        case "foul":
            story.fouls[facts["seat"]] += 1
        case "hidden_foul":
            story.hidden_fouls[facts["seat"]] += 1
        case "role_revealed":
            story.revealed_roles[facts["seat"]] = facts["role"]
        case "side_revealed":
            story.revealed_sides[facts["seat"]] = facts["side"]
        case "nominated":
            now.nominated[facts["seat"]] = facts["by"]
        case "withdrawn":
            del now.nominated[facts["seat"]]
        case "ballot":
            now.ballots.append({})
        case "count" | "count_taken":
            against = f":{facts['against']}" if "against" in facts else ""
            now.ballots[-1][facts["seat"]] = f"{facts['votes']}{against}"
    if event.kind in _RESULTS:
        now.results.append(event)


def _corrections(entries: Sequence[Entry], stands: set[int]) -> Iterator[Correction]:
    """Changes before the first night are no corrections."""
    day, at_night = 0, False
    moments: dict[int, tuple[int, bool]] = {}
    for entry in entries:
        moments[entry.n] = (day, at_night)
        if entry.undoes:
            day, at_night = moments[entry.undoes]
            if day and (command := parse(entries[entry.undoes - 1].command)):
                yield Correction(day, at_night, command, undone=True)
        for event in entry.events:
            if event.kind in ("nightfall", "morning"):
                day, at_night = event.day, event.kind == "nightfall"
            elif event.kind == "swapped" and day and entry.n in stands:
                yield Correction(day, at_night, Command(Verb.SWAP, tuple(event.facts["seats"])), undone=False)
