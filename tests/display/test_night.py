"""Twin games: one has other roles and a busy host, and at night the display cannot tell them apart."""

import random
from contextlib import closing

import pytest

from narrator.display import rendering
from narrator.records import notes
from narrator.serving import live
from tests.display.watching import Viewer
from tests.playing import CITY, PARTY, TEN, Game
from tests.records.club import note

TABLES = [
    ("sport", {}, 10),
    ("tournament", TEN, 10),
    ("club", TEN, 10),
    ("party", PARTY, 13),
    ("city", CITY, 14),
]


def twins(rules, roles, players):
    """Both have a public foul, and are at the start of night 2, when every role acts."""
    mirrored = {players + 1 - seat: role for seat, role in roles.items()}
    for dealt in (roles, mirrored):
        game = Game(rules, dealt, players)
        while game.phase == "night":
            game.idle()
        yield game.play("foul 3").until("night")


def keys(dice, players):
    """What a host may key at night, apart from pause, more time and the end of the game."""
    a, b = dice.sample(range(1, players + 1), 2)
    lines = [f"target {a}", f"target {b}", "miss", f"foul {a}", "unfoul 3", f"remove {a}", f"leave {a}", "repeat"]
    lines += [f"swap {a} {b}", f"role {a} don", f"killed {a}", "next", f"technical {a}", "nonsense"]
    return dice.sample(lines, 4)


def through_the_night(game, dice):
    """Yields after every 2.5 s. With `dice` the host keys all the while, and with None nothing secret."""
    game.play("pause", "resume", "more time")
    while game.table.state.calls or game.seconds > 3:
        game.play("wait 0.3")
        if dice:
            for line in keys(dice, game.table.state.players):
                game.send(line)
            # With nothing of the night to take back, an undo would reopen the day, and that is public.
            if game.send("miss"):
                game.play("undo")
            note(game, notes.names, {1: f"Fox{dice.randrange(99)}"})
        game.play("wait 2.2")
        yield


@pytest.mark.parametrize("table", TABLES)
def test_a_viewer_gets_the_same_bytes_in_the_same_number_of_updates(watch, table, monkeypatch):
    monkeypatch.setattr(live, "HEARTBEAT_SECONDS", 600)

    def watch_night(game, dice):
        watched, states = watch(game), []
        show = watched.show
        # The server answers only after it has sent what it was shown, so no two updates are merged into one.
        watched.show = lambda: (show(), states.append(watched.get("/state")))
        with closing(Viewer(watched.port)) as viewer:
            pages = [watched.get("/") for _ in through_the_night(game, dice)]
            game.play("pause")
            events = viewer.until("board", "Paused") + viewer.until("board", "Paused")
        return pages, list(dict.fromkeys(states)), events

    seen = list(map(watch_night, twins(*table), (None, random.Random(1))))
    assert seen[0] == seen[1]
    assert len(seen[0][2]) > 15


@pytest.mark.parametrize("table", TABLES)
def test_the_server_is_woken_at_the_same_moments(watch, table, monkeypatch):
    """On a running timer it is told the deadline once, so a turn of the loop for a key gives it nothing to do."""
    woken = []
    for game, dice in zip(twins(*table), (None, random.Random(2)), strict=True):
        watched, moments = watch(game), []
        serving = watched.display._server

        def wake(_, serving=serving, game=game, moments=moments):
            content, deadline = serving._shown
            moments.append((game.console._clock(), deadline, rendering.board(content)))

        with monkeypatch.context() as patch:
            patch.setattr(serving.loop, "call_soon_threadsafe", wake)
            watched.display._is_live = True
            steps = sum(1 for _ in through_the_night(game, dice))
        woken.append(moments)
        assert 3 < len(moments) < steps
    assert woken[0] == woken[1]
