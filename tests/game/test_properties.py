"""Random games over every ruleset, head count and option. `python -m tests.game.soak` plays many more."""

import pytest

from narrator.game.commands import VERBS, Verb
from narrator.game.state import Phase
from tests.game import laws
from tests.game.random_play import SIZES, Host
from tests.playing import Game

# A ruleset with few head counts gets about as many games as the others.
GAMES = [
    (name, players, 100 * players + seed)
    for name, players in SIZES
    for seed in range(2 if name in ("sport", "club", "tournament") else 1)
]


@pytest.mark.parametrize("law", laws.ALL)
@pytest.mark.parametrize(("name", "players", "seed"), GAMES)
def test_a_random_game(law, name, players, seed):
    law(Host(name, players, seed))


def test_the_random_games_reach_every_phase_and_use_every_move():
    unjournaled = {Verb.SET, Verb.DEAL, Verb.HINT, Verb.ACCEPTED, Verb.CONFIRM, Verb.RULING}
    unjournaled |= {verb for verb, action in VERBS.items() if action.tells or action.evening}
    phases, verbs = set(Phase), {verb.split("_")[0] for verb in set(Verb) - unjournaled}
    # The best move, the bomb and the mayor each have one ruleset, and come up rarely.
    rare = [(name, players, seed) for seed in range(20) for name, players in (("sport", 10), ("city", 14))]
    for name, players, seed in [*rare, *GAMES]:
        game = Host(name, players, seed).play()
        phases -= {answer["phase"] for answer in game.answers}
        verbs -= {entry.command.split()[0] for entry in game.table.journal.entries}
        if not (phases or verbs):
            break
    assert (phases, verbs) == (set(), set())


@pytest.mark.parametrize(("name", "players"), [("sport", 10), ("club", 10), ("party", 15), ("city", 14)])
def test_a_random_game_comes_back_from_its_file(tmp_path, name, players):
    game = Host(name, players, 1, path=tmp_path / "game.jsonl").play()
    game.close()
    again = Game(path=tmp_path / "game.jsonl")
    again.close()
    assert again.table.state == game.table.state
