"""Many more random games than the tests play: `python -m tests.game.soak GAMES [FIRST_SEED]`."""

import random
import sys

from narrator import rulesets
from tests.game import laws
from tests.game.random_play import SIZES, Host


def soak(games, first=0):
    for seed in range(first, first + games):
        dice = random.Random(seed)
        name, law = dice.choice(rulesets.BUILT_IN), dice.choice(laws.ALL)
        players = dice.choice([players for other, players in SIZES if other == name])
        try:
            law(Host(name, players, seed))
        except Exception as fault:
            fault.add_note(f"{law.__name__}(Host({name!r}, {players}, {seed}))")
            raise
    print(f"{games} games kept their law")


if __name__ == "__main__":
    soak(*map(int, sys.argv[1:]))
