"""What must hold in every game, however it is played. Each check plays the game of a `Host` to its end."""

from collections import Counter

from narrator.game import night
from narrator.game.commands import Verb
from narrator.game.state import MASKED, Phase
from narrator.table.entries import standing, typed
from narrator.table.journal import Journal
from narrator.table.table import Table
from narrator.table.timer import VirtualClock

_TELLING = {"role_revealed", "side_revealed", "drag", "may_drag", "over", "mayor", "false_claim"}
"""The events by which the rules make a role known."""


def _snapshot(table):
    return table.state, table.view(), len(table.journal.entries)


def _is_in_order(game):
    state = game.table.state
    assert sorted([*state.alive, *(gone.seat for gone in state.exits)]) == list(state.seats)
    assert state.silenced <= state.alive
    if state.phase in (Phase.SPEECH, Phase.TIE_SPEECH, Phase.VOTE, Phase.LIFT):
        assert {state.seat, *state.nominees} - {None} <= state.alive, "a seat that is out speaks or is voted on"
        assert not state.verdict
    if state.phase is Phase.SPEECH:
        assert state.seat not in state.silenced
    if state.phase in (Phase.LAST_WORD, Phase.DRAG, Phase.BEST_MOVE):
        assert state.seat not in state.alive
    if state.phase in (Phase.DRAG, Phase.DISCUSSION, *MASKED):
        assert state.alive and not state.verdict
    assert (game.winner is not None) == (game.phase == "over")
    settling = state.day == 1 and state.rules.night.settle_seconds and not state.calls and not state.call
    assert (game.role is not None) == (game.phase == "night" and not settling)
    for seat in () if state.held_for_dawn else state.alive:
        assert len(state.foul_log.get(seat, ())) == state.fouls.get(seat, 0) + state.hidden_fouls.get(seat, 0)
    assert not (game.paused and game.phase == "over")


def _tells_the_same_story(game):
    """The stored events, which sheets and ratings read, agree with the state."""
    state = game.table.state
    events = [event for entry in standing(game.table.journal.entries) for event in entry.events]
    exits = [(event.facts["seat"], event.day, event.facts["cause"]) for event in events if event.kind == "exit"]
    # A masked best move holds back the victim's exit, so the order may differ.
    order = sorted if state.rules.day.best_move_masked else list
    assert order(exits) == order((gone.seat, gone.day, gone.cause) for gone in state.exits)
    for given, taken, counts in (
        ("foul", "unfoul", state.fouls),
        ("technical", "untechnical", state.penalties.get("technical", {})),
    ):
        seats = (Counter(event.facts["seat"] for event in events if event.kind == kind) for kind in (given, taken))
        assert next(seats) - next(seats) == counts
    assert all(typed(event).facts == event.facts for event in events)
    assert [event.facts["winner"] for event in events if event.kind == "over"] == [game.winner] * bool(game.winner)
    for kind, whose in (("speech", lambda it: (it.day, it.facts["seat"])), ("last_word", lambda it: it.facts["seat"])):
        turns = [whose(event) for event in events if event.kind == kind]
        assert len(turns) == len(set(turns)), f"a second {kind}"


def replayed(table):
    journal = Journal(table.journal.header)
    journal.entries = list(table.journal.entries)
    return Table(journal, VirtualClock())


def keeps_the_laws(host):
    game, table = host.game, host.game.table
    for line in host.lines():
        before = _snapshot(table)
        was, masked = table.state, table.state.phase in MASKED
        if not host.send(line):
            assert game.error and _snapshot(table) == before, "a refusal changed the game"
            assert not (masked and game.answer.cues), "a refusal was heard at night"
        elif line == "undo" and masked and (table.state.phase not in MASKED or was.forfeited):
            assert was.forfeited or was.calls == night.script(was)[1:], "the day was reopened after the first call"
            assert game.said and game.paused and not was.no_host
        elif line == "undo" and masked:
            assert not game.answer.cues and (table.step, table.paused) == (before[1].step, before[1].paused)
        elif was.verdict and not line.startswith(("undo", "swap", "shot")) and table.state.verdict.reason != "ruling":
            assert table.state.verdict == was.verdict
        _is_in_order(game)
        if was.no_host and game.phase != "over":
            assert all(secret.for_role for secret in game.answer.secrets) and not table.host_view().roles
        if host.dice.random() < 0.005:
            assert replayed(table).state == table.state
    assert replayed(table).state == table.state
    _tells_the_same_story(game)
    game.play("sheet")


