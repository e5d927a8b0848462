"""A careless host: random rules, a random deal, and every command, whether or not it fits the step."""

import random

from narrator import rulesets
from narrator.game import cast
from narrator.game.commands import VERBS, Command, Verb
from narrator.game.events import Refused
from tests.playing import Game

MAX_LINES = 5000
SIZES = [
    (name, players)
    for name in rulesets.BUILT_IN
    for players in range(rulesets.load(name).cast.min_players, rulesets.load(name).cast.max_players + 1)
]
"""Every ruleset with every head count."""
_WEIGHTS = {
    **dict.fromkeys((Verb.TARGET, Verb.VOTES, Verb.VOTES_FOR, Verb.NOMINATE), 12),
    **dict.fromkeys((Verb.NEXT, Verb.KILLED, Verb.RESUME, Verb.VOTES_AGAINST, Verb.VOTERS), 8),
    **dict.fromkeys((Verb.BOMB, Verb.MAYOR, Verb.BEST_MOVE), 20),
    **dict.fromkeys((Verb.FOUL, Verb.UNDO, Verb.NOMINATE_BY), 3),
    **dict.fromkeys((Verb.REMOVE, Verb.LEAVE, Verb.SWAP, Verb.ROLE, Verb.TECHNICAL), 0.4),
    **dict.fromkeys((Verb.RULING, Verb.FORFEIT), 0.03),
}


def random_options(rules, dice):
    def value(decision):
        steps = round((decision.most - decision.least) / decision.step)
        return dice.choice(decision.choices or [decision.least + decision.step * dice.randint(0, steps)])

    return {key: value(decision) for key, decision in rules.decisions.items() if dice.random() < 0.5}


def random_roles(rules, players, dice):
    """By seat: the suggested set, or an edit of it that the rules allow. Sometimes none, for cards only."""
    if rules.cast.cards_only and dice.random() < 0.25:
        return {}
    roles = list(cast.suggested(rules, players))
    for _ in range(dice.choice((0, 3, 20))):
        edited = [*dice.sample(roles, players - 1), dice.choice(list(rules.roles))]
        try:
            cast.check(rules, players, edited)
        except Refused:
            continue
        roles = edited
    return dict(enumerate(dice.sample(roles, players), 1))


class Host:
    """The same seed gives the same game. `rules` is a Ruleset, or a name to be given random options."""

    def __init__(self, rules, players, seed, **game):
        self.dice = random.Random(seed)
        if isinstance(rules, str):
            rules = rulesets.with_options(rulesets.load(rules), random_options(rulesets.load(rules), self.dice))
        self.rules, self.players = rules, players
        self.roles = random_roles(self.rules, players, self.dice)
        self.no_host = not rules.needs_host and self.dice.random() < 0.3
        self.game = Game(self.rules, self.roles, players, no_host=self.no_host, **game)
        self.sent = []
        keys_late = not self.roles and self.dice.random() < 0.5
        self.late_roles = list(enumerate(cast.suggested(rules, players), 1))[:5] if keys_late else []

    def twin(self, roles=None):
        """Another table, at which the same lines have been sent so far."""
        game = Game(self.rules, roles or self.roles, self.players, no_host=self.no_host)
        for line in self.sent:
            game.send(line)
        return game

    def seat(self):
        view = self.game.table.view()
        likely = [*view.alive, *self.game.table.state.leaving * 4, *view.nominees * 2]
        return self.dice.choice(likely if likely and self.dice.random() < 0.9 else range(self.players + 2))

    def _seat_with_a_day_power(self):
        roles = ((seat, self.rules.roles[role]) for seat, role in self.roles.items())
        return self.dice.choice(
            [seat for seat, it in roles if it.drags or it.extra_votes or it.bombs != "never"] or [1]
        )

    def _count(self):
        """Often one that ties."""
        view = self.game.table.view()
        even = len(view.alive) // max(len(view.nominees), 2)
        return self.dice.choice((even, even, max(view.counts.values(), default=even), self.dice.randint(0, 11)))

    def command(self, verb):
        shape = (
            "s" * self.dice.randint(0, 3)
            if VERBS[verb].takes_list
            else VERBS[verb].shape[: self.dice.randint(VERBS[verb].least, 5)]
        )
        words = {Verb.ROLE: list(self.rules.roles), Verb.RULING: [*self.rules.sides, "draw", "nobody"]}.get(verb)
        numbers = tuple(self.seat() if kind == "s" else self._count() for kind in shape)
        if verb in (Verb.BOMB, Verb.MAYOR, Verb.OUT, Verb.TARGET) and self.dice.random() < 0.3:
            numbers = (self._seat_with_a_day_power(), *numbers[1:])
        return str(Command(verb, numbers, (self.dice.choice(words),) if words else ()))

    def line(self):
        roll = self.dice.random()
        if self.late_roles and self.game.table.view().takes_roles and roll > 0.5:
            return "role {} {}".format(*self.late_roles.pop())
        if roll < 0.3:
            return self.dice.choice(("wait", "wait", "wait", "wait 7", "wait 0.5", "wait 130"))
        if roll < 0.4 and self.sent[-1:] == ["undo"]:
            return "undo"
        verbs = list(Verb) if roll > 0.9 else sorted(self.game.table.view().verbs)
        return self.command(self.dice.choices(verbs, [_WEIGHTS.get(verb, 1) for verb in verbs])[0])

    def send(self, line):
        self.sent.append(line)
        return self.game.send(line)

    def lines(self):
        """Lines to send, until the game is over. One ending in three is played on from, to be undone."""
        while self.game.phase != "over" or self.dice.random() < 0.3:
            assert len(self.sent) < MAX_LINES, "the game does not end"
            yield self.line()

    def play(self):
        for line in self.lines():
            self.send(line)
        return self.game
