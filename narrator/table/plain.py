"""The console's answers as text for a person."""

import textwrap

from narrator.game.commands import VERBS, Command, Verb
from narrator.game.ruleset import TOWN
from narrator.game.state import Phase
from narrator.language import Language, notes
from narrator.language.cues import Cue, Line, Tone
from narrator.table.console import Answer, Console
from narrator.table.view import View, clock_text

_UNLISTED = (Verb.HINT, Verb.ACCEPTED)
_FORMS = {verb: usage.form for verb, usage in VERBS.items() if verb not in _UNLISTED}
_ASIDE = {Verb.MORE_TIME, Verb.SAYS_RED, Verb.SAYS_BLACK, Verb.VOTERS}
_WAIT = "wait [SECONDS]"
_TONES: dict[Cue, str] = {Tone.DONE: "✓", Tone.WARNING: "♪"}


def help_text(language: Language, view: View) -> str:
    """Every command of this step, each beside a spoken phrase that does the same."""
    rows: list[tuple[str, str | None]] = [(_WAIT, None)] if view.seconds is not None else []
    for verb, form in _FORMS.items():
        if verb in view.verbs:
            numbers = tuple(range(2, 2 + len(VERBS[verb].shape)))
            rows.append((form, language.phrasebook.example(Command(verb, numbers, (TOWN,) * (verb is Verb.RULING)))))
    return "\n".join(f'  {form:30}"{phrase}"' if phrase else f"  {form}" for form, phrase in rows)


def hint(view: View) -> str:
    """The commands that move this step on."""
    own = {verb for verb in view.verbs if verb is Verb.SHEET or not VERBS[verb].any_step} - _ASIDE
    own |= {Verb.ROLE} if view.phase is Phase.SETUP else set()
    forms = [form for verb, form in _FORMS.items() if verb in own]
    if view.paused or view.seconds is not None:
        forms.append("resume" if view.paused else _WAIT)
    return "  " + " | ".join(forms)


def status(language: Language, view: View) -> str:
    parts = [language.text(f"status.phases.{view.phase}", day=view.day)]
    if view.call:
        parts.append(language.name("roles", view.call.role))
    if view.seat:
        parts.append(language.text("status.seat", seat=view.seat))
    if view.seconds is not None:
        parts.append(clock_text(view.seconds))
    if view.paused:
        parts.append(language.text("status.paused"))
    if view.exits:
        parts.append(language.text("status.out", seats=sorted(gone.seat for gone in view.exits)))
    if view.nominees:
        parts.append(language.text("status.nominees", seats=view.nominees))
    for kind in dict.fromkeys(mark.kind for marks in view.marks.values() for mark in marks):
        counts = [f"{seat}×{it.count}" for seat, marks in view.marks.items() for it in marks if it.kind == kind]
        parts.append(f"{language.text(f'marks.{kind}.name').lower()}: {language.about.comma.join(counts)}")
    return f"[{' · '.join(parts)}]"


def render(console: Console, answer: Answer, width: int = 100) -> str:
    language, view = console.language, console.table.view()
    heard = [str(cue) if isinstance(cue, Line) else _TONES.get(cue, "") for cue in answer.cues]
    lines = (
        []
        if answer.error
        else textwrap.wrap(" ".join(filter(None, heard)), width, initial_indent="  » ", subsequent_indent="    ")
    )
    private = [note for secret in answer.secrets for note in notes.for_host(language, view.rules, secret)]
    host = console.table.host_view()
    if host.idle:
        private.append(language.text(f"notes.idle.{host.idle}"))
    if host.missing_roles:
        private.append(language.text("notes.missing_roles", roles=host.missing_roles))
    lines += [f"  {language.text('status.host_only')} {note}" for note in private]
    lines += [f"  ! {answer.error}"] if answer.error else []
    return "\n".join([*lines, status(language, view)])
