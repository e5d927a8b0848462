"""The lines of a lesson, derived from a language's phrases and a ruleset. This module loads no numpy."""

import itertools
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from narrator.game.commands import VERBS, Command, Verb
from narrator.game.ruleset import Ruleset
from narrator.language import Language, fold
from narrator.language.phrases import Wording

Part = Literal[1, 2]
MOST_LINES = 120
MOST_SECONDS = {1: 301, 2: 192}
"""For the lines of each part. A quarter fewer in the first cost up to seven points of the commands heard."""
_TURN_S, _LETTER_S = 1.09, 0.16
"""A line takes this long to be said by the narrator and repeated by the host."""
_REMARKS = 12
_FILLINGS = 40
"""Of a phrase with several numbers, this many are considered."""
_OFTEN = frozenset(
    {Verb.NEXT, Verb.NOMINATE, Verb.ACCEPTED, Verb.WITHDRAW, Verb.VOTES, Verb.VOTES_FOR, Verb.VOTES_AGAINST}
    | {Verb.FOUL, Verb.REMOVE, Verb.KILLED, Verb.PAUSE, Verb.RESUME, Verb.MORE_TIME, Verb.REPEAT, Verb.UNDO}
)
# How many takes of a word are wanted. Lines are shared out in this proportion.
_RARE_TAKES, _USUAL_TAKES, _NUMBER_TAKES = 2, 3, 7


@dataclass(frozen=True)
class LessonLine:
    text: str
    command: Command | None
    """None for talk that is no command."""


def plan(
    language: Language, rules: Ruleset, players: int = 10, wake_word: bool = False, part: Part = 1
) -> list[LessonLine]:
    """Every number up to the ruleset's largest table is taught, so that one lesson serves every evening.

    The second part has the rarer commands, and teaches only the words that the first lacks.
    """
    seats = max(players, rules.cast.max_players)
    candidates = list(_candidates(language, rules, seats, part))
    if part == 2:
        known = {word for line in plan(language, rules, players) if line.command for word in line.text.lower().split()}
        return _within(_new_words_twice(candidates, known), MOST_SECONDS[2], MOST_LINES)
    talk = [LessonLine(text, None) for text in _remarks(language, candidates)]
    if wake_word and language.about.wake_word:
        talk += [LessonLine(language.about.wake_word, None)] * _USUAL_TAKES
    lines = _within(_by_need(candidates), MOST_SECONDS[1] - sum(map(duration, talk)), MOST_LINES - len(talk))
    # The talk is spread over the second half: a lesson that is cut short has taught the commands first.
    half = len(lines) // 2
    step = (len(lines) - half) / max(len(talk), 1)
    for index, line in reversed(list(enumerate(talk))):
        lines.insert(half + int(index * step), line)
    return lines


def _within(lines: Iterable[LessonLine], seconds: float, most: int) -> list[LessonLine]:
    kept = list(itertools.islice(lines, most))
    ends = itertools.accumulate(map(duration, kept))
    return [line for line, end in zip(kept, ends, strict=True) if end <= seconds]


def _new_words_twice(candidates: Sequence[LessonLine], known: set[str]) -> Iterator[LessonLine]:
    """Every new word once before any comes again, so that a lesson that is cut short leaves no command out."""
    taught = Counter(dict.fromkeys(known, _RARE_TAKES))
    for takes in range(1, _RARE_TAKES + 1):
        for line in candidates:
            if any(taught[word] < takes for word in line.text.lower().split()):
                taught.update(line.text.lower().split())
                yield line


def duration(line: LessonLine) -> float:
    return _TURN_S + _LETTER_S * sum(map(str.isalpha, line.text))


def _remarks(language: Language, candidates: Sequence[LessonLine]) -> list[str]:
    """The language's own; or else its decoys, alone and in the place of a command's word."""
    listed = list(language.tables.get("remarks", ())) or list(_made_up_remarks(language.decoys, candidates))
    return [text for text in listed if fold(text) and not language.phrasebook.readings(text)][:_REMARKS]


