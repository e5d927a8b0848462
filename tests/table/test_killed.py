"""A real narrator process, killed at random moments."""

import json
import os
import random
import signal
import sys
import time

from narrator import language, rulesets
from narrator.game.state import Phase
from narrator.host import rehearsal
from narrator.table import entries
from tests.playing import Game

KILLS = 40


def host(path, rules, seed, acknowledgements):
    """Play as fast as the disk allows, and tell the test of each entry that the table would have heard."""
    game, dice = Game(rules, players=10, path=path), random.Random(seed)
    game.send("resume")
    while game.phase != "over":
        step = game.table.step
        for line in [*map(str, rehearsal.moves(game.table.state, dice)), None]:
            if line or game.table.step == step:
                game.send(line or "wait")
                os.write(acknowledgements, json.dumps(len(game.table.journal.entries)).encode() + b"\n")
    time.sleep(60)


def test_no_accepted_command_is_lost_to_a_kill(tmp_path):
    dice, games, resumed = random.Random(6), 0, 0
    for name in rulesets.BUILT_IN:
        rulesets.load(name), language.load("en")
    for kill in range(KILLS):
        path, rules = tmp_path / f"{games}.jsonl", rulesets.BUILT_IN[games % len(rulesets.BUILT_IN)]
        reading, writing = os.pipe()
        # A fork costs milliseconds where a new interpreter costs a quarter of a second.
        if not (child := os.fork()):
            try:
                host(path, rules, kill, writing)
            finally:
                sys.stderr.flush()
                os._exit(1)
        os.close(writing)
        with os.fdopen(reading) as heard:
            first = heard.readline()
            time.sleep(dice.uniform(0, 0.006))
            os.kill(child, signal.SIGKILL)
            assert os.waitpid(child, 0)[1] == signal.SIGKILL
            accepted = int([first, *heard.readlines()][-1])

        game = Game(rules, path=path)
        assert game.table.journal.path == path
        assert len(game.table.journal.entries) >= accepted
        assert entries.read(path).damage is None
        assert game.secret is None
        if game.table.state.phase not in (Phase.SETUP, Phase.OVER):
            resumed += 1
            assert game.paused
            assert not any("died" in line or "leaves the table" in line for line in game.said)
        games += game.phase == "over"
        game.close()
    assert resumed > KILLS / 4
