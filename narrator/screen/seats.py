"""The large area of a game's screen: the seats, or the counts or the list that an entry picks from."""

from narrator.game.commands import Verb, listed
from narrator.game.ruleset import MAFIA
from narrator.language import notes
from narrator.screen import entry
from narrator.screen.controls import Controls
from narrator.screen.entry import Draft
from narrator.screen.inputs import Pick
from narrator.screen.model import Card, Listing, Row, Tile, Tiles, Tone, Words, capitalised
from narrator.screen.scene import Scene
from narrator.table.view import MASKED, Phase

_COUNTS = ("count", "in_favour", "against")


def body(scene: Scene, controls: Controls) -> Tiles | Listing | Card:
    view, draft = scene.view, controls.entry.open_draft(scene, by_touch=True)
    if draft.is_late(view):
        draft = Draft(Verb.VOTERS if draft.task is Verb.VOTERS else entry.task_of(view), view.step)
    if controls.peeking:
        return _roles(scene)
    if rows := _choices(scene, draft):
        return Listing(tuple(Row(it, Pick(n), str(n), tone="strong", picked=draft.digits == str(n)) for n, it in rows))
    if isinstance(draft.task, Verb) and draft.field() in _COUNTS:
        return _counts(scene, draft)
    # At night a lit seat would show the table that a choice is being keyed.
    is_lit = (draft.task != "none" or controls.handheld) and view.phase not in MASKED
    picked = {*draft.numbers, int(draft.digits or 0)} if is_lit else set()
    return Tiles(tuple(_seat(scene, seat, seat in picked) for seat in range(1, view.players + 1)))


def _seat(scene: Scene, seat: int, picked: bool) -> Tile:
    view, badge = scene.view, ""
    cause = next((gone.cause for gone in view.exits if gone.seat == seat), None)
    note = Words(scene.language.text(f"screen.marks.{cause}"), "muted") if cause else Words()
    if view.phase is Phase.VOTE and seat in view.counts:
        badge = str(view.counts[seat])
    elif seat in view.nominees and seat in view.alive and view.phase is not Phase.OVER:
        badge = "⚑"
    tone: Tone = "strong" if seat == view.seat else "plain" if seat in view.alive else "muted"
    marks = "".join(notes.sign(scene.language, mark) for mark in view.marks.get(seat, ()))
    return Tile(str(seat), Pick(seat), scene.names.get(seat, ""), note, marks, badge, tone, picked)


def _counts(scene: Scene, draft: Draft) -> Tiles:
    view = scene.view
    most = view.unused_votes
    if draft.task is Verb.VOTES_FOR:
        most += view.counts.get(draft.numbers[0], 0)
    elif draft.numbers:
        most -= draft.numbers[0]
    if scene.late:
        most = -1
    # Every count keeps its place through a vote, so that the finger can learn it.
    counts = range(len(view.alive) + len(view.mayors) + 1)
    tiles = (
        Tile(str(it), Pick(it), tone="calm", picked=draft.digits == str(it))
        if it <= most
        else Tile(str(it), tone="muted")
        for it in counts
    )
    return Tiles(tuple(tiles), scene.language.text("screen.how_many"))


def _choices(scene: Scene, draft: Draft) -> list[tuple[int, str]]:
    language, field = scene.language, draft.field() or ""
    if field == "code":
        return [(code, language.text(f"screen.tasks.{task}")) for code, task in entry.codes(scene.view).items()]
    return [(n, capitalised(language.name(f"{field}s", key))) for n, key in listed(field, scene.view.rules).items()]


def _roles(scene: Scene) -> Listing | Card:
    language, view, host = scene.language, scene.view, scene.host
    if not host.roles:
        return Card("", detail=language.text("screen.no_roles"), secret=True)

    def row(seat: int) -> Row:
        role = host.roles.get(seat, view.rules.cast.filler)
        signs = [
            "†" * (seat not in view.alive),
            *(notes.sign(language, it) for it in host.marks.get(seat, ()) if it.secret),
        ]
        is_black, is_plain = view.rules.roles[role].side == MAFIA, role == view.rules.cast.filler
        label = " ".join(filter(None, [language.name("roles", role), *signs]))
        return Row(label, figure=str(seat), tone="alarm" if is_black else "muted" if is_plain else "plain")

    return Listing(tuple(map(row, range(1, view.players + 1))), secret=True)
