"""The end of a game: every seat's name, role and points, and the buttons that set the referee's own points."""

from msgspec.structs import replace

from narrator.game.ruleset import DRAW
from narrator.screen import game, notice
from narrator.screen.controls import Controls
from narrator.screen.inputs import Key, Pick, Press
from narrator.screen.model import Button, Listing, Row, Screen, Words, capitalised
from narrator.screen.scene import Scene, SeatResult
from narrator.screen.scoring import TOUCH_STEP, Award, Scoring


def is_shown(scene: Scene, controls: Controls) -> bool:
    """A question or the list of codes needs the game's screen."""
    return bool(scene.results) and not (controls.entry.draft or scene.question)


def screen(blank: Screen, scene: Scene, scoring: Scoring | None) -> Screen:
    language, winner, award = scene.language, scene.view.winner or DRAW, scoring and scoring.award
    chosen = award.was.seat if award else int(scoring.digits) if scoring else 0
    heads = tuple(language.text(f"screen.end.{key}") for key in ("role", "extra", "total"))
    if award and award.is_doubted:
        strip = Words(language.text("screen.end.large", points=award.extra), "alarm")
    elif scene.refusal:
        strip = Words(scene.refusal, "alarm")
    elif not (award or scene.results[0].role):
        strip = Words(language.text("screen.end.no_roles"), "alarm")
    else:
        strip = Words(scene.advice("end.keys" if award else "end.choose", seat=chosen), "muted")
    return replace(
        blank,
        title=language.text("screen.end.draw" if winner == DRAW else "screen.end.winner", side=winner),
        body=Listing(tuple(_row(scene, result, result.seat == chosen) for result in scene.results), heads),
        menu=game.MENU,
        strip=strip,
        bar=_editor(scene, award) if award else game.bar(scene),
    )


def _signed(scene: Scene, points: float) -> str:
    return ("+" if points > 0 else "") + scene.language.numbers.written(points)


def _row(scene: Scene, result: SeatResult, chosen: bool) -> Row:
    language, view, seat = scene.language, scene.view, result.seat
    won = result.role is not None and view.rules.roles[result.role].side == view.winner
    extra = "✗" * bool(result.worst_move) + (_signed(scene, result.extra) if result.extra else "")
    cells = (
        Words(capitalised(language.name("roles", result.role)) if result.role else "", "muted"),
        Words(extra, "alarm" if result.extra < 0 or result.worst_move else "calm"),
        Words(language.numbers.written(result.total)),
    )
    return Row(
        scene.names.get(seat, ""), Pick(seat), str(seat), cells, tone="strong" if won else "plain", picked=chosen
    )


def _editor(scene: Scene, award: Award) -> tuple[Button | None, ...]:
    if award.is_doubted:
        # Not where OK was, so that a double tap does not answer.
        return (
            notice.cancel(scene),
            None,
            Button(_signed(scene, award.extra), strong=True),
            notice.answer(scene, "confirm"),
            None,
            None,
        )
    worst = Button(scene.language.text("screen.end.worst_move"), Press(Key.PAUSE), "∗", bool(award.worst_move))
    return (
        notice.cancel(scene),
        Button(_signed(scene, -TOUCH_STEP), Press(Key.DOWN)),
        Button(award.typed or _signed(scene, award.extra), strong=True),
        Button(_signed(scene, TOUCH_STEP), Press(Key.UP)),
        None if award.worst_move is None else worst,
        notice.answer(scene),
    )
