"""A ruleset in plain words. It is generated from the mechanisms in force, so a club's file is described truly."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from narrator.errors import Worded
from narrator.game import cast
from narrator.game.ruleset import Decision, Ruleset
from narrator.language import Language, script
from narrator.rulesets import describing, loading
from narrator.rulesets.describing import Sentence
from narrator.rulesets.options import spelled

OURS, CHANGED = "†", "*"


def listing(language: Language) -> Iterator[str]:
    """A line for each ruleset. A club's file that does not load is listed with its fault."""
    names = loading.available()
    for name in names:
        try:
            rules = loading.load(name)
        except Worded as problem:
            summary = f"! {problem.text(language)}"
        else:
            summary = _summary(language, rules)
        yield f"{name:{max(map(len, names))}}  {summary}"
    yield ""
    yield language.text("rules.more")


def _summary(language: Language, rules: Ruleset) -> str:
    size = describing.section(rules, "set")[0]
    built_in = rules == loading.built_in(rules.family)
    what = language.text(f"rules.games.{rules.family}" if built_in else "rules.own", name=rules.family)
    return f"{what} {language.text(f'rules.set.{size.key}', **size.facts)}"


class RulesText:
    def __init__(self, language: Language, rules: Ruleset, players: int | None = None) -> None:
        """With `players`, only that head count's set is shown."""
        self._language = language.within(rules.vocabulary)
        self._rules, self._base = rules, loading.built_in(rules.family)
        self._ours = loading.ours(rules.family)
        self._only_options_differ = not loading.own_tables(rules)
        self._sizes = range(players or rules.cast.min_players, (players or rules.cast.max_players) + 1)

    def lines(self) -> Iterator[str]:
        rules, text = self._rules, self._language.text
        yield f"{rules.name}: {_summary(self._language, rules)}"
        yield text("rules.legend")
        if rules != self._base:
            yield text("rules.legend_changed", name=rules.family)
        chapters = {"set": [*self._section("set")[1:], *self._sets()], "roles": list(map(self._role, rules.roles))}
        chapters |= {name: self._section(name) for name in describing.SECTIONS if name not in chapters}
        for name, lines in chapters.items():
            yield from ("", text(f"rules.headings.{name}"), *(f"  - {line}" for line in lines))
        yield from ("", text("rules.headings.options"))
        for key, decision in rules.decisions.items():
            yield from self._option(key, decision)

    def _mark(self, name: str, unchanged: bool) -> str:
        return CHANGED if not unchanged else OURS if name in self._ours else ""

    def _worded(self, table: str, sentences: Sequence[Sentence], usual: Sequence[Sentence]) -> list[str]:
        return [self._words(table, it) + self._mark(it.name, it in usual) for it in sentences]

    def _words(self, table: str, sentence: Sentence) -> str:
        facts, text = dict(sentence.facts), self._language.text
        if "calls" in facts:
            facts["calls"] = [text("rules.call", role=role, seconds=seconds) for role, seconds in facts["calls"]]
        if "shown" in facts:
            facts["shown"] = text(f"rules.shown.{facts['shown']}")
        return text(f"rules.{table}.{sentence.key}", **facts)

    def _section(self, name: str) -> list[str]:
        return self._worded(name, describing.section(self._rules, name), describing.section(self._base, name))

    def _role(self, name: str) -> str:
        usual = describing.powers(self._base, name) if name in self._base.roles else []
        title = self._language.text("rules.role", role=name, side=self._rules.roles[name].side)
        return " ".join([title, *self._worded("power", describing.powers(self._rules, name), usual)])

    def _sets(self) -> Iterator[str]:
        """Head counts that share their roles share a line, so the filler is left uncounted."""

        def specials(rules: Ruleset, players: int) -> Counter[str]:
            roles = cast.suggested(rules, max(players, rules.cast.min_players))
            return Counter(role for role in roles if role != rules.cast.filler)

        rules, language = self._rules, self._language
        for (counts, short), run in groupby(self._sizes, lambda n: (specials(rules, n), n < rules.cast.full_table)):
            sizes = list(run)
            span = "–".join(map(str, sorted({sizes[0], sizes[-1]})))
            names = [language.name("roles", role) + (f" ×{n}" if n > 1 else "") for role, n in counts.items()]
            line = language.text("rules.suggested", span=span, names=names, role=rules.cast.filler)
            mark = self._mark("set.suggested", all(specials(self._base, size) == counts for size in sizes))
            yield line + (mark or OURS * short)

    def _option(self, key: str, decision: Decision) -> Iterator[str]:
        language, value = self._language, self._rules.option(key)
        if decision.choices:
            values = " | ".join(map(spelled, decision.choices))
        else:
            values = f"{decision.least:g}..{decision.most:g}"
        assert decision.default is not None
        marks = OURS * decision.ours + CHANGED * (value != decision.default)
        yield f"  {key}={spelled(value)}  " + language.text(
            "rules.allowed", values=values, usual=spelled(decision.default)
        )
        # The decision's own sentence assumes the built-in rules around it; the label is true of any.
        yield f"      {language.text(f'decisions.{key}.label')}{marks}"
        for choice in decision.choices if self._only_options_differ else ():
            yield f"      {spelled(choice)}: {language.text(script.decision_key(key, choice), value=choice)}"
