"""The host's card: one page made from the rules and the language in force."""

from collections import Counter
from collections.abc import Iterator
from math import ceil
from typing import NamedTuple

from narrator.game import cast, night
from narrator.game.commands import CODES, VERBS, Command, Verb
from narrator.game.ruleset import DRAW, Ruleset
from narrator.language import Language
from narrator.language.folding import unvowelled
from narrator.records import pages
from narrator.records.wording import PageWording, capital
from narrator.rulesets import describing

LARGEST = 9.0
_SPARED = frozenset(
    {
        *("team", "one_seat", "counts_seats", "self_never", "min_players", "none", "nod", "thumb"),
        *("opener", "warning", "withdraw", "no_withdraw", "plurality", "fewer_tie", "all_tied", "nobody", "fixed"),
        *("silenced_vote", "silenced_no_vote", "quorum", "victims_speak", "victims_silent", "with_neutral"),
    }
)
"""Sentences of the full rules that the narrator sees to by itself, or that another part of the card gives."""
_SAMPLES = {
    Verb.VOTES: (4,),
    Verb.VOTES_FOR: (4, 7),
    Verb.VOTES_AGAINST: (6, 3),
    Verb.BEST_MOVE: (1, 4, 8),
    Verb.BOMB: (3, 7),
    Verb.NOMINATE_BY: (9, 2),
}


class NightCall(NamedTuple):
    role: str
    what: str
    seconds: int


class CastRole(NamedTuple):
    dealt: int
    name: str
    side: str
    powers: str


