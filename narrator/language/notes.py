"""Secrets as text for the host's eyes. They are plain strings, which the speaker does not accept."""

from collections.abc import Mapping
from typing import Any

from narrator.game import secret as secrets
from narrator.game.events import Secret
from narrator.game.ruleset import Ruleset
from narrator.language.words import Language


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
        case secrets.Swapped(changed=changed):
            changes = [
                language.text("notes.changed", night=it["night"], role=it["role"], answer=_answer(language, rules, it))
                for it in changed
            ]
            return [language.text("notes.swapped", **facts), *(changes or [language.text("notes.nothing_changed")])]
    return [language.text(f"notes.{secret.kind}", **facts)]
