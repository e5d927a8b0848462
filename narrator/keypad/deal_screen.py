"""The secret deal: a neutral screen for each player, and their card while they hold it."""

from narrator.keypad.canvas import Box, Canvas
from narrator.keypad.dealing import Round
from narrator.keypad.keys import Key, Press
from narrator.keypad.lettering import capitalised
from narrator.keypad.scene import Scene


def draw(canvas: Canvas, scene: Scene, passing: Round) -> None:
    theme, language = canvas.theme, scene.language
    head, rest = canvas.whole.inset(10, 8).cut_top(40, 8)
    bar, body = rest.cut_bottom(62, 10)
    dots, title = head.cut_end(22 * passing.players, 10)
    seat = min(passing.seat, passing.players)
    canvas.text(title, language.text("screen.deal.title", seat=seat, players=passing.players), 26, theme.ink, bold=True)
    for number, dot in enumerate(dots.inset(0, 13).grid(passing.players), 1):
        canvas.fill(dot, theme.ink if number == passing.seat else theme.faint if number < passing.seat else theme.card)

    def button(box: Box, label: str, key: Key | None, cap: str, strong: bool = False) -> None:
        canvas.button(box, language.text(f"screen.{label}"), Press(key) if key else None, key=cap, strong=strong)

    first, second, third, last = bar.grid(4)
    if passing.asking:
        _message(canvas, body, "", language.text(f"screen.questions.{passing.asking}"), "")
        button(first, "buttons.cancel", Key.ESCAPE, "⌫")
        button(third, "buttons.confirm", Key.NEXT, "+", strong=True)
        return
    button(first, "deal.stop", Key.BACK, "⌫")
    button(second, "deal.again", Key.MORE, "/")
    if passing.is_done:
        advice, label = ("to_the_middle", "ready") if scene.view.no_host else ("hand_back", "host")
        _message(canvas, body, "✓", language.text("screen.deal.done"), language.text(f"screen.deal.{advice}"))
        # Not where "pass on" was, so that the last player's double tap does not open the host's screen.
        button(third, f"deal.{label}", Key.NEXT, "+", strong=True)
        return
    button(last, "deal.pass_on", Key.ENTER if passing.seen else None, "↵", strong=True)
    canvas.touch(body, Press(Key.DOT))
    who = scene.names.get(seat) or language.text("screen.seat", seat=seat)
    if passing.held:
        _card(canvas, body, scene, seat, who)
    else:
        _message(canvas, body, str(seat), who, language.text(f"screen.deal.{'seen' if passing.seen else 'hold'}"))


def _message(canvas: Canvas, box: Box, sign: str, headline: str, detail: str) -> None:
    theme = canvas.theme
    canvas.fill(box, theme.card, 16)
    rest = box.inset(60, 20)
    if sign:
        top, rest = rest.cut_top(rest.height * 0.46)
        disc = top.inset((top.width - 124) / 2, (top.height - 124) / 2)
        canvas.fill(disc, theme.raised, 62)
        canvas.text(disc, sign, 68, theme.ink, bold=True, align="centre")
    if detail:
        foot, rest = rest.cut_bottom(rest.height * 0.55)
        canvas.text(foot, detail, 24, theme.muted, align="centre")
    canvas.text(rest, headline, 40, theme.ink, bold=True, align="centre")


def _card(canvas: Canvas, box: Box, scene: Scene, seat: int, who: str) -> None:
    language = scene.language
    role = scene.host.roles.get(seat, scene.view.rules.cast.filler)
    name, card = language.name("roles", role), f"roles.{role}.card"
    with canvas.levelled(box):
        ink, rest = canvas.theme.ink, box.inset(60, 30)
        top, rest = rest.cut_top(40)
        middle, foot = rest.cut_top(rest.height * 0.45)
        canvas.text(top, who, 24, canvas.theme.muted, align="centre")
        canvas.text(middle, capitalised(name), 60, ink, bold=True, align="centre")
        canvas.text(foot, language.text(card) if language.has(card) else "", 28, ink, align="centre")
