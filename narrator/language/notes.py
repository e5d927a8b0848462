"""Secrets as text for the host's eyes. They are plain strings, which the speaker does not accept."""

from collections.abc import Mapping
from typing import Any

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
    match secret.kind:
        case "seated" | "night_ended" | "ignored":
            return []
        case "deal":
            return [language.text("notes.role", seat=int(seat), role=role) for seat, role in facts["roles"].items()]
        case "check" | "visitors":
            return [_answer(language, rules, facts)]
        case "choice":
            return [language.text("notes.choice" if facts["seat"] else "notes.no_choice", **facts)]
        case "swapped":
            changes = [
                language.text("notes.changed", night=it["night"], role=it["role"], answer=_answer(language, rules, it))
                for it in facts["changed"]
            ]
            return [language.text("notes.swapped", **facts), *(changes or [language.text("notes.nothing_changed")])]
    return [language.text(f"notes.{secret.kind}", **facts)]