def undo_is_exact(host):
    """By day, a move and its undo leave the game as it was, and the timer too."""
    game, table = host.game, host.game.table
    for line in host.lines():
        was, left = table.state, table.view().seconds
        moved = host.send(line) and table.state is not was and not line.startswith(("wait", "undo"))
        ended_step = table.state.turn != was.turn
        if moved and host.dice.random() < 0.3:
            if host.no_host:
                if not host.send("undo"):
                    continue
                assert was.phase not in MASKED and was.alive == game.table.state.alive
            else:
                game.play("undo")
            assert (table.state, table.view().seconds) == (was, left), f"after {line!r}"
            assert game.paused or not ended_step or game.phase == "over"


def _public(game):
    answer = {field: value for field, value in game.answers[-1].items() if field not in ("ok", "error", "secret")}
    return answer, game.answer.cues, game.table.view()


def _secret_line(host):
    return host.command(host.dice.choice((Verb.TARGET, Verb.TARGET, Verb.TARGET, Verb.MISS, Verb.SWAP, Verb.UNFOUL)))


def keeps_the_night_secret(host):
    """From a random night on, a twin has other roles in its seats, other choices, and other held fouls."""
    game, first = host.game, host.dice.randint(1, 4)
    for line in host.lines():
        if game.phase == "night" and not game.table.state.forfeited and game.day >= first:
            break
        host.send(line)
    else:
        return
    twin = host.twin()
    twin.send("role 1 citizen")
    for _ in range(20):
        twin.send(host.command(Verb.SWAP))
    twin.send(host.command(host.dice.choice((Verb.FOUL, Verb.TECHNICAL, Verb.REMOVE))))
    while game.phase == "night" == twin.phase:
        for table in (game, twin):
            if table.send(_secret_line(host)) and host.dice.random() < 0.2 and not host.no_host:
                table.play("undo")
        assert _public(game) == _public(twin) and not game.answer.cues
        line = host.dice.choice(("wait 1", "wait 4", "wait", "pause", "resume", "resume", "more time", "repeat"))
        calls = len(game.table.state.calls)
        assert game.send(line) == twin.send(line)
        if "night" in (game.phase, twin.phase) and game.day == twin.day and len(game.table.state.calls) <= calls:
            assert _public(game) == _public(twin)
        else:
            break


def keeps_the_day_secret(host):
    """Two seats of a twin have each other's roles. The table learns of it only where the rules say that it may."""
    one, other = host.dice.sample(range(1, host.players + 1), 2)
    swapped = {{one: other, other: one}.get(seat, seat): role for seat, role in host.roles.items()}
    game, twin = host.game, host.twin(swapped)
    silent_roles = host.rules.family in ("sport", "club", "tournament")
    for line in host.lines():
        if game.phase == "over":
            return
        stored = [len(table.table.journal.entries) for table in (game, twin)]
        accepted = {host.send(line), twin.send(line)}
        if len(accepted) > 1 and (game.phase == "night" or line.startswith(("bomb", "mayor", "miss"))):
            return
        if _public(game) != _public(twin):
            entries = [
                it for table, old in zip((game, twin), stored, strict=True) for it in table.table.journal.entries[old:]
            ]
            kinds = {event.kind for entry in entries for event in entry.events}
            assert kinds & _TELLING or (not silent_roles and ("morning" in kinds or line == "undo")), line
            return


ALL = (keeps_the_laws, undo_is_exact, keeps_the_night_secret, keeps_the_day_secret)
