"""Setting a game up: the ruleset, the head count, the set of roles and the table decisions."""

from functools import partial
from itertools import count

from narrator import rulesets
from narrator.errors import Problem
from narrator.game import cast
from narrator.game.commands import Command, Verb
from narrator.game.events import Refused
from narrator.game.ruleset import Ruleset, Value
from narrator.host import games
from narrator.host.evening import Evening
from narrator.host.menus import people
from narrator.host.menus.navigator import Menu, Navigator, Row, Source, Words, stepped
from narrator.language import script
from narrator.rulesets.options import spelled


def _change(evening: Evening, menu: Navigator, rules: Ruleset, players: int, no_host: bool | None = None) -> None:
    if evening.keeps_roles(rules, players, no_host):
        evening.change_rules(rules, players, no_host)
    else:
        menu.confirm(menu.words("drop_roles_sure"), partial(evening.change_rules, rules, players, no_host))


def rows(evening: Evening, menu: Navigator) -> list[Row]:
    state, words = evening.state, menu.words
    rules = state.rules

    def other_rules(by: int) -> None:
        names, name = rulesets.available(), rules.name
        for _ in names:
            name = stepped(names, name, by)
            try:
                chosen = rulesets.load(name)
            except Problem as problem:
                evening.note_problem(problem)
            else:
                return _change(evening, menu, chosen, games.players_under(chosen, state.players))

    def other_count(by: int) -> None:
        counts = range(rules.cast.min_players, rules.cast.max_players + 1)
        _change(evening, menu, rules, stepped(counts, state.players, by))

    def switch_host() -> None:
        usable = rulesets.load(games.RULES_WITH_NO_HOST) if rules.needs_host else rules
        _change(evening, menu, usable, rulesets.nearest_players(usable, state.players), not no_host)
        if rules.needs_host:
            menu.tell(words("needs_referee"))

    no_host = state.no_host
    made = [Row(words("ruleset"), value=people.ruleset_words(menu, rules.name), adjust=other_rules)]
    if rules.cast.min_players < rules.cast.max_players:
        ours = words("short_table") if state.players < rules.cast.full_table else Words()
        made.append(Row(words("head_count"), value=words("number", count=state.players), adjust=other_count, note=ours))
    if evening.has_screen:
        made.append(Row(words("no_host"), switch_host, ticked=no_host, note=words("no_host_note")))
    if not rules.cast.fixed:
        made.append(Row(words("set"), lambda: menu.push(_set_page(evening, menu))))
    return [*made, Row(words("decisions"), lambda: menu.push(partial(_decisions, evening, menu)))]


def _set_page(evening: Evening, menu: Navigator) -> Source:
    state, words = evening.state, menu.words
    rules, players = state.rules, state.players
    special = [role for role in cast.to_deal(state) if role != rules.cast.filler]

    def verdict() -> tuple[bool, Words]:
        roles = cast.filled(rules, players, special)
        try:
            cast.check(rules, players, roles)
        except Refused as refusal:
            return False, menu.words_in("refusals", refusal.key, **refusal.facts)
        warning = cast.lopsided(rules, roles)
        return True, words(warning) if warning else Words()

    def adjust(role: str, by: int) -> None:
        most = players // 2 if rules.roles[role].many else 1
        copies = (special.count(role) + by) % (most + 1)
        special[:] = [*(other for other in special if other != role), *[role] * copies]

    def suggest() -> None:
        special[:] = [role for role in cast.suggested(rules, players) if role != rules.cast.filler]

    def use() -> None:
        allowed, message = verdict()
        if allowed:
            choose = partial(evening.submit, Command(Verb.SET, words=cast.filled(rules, players, special)))
            menu.back()
            if evening.state.roles:
                menu.confirm(words("drop_roles_sure"), choose)
            else:
                choose()
        if not (rules.cast.hidden and message.text):
            menu.tell(message)

    def page() -> Menu:
        counts = [
            Row(
                words("role", role=role), value=words("number", count=special.count(role)), adjust=partial(adjust, role)
            )
            for role in rules.roles
            if role != rules.cast.filler
        ]
        fillers = words("number", count=max(0, players - len(special)))
        last = [Row(words("role", role=rules.cast.filler), value=fillers), Row(words("suggested_set"), suggest)]
        return Menu(words("set"), [Row(words("use_set"), use), *counts, *last], verdict()[1], secret=rules.cast.hidden)

    return page


def _next_value(rules: Ruleset, key: str, by: int) -> Value:
    decision, value = rules.decisions[key], rules.option(key)
    if decision.choices:
        chosen: Value = stepped(decision.choices, value, by)
        return chosen
    number = round(min(max(float(value) + by * decision.step, decision.least), decision.most), 2)
    return number if isinstance(decision.default, float) else int(number)


def _decisions(evening: Evening, menu: Navigator) -> Menu:
    rules, words = evening.state.rules, menu.words

    def adjust(key: str, by: int) -> None:
        value = _next_value(rules, key, by)
        evening.change_rules(rulesets.with_options(rules, {key: value}), evening.state.players)

    def save(name: str | None = None) -> None:
        taken = rulesets.available()
        numbered = (words("club_rules", count=number).text for number in count(1))
        name = name or next(it for it in numbered if it not in taken)
        rulesets.save(rules, name)
        evening.change_rules(rulesets.load(name), evening.state.players)
        menu.tell(words("stored"))

    made = []
    for key in rules.decisions:
        value = rules.option(key)
        sentence = Words.of(evening.language, script.decision_key(key, value), value=value)
        if isinstance(value, bool):
            short = words("yes" if value else "no").text
        else:
            short = words(f"values.{value}").text if isinstance(value, str) else spelled(value)
        label = Words.of(evening.language, f"decisions.{key}.label")
        made.append(Row(label, value=Words(short, sentence.lines), adjust=partial(adjust, key), note=sentence))
    saving = [Row(words("save"), save), Row(words("save_as"), lambda: menu.ask(words("ruleset_name"), save))]
    return Menu(words("decisions"), [*made, *saving])
