"""What the screen tells the host in words: the panel beside the seats, and the phrases worth saying."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from narrator.game import secret
from narrator.game.commands import VERBS, Command, Verb, parse
from narrator.game.events import Secret
from narrator.language import notes
from narrator.screen.entry import Draft, Entry, for_nobody, task_of
from narrator.screen.inputs import Key, Press
from narrator.screen.model import Button, Panel
from narrator.screen.scene import Scene
from narrator.table.view import MASKED, Phase

NOTES_AT_ONCE = 2
_NEVER_NOTED = (secret.Dealt, secret.RoleEntered, secret.Seated, secret.NightEnded, secret.ChoiceIgnored)
_Answer = secret.Chosen | secret.Checked | secret.Watched


def cancel(scene: Scene) -> Button:
    return Button(scene.language.text("screen.buttons.cancel"), Press(Key.ESCAPE))


def answer(scene: Scene, label: str = "ok") -> Button:
    return Button(scene.language.text(f"screen.buttons.{label}"), Press(Key.ENTER), "↵", strong=True)


def notice(scene: Scene, entry: Entry, turn: int = 0) -> Panel:
    """`turn` counts up slowly, to page through notes that do not fit at once."""
    if entry.draft:
        return _typing(scene, entry.draft)
    if scene.question:
        confirm = answer(scene, "confirm") if scene.question.may_confirm else None
        return Panel(scene.question.text, cancel=cancel(scene), answer=confirm, tone="strong")
    news = _news(scene, turn)
    if scene.refusal:
        # A stray key must not hide the gesture for the rest of a short step.
        keeps = news and (news.large or (scene.view.no_host and news.headline))
        return replace(news, detail=scene.refusal) if news and keeps else Panel(scene.refusal, tone="alarm")
    return news or _standing(scene, names_voters=entry.names_voters)


def in_turn(pages: Sequence[str], turn: int) -> str:
    index = turn % len(pages)
    return pages[index] + (f" ({index + 1}/{len(pages)})" if len(pages) > 1 else "")


def _typing(scene: Scene, draft: Draft) -> Panel:
    language = scene.language
    if draft.is_late(scene.view):
        return Panel(language.text("screen.slips.late"), cancel=cancel(scene), tone="alarm")
    is_whole = draft.task != "none" and (bool(draft.digits) or draft.may_end)
    nobody = for_nobody(draft.task, scene.view) if draft.digits == "0" and not draft.numbers else None
    title = "slips.not_listed" if draft.unlisted else f"tasks.{nobody or draft.task}"
    if draft.speaker and draft.step != scene.view.step:
        title = "late_nomination"
    return Panel(
        language.text(f"screen.{title}", seat=draft.speaker),
        " · ".join([*map(str, draft.numbers), draft.digits or "…"]),
        "" if draft.task == "none" else scene.advice(f"fields.{draft.field()}"),
        cancel(scene),
        answer(scene) if is_whole else None,
        "alarm" if draft.unlisted else "plain",
    )


def _noted(scene: Scene, note: Secret) -> list[str]:
    language = scene.language
    taken = parse(note.command) if isinstance(note, secret.CommandUndone) else None
    if taken is None:
        return notes.for_host(language, scene.view.rules, note)
    # In our own words, since the command's short form may spell out a role.
    what = " ".join([language.text(f"screen.tasks.{taken.verb}"), *map(str, taken.seats)])
    return [language.text("notes.undone", command=what)]


def _latest_answer(scene: Scene) -> _Answer | None:
    """The called role's latest choice or answer that no undo has taken back."""
    choices = scene.host.choices
    answers = (it for it in reversed(scene.secrets) if isinstance(it, _Answer)) if scene.view.call else ()
    return next((it for it in answers if choices.get(it.role, 0) == it.seat), None)


def _news(scene: Scene, turn: int) -> Panel | None:
    language, told, idle = scene.language, _latest_answer(scene), scene.host.idle
    others = [it for it in scene.secrets if not isinstance(it, (*_NEVER_NOTED, _Answer))]
    # Each hidden foul has to be told, so none gives way to a later note.
    shown = [it for it in others if isinstance(it, secret.HiddenFoul) or it is others[-1]]
    lines = [line for note in shown for line in _noted(scene, note)]
    at_once = 1 if told or idle else NOTES_AT_ONCE
    pages = ["\n".join(lines[first : first + at_once]) for first in range(0, len(lines), at_once)] or [""]
    detail = in_turn(pages, turn)
    if told:
        large = ""
        if isinstance(told, secret.Checked):
            large = notes.gesture(language, scene.view.rules, told.role, told.answer)
        (sentence,) = _noted(scene, told)
        if isinstance(told, secret.Chosen) and told.seat:
            sentence = language.text("screen.chosen", seat=told.seat)
        return Panel(sentence.removesuffix(large).rstrip(": ,—–-"), "" if scene.view.no_host else large, detail)
    if idle:
        return Panel(
            language.text("screen.no_host.idle" if scene.view.no_host else f"notes.idle.{idle}"), detail=detail
        )
    if len(lines) == 1 and scene.view.phase is not Phase.SETUP:
        return Panel(detail, detail=_standing(scene).detail)
    return Panel(detail=detail) if lines else None


