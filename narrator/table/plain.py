"""The console's answers as text for a person."""

import math

from narrator.game.commands import Verb
from narrator.language import Language, notes
from narrator.table.console import Answer, Console
from narrator.table.view import View

_FORMS = {
    Verb.ROLE: "role SEAT ROLE",
    Verb.DEAL: "deal",
    Verb.SET: "set ROLE...",
    Verb.START: "start",
    Verb.NEXT: "next",
    Verb.NOMINATE: "nominate SEAT",
    Verb.WITHDRAW: "withdraw",
    Verb.VOTES: "votes COUNT",
    Verb.VOTES_FOR: "votes COUNT for SEAT",
    Verb.VOTES_AGAINST: "votes COUNT against COUNT",
    Verb.OUT: "out SEAT",
    Verb.TIE: "tie [SEAT...]",
    Verb.TARGET: "target SEAT",
    Verb.KILLED: "killed SEAT",
    Verb.MISS: "miss",
    Verb.BEST_MOVE: "best move SEAT SEAT SEAT",
    Verb.BOMB: "bomb SEAT SEAT",
    Verb.MAYOR: "mayor SEAT",
    Verb.MORE_TIME: "wait [SECONDS] | more time",
    Verb.FOUL: "foul SEAT",
    Verb.REMOVE: "remove SEAT",
    Verb.LEAVE: "leave SEAT",
    Verb.SWAP: "swap SEAT SEAT",
    Verb.RULING: "red wins | black wins | draw",
    Verb.SHEET: "sheet",
    Verb.PAUSE: "pause",
    Verb.RESUME: "resume",
    Verb.REPEAT: "repeat",
    Verb.UNDO: "undo",
}


def help_text(view: View) -> str:
    return "  " + " | ".join(form for verb, form in _FORMS.items() if verb in view.verbs)


def status(language: Language, view: View) -> str:
    parts = [language.text(f"status.phases.{view.phase}", day=view.day)]
    if view.call:
        parts.append(language.name("roles", view.call.role))
    if view.seat:
        parts.append(language.text("status.seat", seat=view.seat))
    if view.seconds is not None:
        parts.append("{}:{:02}".format(*divmod(math.ceil(view.seconds), 60)))
    if view.paused:
        parts.append(language.text("status.paused"))
    if view.exits:
        parts.append(language.text("status.out", seats=sorted(gone.seat for gone in view.exits)))
    if view.nominees:
        parts.append(language.text("status.nominees", seats=view.nominees))
    if view.fouls:
        parts.append(language.text("status.fouls", fouls=[f"{seat}×{n}" for seat, n in sorted(view.fouls.items())]))
    return f"[{' · '.join(parts)}]"


def render(console: Console, answer: Answer) -> str:
    language, view = console.language, console.table.view()
    lines = [f"  » {' '.join(answer.said)}"] if answer.said and not answer.error else []
    private = [note for secret in answer.secrets for note in notes.for_host(language, view.rules, secret)]
    if idle := console.table.host_view().idle:
        private.append(language.text(f"notes.idle.{idle}"))
    lines += [f"  {language.text('status.host_only')} {note}" for note in private]
    lines += [f"  ! {answer.error}"] if answer.error else []
    return "\n".join([*lines, status(language, view)])
