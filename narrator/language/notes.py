"""Secrets, marks and questions as text for the host's eyes: plain strings, which the speaker does not accept."""

from collections.abc import Mapping
from typing import Any, Protocol

from narrator.game import public
from narrator.game import secret as secrets
from narrator.game.events import Secret
from narrator.game.marks import Mark
from narrator.game.ruleset import Ruleset
from narrator.language.words import Language

_MOST_SIGNS = 4


class _Question(Protocol):
    words: public.Asked


def question(language: Language, asked: _Question) -> str:
    return language.text(f"screen.questions.{asked.words.key}", **asked.words.facts)


def mark(language: Language, shown: Mark) -> str:
    name = language.text(f"marks.{shown.kind}.name")
    return f"{name}: {shown.count}" if shown.limit or shown.count > 1 else name


def sign(language: Language, shown: Mark) -> str:
    """Short enough for a seat's tile."""
    one = language.text(f"marks.{shown.kind}.sign")
    return one * shown.count if shown.count <= _MOST_SIGNS else f"{one}×{shown.count}"


def gesture(language: Language, rules: Ruleset, role: str, answer: bool) -> str:
    return language.text(f"notes.gestures.{rules.roles[role].gesture}.{'yes' if answer else 'no'}")


def _answer(language: Language, rules: Ruleset, facts: Mapping[str, Any]) -> str:
    if "visitors" in facts:
        return language.text("notes.visitors" if facts["visitors"] else "notes.no_visitors", **facts)
    seeks, verdict = rules.roles[facts["role"]].seeks, "yes" if facts["answer"] else "no"
    key = f"notes.{'side' if seeks in rules.sides else 'role'}_{verdict}"
    sign = gesture(language, rules, facts["role"], facts["answer"])
    return language.text(key, seat=facts["seat"], side=seeks, role=seeks, gesture=sign)


def for_host(language: Language, rules: Ruleset, secret: Secret) -> list[str]:
    facts = secret.facts
    match secret:
        case secrets.Seated() | secrets.NightEnded() | secrets.ChoiceIgnored():
            return []
        case secrets.Dealt(roles):
            return [language.text("notes.role", seat=int(seat), role=role) for seat, role in roles.items()]
        case secrets.Checked() | secrets.Watched():
            return [_answer(language, rules, facts)]
        case secrets.Chosen(seat=None):
            return [language.text("notes.no_choice", **facts)]
        case secrets.TechnicalAtDawn(mark=kind):
            return [language.text(f"notes.{kind}_at_dawn", **facts)]
        case secrets.Swapped(changed=changed):
            changes = [
                language.text("notes.changed", night=it["night"], role=it["role"], answer=_answer(language, rules, it))
                for it in changed
            ]
            return [language.text("notes.swapped", **facts), *(changes or [language.text("notes.nothing_changed")])]
    return [language.text(f"notes.{secret.kind}", **facts)]