def _made_up_remarks(decoys: Sequence[str], candidates: Sequence[LessonLine]) -> Iterator[str]:
    long = [line.text.split() for line in candidates if " " in line.text]
    chance = random.Random(0)
    yield from decoys[: _REMARKS * 2 // 3]
    for decoy in decoys[: _REMARKS if long else 0]:
        words = list(chance.choice(long))
        words[chance.randrange(len(words))] = decoy
        yield " ".join(words)


def in_use(command: Command, rules: Ruleset) -> bool:
    """Whether the host ever says this command under these rules."""
    if command.verb is Verb.RULING:
        return command.words[0] in (*rules.sides, "draw")
    if command.verb is Verb.WAS and command.words[0] not in rules.roles:
        return False
    return VERBS[command.verb].lesson is not None and VERBS[command.verb].in_use(rules)


def _candidates(language: Language, rules: Ruleset, seats: int, part: int) -> Iterator[LessonLine]:
    """The first phrase of each command; and for `next`, which is said all evening, the first three."""
    book = language.phrasebook
    kinds: dict[tuple[Command, int], list[Wording]] = {}
    for wording in book.spoken:
        kinds.setdefault((wording.command, len(wording.slots)), []).append(wording)
    for (kind, count), wordings in kinds.items():
        if not in_use(kind, rules) or VERBS[kind.verb].lesson != part:
            continue
        if kind.verb is Verb.NEXT:
            yield from (LessonLine(wording.written([]), kind) for wording in wordings[:3])
            continue
        for numbers in _fillings(VERBS[kind.verb].shape[:count], seats, every=part == 2):
            command = Command(kind.verb, numbers, kind.words)
            if text := book.example(command):
                yield LessonLine(text, command)


def _fillings(shape: str, seats: int, *, every: bool) -> list[tuple[int, ...]]:
    mixes = itertools.product(*(range(kind == "s", seats + 1) for kind in shape))
    distinct = [numbers for numbers in mixes if len(set(numbers)) == len(numbers)]
    return distinct if every or len(distinct) <= _FILLINGS else random.Random(0).sample(distinct, _FILLINGS)


def _parts(line: LessonLine) -> list[str]:
    """What a take of the line teaches: its words if it has a number, and otherwise the whole phrase.

    A word sounds different at each end of a phrase, and counts once more there, with a full stop.
    """
    assert line.command
    words = line.text.lower().split()
    return [*words, f"{words[0]} ...", f"{words[-1]}."] if line.command.numbers else [f"{' '.join(words)}!"]


def _wanted(lines: Iterable[LessonLine]) -> dict[str, int]:
    wanted: dict[str, int] = {}
    numbers: dict[str, set[int]] = {}
    verbs: dict[str, set[Verb]] = {}
    for line in lines:
        assert line.command
        for part in _parts(line):
            wanted[part] = max(wanted.get(part, 0), _USUAL_TAKES if line.command.verb in _OFTEN else _RARE_TAKES)
            if len(line.command.numbers) == 1:
                numbers.setdefault(part, set()).update(line.command.numbers)
                verbs.setdefault(part, set()).add(line.command.verb)
    # A number's word goes with one number, in the phrases of several verbs.
    counting = [part for part in numbers if len(numbers[part]) == 1 and len(verbs[part]) > 1]
    return wanted | dict.fromkeys(counting, _NUMBER_TAKES) | {part: _RARE_TAKES for part in wanted if part[-1] == "."}


def _by_need(candidates: Sequence[LessonLine]) -> Iterator[LessonLine]:
    """Each time the line whose word is furthest behind, until every word has its takes."""
    wanted, parts = _wanted(candidates), {line: _parts(line) for line in candidates}
    taught = Counter(part for part in wanted if part[-1] == ".")  # One take at each end is enough.
    asked, framed = Counter[LessonLine](), Counter[tuple[str, ...]]()
    frames = {
        line: tuple(part for part in parts[line] if wanted[part] != _NUMBER_TAKES and part[-1] != ".")
        for line in candidates
    }

    def behind(line: LessonLine) -> tuple[float, ...]:
        assert line.command
        verb, share = line.command.verb, min(taught[part] / wanted[part] for part in parts[line])
        fewest = min(*(taught[part] for part in parts[line]), _RARE_TAKES)
        lacking = sum(taught[part] < wanted[part] and taught[part] == fewest for part in parts[line])
        return fewest, share, -min(lacking, 2), asked[line], framed[frames[line]] * (1 if verb in _OFTEN else 2)

    while candidates and behind(line := min(candidates, key=behind))[1] < 1:
        taught.update(parts[line])
        asked[line] += 1
        framed[frames[line]] += 1
        yield line