def _standing(scene: Scene, *, names_voters: bool = False) -> Panel:
    language, view, task = scene.language, scene.view, task_of(scene.view)
    if names_voters and Verb.VOTERS in view.verbs:
        task = Verb.VOTERS
    if view.phase is Phase.SETUP:
        return _before_the_game(scene)
    may_skip = view.phase is Phase.NIGHT and Verb.NEXT in view.verbs
    if may_skip and task != "waking":
        return Panel(detail=scene.advice("to_skip"))
    if view.no_host and view.call and view.paused:
        return Panel(detail=language.text("host.someone_resume"))
    if view.no_host and view.call:
        is_awake = not scene.late and task != "none"
        return Panel(detail=language.text("screen.no_host.touch") if is_awake else "")
    if (scene.late and not scene.late.speaker) or (scene.early and task == "none" and not view.paused):
        return Panel(detail=language.text("host.too_soon"))
    if task == "waking" and view.call:
        keyed = [seat for seat, role in sorted(scene.host.keyed.items()) if role == view.call.role]
        seats = language.about.comma.join(map(str, keyed))
        return Panel(
            language.text("screen.tasks.waking"),
            seats,
            scene.advice("to_skip" if may_skip else "fields.seat"),
        )
    lines = []
    if view.hint:
        lines.append(language.text("screen.hint", seat=view.hint))
    if view.nominees and view.phase not in (*MASKED, Phase.OVER):
        lines.append(language.text("screen.nominees", seats=view.nominees))
    if view.phase in (Phase.VOTE, Phase.LIFT):
        lines.append(language.text("screen.unused", count=view.unused_votes))
    if view.phase is Phase.VOTE and view.seat and view.counts:
        lines.append("  ·  ".join(language.text("screen.count", seat=s, count=n) for s, n in view.counts.items()))
    if view.no_host and task is Verb.VOTES_FOR:
        return Panel(detail="\n".join([language.text("screen.no_host.vote"), *lines]))
    if task == "none":
        key = "to_next" if Verb.NEXT in view.verbs else "to_rematch" if view.phase is Phase.OVER else "nothing_to_key"
        return Panel(detail="\n".join([scene.advice(key), *lines]))
    prompt = scene.advice(f"fields.{Draft(task, view.step).field()}")
    return Panel(language.text(f"screen.tasks.{task}"), detail="\n".join([prompt, *lines]))


def _before_the_game(scene: Scene) -> Panel:
    language, view = scene.language, scene.view
    if view.no_host:
        return Panel(detail=language.text(f"screen.no_host.{'to_start' if view.has_roles else 'to_deal'}"))
    if view.has_roles:
        return Panel(language.text("screen.entered", count=len(scene.host.roles)), detail=language.text("screen.check"))
    cards_only = [language.text("screen.cards_only")] if view.rules.cast.cards_only else []
    return Panel(detail=" ".join([scene.advice("to_begin"), *cards_only]))


def cast_line(scene: Scene) -> str:
    """The set that a deal would use."""
    if scene.view.rules.cast.hidden:
        return scene.language.text("screen.hidden_set")
    counts = Counter(scene.host.cast)
    names = ((scene.language.name("roles", role), counts[role]) for role in scene.view.rules.roles if counts[role])
    return scene.language.about.comma.join(name if count == 1 else f"{name}×{count}" for name, count in names)


def phrases(scene: Scene) -> list[str]:
    """Examples of what the host can say now, the most useful first."""
    view = scene.view
    if scene.level is None or (view.phase is Phase.NIGHT and not view.paused):
        return []
    own = (verb for verb, action in VERBS.items() if action.does and action.lesson == 1 and not action.any_step)
    verbs = [Verb.CONFIRM] if scene.question else [Verb.RESUME] if view.paused else [*own, Verb.SHEET, Verb.FOUL]
    seats = sorted(view.alive - {view.seat, *view.nominees}, reverse=True)[:3][::-1]
    examples = []
    for verb in filter(view.spoken.__contains__, verbs):
        pool = iter([*seats, 1, 2, 3])
        numbers = tuple(next(pool) if kind == "s" else min(2, view.unused_votes) for kind in VERBS[verb].shape)
        examples.append(scene.language.phrasebook.example(Command(verb, numbers)))
    return [scene.language.text("screen.quoted", text=example) for example in examples if example]