class Card:
    def __init__(self, rules: Ruleset, players: int, language: Language) -> None:
        self.rules, self.players = rules, players
        self.words = words = PageWording(language, rules.vocabulary)
        self.ruleset = words.ruleset(rules.name)
        self._dealt = Counter(cast.suggested(rules, players))
        self.roles = [self._role(name) for name in rules.roles]
        self.meetings = [
            NightCall(capital(words.role(it.role)), words("card.meets"), it.seconds or rules.night.meeting_seconds)
            for it in rules.night.meetings
        ]
        self.calls = list(self._calls())
        self.sections = {
            "day": self._sentences("day") + self._sentences("vote"),
            "fouls": self._sentences("fouls"),
            "win": self._sentences("win"),
        }
        family = "sport" if rules.family == "tournament" else rules.family
        if language.has(offences := f"pages.card.offences.{family}"):
            self.sections["fouls"] += language.templates(offences)
        self.decisions = list(self._decisions())
        self.phrases = list(self._phrases())
        self.more_phrases = self._more_phrases()
        self.keys = list(self._keys())

    def _keys(self) -> Iterator[tuple[list[str], str]]:
        """The pad's own keys, then a row for each verb with a code that these rules have."""
        language, rules = self.words.language, self.rules
        own = {name: row["key"] for name, row in language.tables["keys"].items() if "key" in row}
        for name, keys in own.items():
            if name not in set(Verb) or VERBS[Verb(name)].in_use(rules):
                yield keys.split(), language.text(f"keys.{name}.does")
        for code, verb in CODES.items():
            if verb not in own and VERBS[verb].in_use(rules) and (verb is not Verb.ROLE or rules.cast.cards_only):
                does = next(filter(language.has, (f"keys.{verb}.does", f"screen.tasks.{verb}")))
                numbers = ["N", "Enter"] * len(VERBS[verb].fields) + ["Enter"] * VERBS[verb].takes_list
                yield ["/", str(code), "Enter", *numbers], language.text(does)

    def _role(self, name: str) -> CastRole:
        powers = (it for it in describing.powers(self.rules, name) if it.key not in _SPARED)
        text = " ".join(self.words.language.text(f"rules.power.{it.key}", **it.facts) for it in powers)
        return CastRole(self._dealt[name], capital(self.words.role(name)), self.rules.roles[name].side, text)

    def _calls(self) -> Iterator[NightCall]:
        rules, words, reports = self.rules, self.words, []
        announced = rules.roles if rules.cast.hidden else self._dealt
        for name in rules.night.order:
            if any(night.wakes_with(rules, name, other) for other in announced):
                role, shown = rules.roles[name], capital(words.role(name))
                what = words.listing(words(f"sheet.abilities.{it}") for it in role.abilities)
                if "check" in role.abilities:
                    gestures = {it: words.language.text(f"notes.gestures.{role.gesture}.{it}") for it in ("yes", "no")}
                    what = words("card.answer", sought=words.sought(rules, name), **gestures)
                yield NightCall(shown, what, role.seconds or rules.night.seconds)
                if "watch" in role.abilities:
                    reports.append(NightCall(shown, words("card.report"), role.seconds or rules.night.seconds))
        yield from reports

    def _sentences(self, section: str) -> list[str]:
        kept = (it for it in describing.section(self.rules, section) if it.key not in _SPARED or section == "fouls")
        return [self.words.language.text(f"rules.{section}.{it.key}", **it.facts) for it in kept]

    def _decisions(self) -> Iterator[tuple[str, bool]]:
        """Each with whether the club has changed it."""
        for key, value in self.rules.options().items():
            decision = self.rules.decisions[key]
            changed = value != decision.default
            # The card is for a host, and a step of no length does not take place.
            if "night.no_host_seconds" in decision.sets or (key.endswith("seconds") and not value and not changed):
                continue
            yield (
                self.words.decision(key, self.rules.first_kill(self.players) if value == "by_size" else value),
                changed,
            )

    def _phrases(self) -> Iterator[tuple[list[str], str]]:
        phrasebook = self.words.language.phrasebook
        for name in self.words.language.tables["pages"]["card"]["says"]:
            if name in set(Verb) and VERBS[Verb(name)].in_use(self.rules):
                verb = Verb(name)
                commands = [Command(verb, _SAMPLES.get(verb, (3,) * VERBS[verb].least))]
                if verb is Verb.RULING:
                    commands = [Command(verb, words=(side,)) for side in (*self.rules.sides, DRAW)]
                if said := [unvowelled(it) for it in map(phrasebook.example, commands) if it]:
                    yield said, self.words(f"card.says.{name}")

    def _more_phrases(self) -> str:
        """One for each other verb that a host says. They need no explaining."""
        language = self.words.language
        examples: dict[Verb, str] = {}
        for phrase, command in language.phrases(self.players).items():
            action = VERBS[command.verb]
            is_sample = set(command.numbers) <= {self.players if command.verb is Verb.PLAYERS else 3}
            if (
                is_sample
                and action.lesson
                and action.in_use(self.rules)
                and not language.has(f"pages.card.says.{command.verb}")
            ):
                examples.setdefault(command.verb, unvowelled(phrase))
        return language.text("screen.say") + " " + " · ".join(examples.values())

    def _height(self, size: float) -> float:
        """In points, and a little over: three columns of rules, above two tables."""

        def lines(text: str, share: float) -> int:
            return max(1, ceil(len(text) / (pages.LETTERS_ACROSS * share / size)))

        sentences = [*(it for section in self.sections.values() for it in section), *(it for it, _ in self.decisions)]
        above = sum(0.2 + 1.25 * lines(it, 0.3) for it in sentences)
        above += sum(0.5 + 1.25 * lines(f"{it.name:14}{it.powers}", 0.3) for it in self.roles)
        above += sum(0.5 + 1.25 * lines(it.what, 0.16) for it in (*self.meetings, *self.calls))
        said = sum(max(sum(lines(one, 0.19) for one in it), lines(does, 0.2)) for it, does in self.phrases)
        said += lines(self.more_phrases, 0.38)
        keyed = sum(0.55 + 1.25 * lines(does, 0.42) for _, does in self.keys)
        return size * (11 + (above + 20) / 3 + max(1.25 * said + 0.4 * len(self.phrases) + 1.5, keyed))

    def html(self) -> str:
        return pages.render("card", self.words, card=self, size=pages.fitting(self._height, LARGEST))
