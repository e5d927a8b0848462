"""The screen of a game: a heading, the seats, the clock, the host's panel, and buttons that mirror the pad."""

import math

from msgspec.structs import replace

from narrator.game.commands import VERBS, Verb
from narrator.screen import entry, notice, seats
from narrator.screen.controls import Controls
from narrator.screen.inputs import Key, MenuKey, Offer, Pick, Press, Touch
from narrator.screen.model import Button, Clock, Panel, Screen, Tone, Words, capitalised
from narrator.screen.scene import Scene
from narrator.table.table import WARNING_SECONDS
from narrator.table.view import FLOOR, MASKED, Phase, clock_text

MENU = Button("☰", Press(Key.MENU))
_STRIP_LETTERS = 84


def screen(blank: Screen, scene: Scene, controls: Controls, turn: int) -> Screen:
    language, view, draft = scene.language, scene.view, controls.entry.draft
    panel, offers = notice.notice(scene, controls.entry, turn), _offers(scene, controls)
    if offers and draft and draft.task == "none":
        panel = Panel(language.text("screen.seat", seat=draft.seat), cancel=panel.cancel)
    return replace(
        blank,
        title=language.text(f"status.phases.{view.phase}", day=view.day),
        body=seats.body(scene, controls),
        menu=MENU,
        heard=_heard(scene, controls),
        talk=Button(language.text("screen.talk"), Press(Key.PEDAL), hold=True) if scene.push_to_talk else None,
        level=scene.level,
        clock=_clock(scene),
        panel=replace(panel, secret=view.phase in MASKED),
        offers=offers,
        strip=Words(_advice(scene), "muted"),
        bar=bar(scene, names_voters=controls.entry.names_voters),
    )


def _offers(scene: Scene, controls: Controls) -> tuple[Button, ...]:
    view, draft = scene.view, controls.entry.draft
    if not (controls.handheld and draft and draft.seat) or draft.is_late(view) or view.phase in MASKED:
        return ()
    verbs = (
        verb for verb, action in VERBS.items() if verb in view.verbs and action.fields in (("seat",), ("speaker",))
    )
    offered = (verb for verb in verbs if VERBS[verb].code or VERBS[verb].any_step)
    # A foul first, and what ends the game last.
    ordered = sorted(offered, key=lambda verb: (verb is not Verb.FOUL, verb is Verb.FORFEIT))
    return tuple(Button(scene.language.text(f"screen.tasks.{verb}"), Offer(verb)) for verb in ordered)


def _heard(scene: Scene, controls: Controls) -> Words:
    if controls.talking:
        return Words(scene.language.text("screen.listening"), "strong")
    if scene.heard:
        return Words(scene.language.text("screen.quoted", text=scene.heard), "calm")
    return Words(scene.language.text("screen.talk"), "muted") if scene.push_to_talk else Words()


def _whose_turn(scene: Scene) -> str:
    language, view = scene.language, scene.view
    if view.call:
        return capitalised(language.name("roles", view.call.role))
    if view.seat:
        name = scene.names.get(view.seat, "")
        return language.text("screen.seat", seat=view.seat) + (f" · {name}" if name else "")
    if view.phase is Phase.SETUP:
        return scene.placing or f"{language.text('screen.players', players=view.players)} · {view.rules.name}"
    return language.text("screen.winner") if view.winner else ""


def _clock(scene: Scene) -> Clock:
    language, view = scene.language, scene.view
    caption = " · ".join(filter(None, [language.text("screen.paused") if view.paused else "", _whose_turn(scene)]))
    tone: Tone = "muted" if view.paused else "plain"
    if view.phase is Phase.SETUP:
        return Clock(caption, words=Words(notice.cast_line(scene), "muted"))
    if view.winner:
        return Clock(caption, words=Words(capitalised(language.name("sides", view.winner))))
    if view.seconds is None:
        return Clock(caption, words=Words(language.text("screen.waiting"), "muted"), tone=tone)
    left = math.ceil(view.seconds)
    if view.phase in FLOOR and left <= WARNING_SECONDS and not view.paused:
        tone = "alarm"
    share = round(min(1.0, left / (view.full_seconds or 1)), 3)
    return Clock(caption, clock_text(left), share=share, tone=tone)


def _advice(scene: Scene) -> str:
    language, view, examples = scene.language, scene.view, notice.phrases(scene)
    line = f"{language.text('screen.say')} {examples[0]}" if examples else ""
    if view.phase is Phase.SETUP and not (view.has_roles or view.no_host or scene.names):
        return " · ".join(filter(None, [line, language.text("screen.no_host.offer")]))
    for example in examples[1:]:
        if len(longer := f"{line} · {example}") <= _STRIP_LETTERS:
            line = longer
    return line


def bar(scene: Scene, *, names_voters: bool = False) -> tuple[Button, ...]:
    view = scene.view

    def button(cap: str, label: str, gives: Touch, works: bool, *, hold: bool = False) -> Button:
        text = scene.language.text(f"screen.{label}")
        return Button(text, gives, cap, cap == "+", hold) if works else Button(text, key=cap)

    onward, pause = entry.onward(view), Verb.RESUME if view.paused else Verb.PAUSE
    nobody = entry.for_nobody(entry.task_of(view), view)
    other = button(
        "0 ↵", f"tasks.{nobody or Verb.MISS}", Pick(None), nobody in view.verbs - {onward} and not scene.late
    )
    if Verb.VOTERS in view.verbs:
        way = Verb.VOTES if names_voters else Verb.VOTERS
        other = button(
            "123" if names_voters else f"/ {VERBS[way].code}",
            "tasks.votes" if names_voters else "buttons.voters",
            Offer(way),
            True,
        )
    label = ("next_round" if scene.placing else "rematch") if onward is Verb.NEXT_GAME else onward
    return (
        button("⌫", "buttons.undo", Press(Key.BACK), Verb.UNDO in view.verbs),
        Button(scene.offer[0], MenuKey.FIRST)
        if scene.offer
        else button("−", "buttons.foul", Press(Key.FOUL), Verb.FOUL in view.verbs),
        button("/", "buttons.more", Press(Key.MORE), True),
        button("∗", f"buttons.{pause}", Press(Key.PAUSE), pause in view.verbs),
        button("?", "buttons.explain", Press(Key.ROLES), Verb.EXPLAIN in view.verbs)
        if view.no_host
        else button("/ •", "buttons.roles", Press(Key.ROLES), view.has_roles, hold=True),
        other,
        button("+", f"buttons.{label}", Press(Key.NEXT), onward in view.verbs and (view.paused or not scene.early)),
    )
