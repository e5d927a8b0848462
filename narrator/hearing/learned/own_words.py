"""A host's own words for a command, as one more template in the language's phrases. This module loads no numpy."""

import re
from collections.abc import Mapping

from narrator.errors import Worded
from narrator.files import merged
from narrator.game.commands import MAX_SEATS, Command
from narrator.language import Language, fold
from narrator.language.folding import unvowelled

_MOST_WORDS = 8
_TEMPLATE_SIGNS = re.compile(r"[()\[\]{}<>|.,!?]")


def reworded(language: Language, own_words: Mapping[str, str]) -> Language:
    """Raises `Problem` if a template no longer fits the language."""
    if not own_words:
        return language
    usual = language.tables.get("phrases", {})
    listed = {key: [it] if isinstance(it := usual.get(key, []), str) else it for key in own_words}
    phrases = {key: list(dict.fromkeys([template, *listed[key]])) for key, template in own_words.items()}
    changed = Language(language.about, merged(language.tables, {"phrases": phrases}), language.missing)
    return changed if changed.phrasebook.spoken else language


def own_template(language: Language, command: Command, text: str) -> dict[str, str]:
    """From `foul 3` and "yellow card three", `{"foul": "yellow card {seat:1}"}`."""
    words = unvowelled(_TEMPLATE_SIGNS.sub(" ", text)).split()
    if not fold(text) or not 0 < len(words) <= _MOST_WORDS:
        raise Worded("learning.own_words_taken")
    for place, number in enumerate(command.numbers, 1):
        at, slot = _number_in(words, number, language)
        words[at] = f"{{{slot}:{place}}}"
    own = {"_".join([command.verb, *command.words]): " ".join(words)}
    before, after = (
        {(fold(phrase), meant) for phrase, meant in it.phrasebook.generate(MAX_SEATS)}
        for it in (language, reworded(language, own))
    )
    if not dict(before).keys().isdisjoint(dict(after - before)):
        raise Worded("learning.own_words_taken")
    return own


def _number_in(words: list[str], number: int, language: Language) -> tuple[int, str]:
    """Which word is the number, and the slot that has it. The first slot with many numbers is the usual one."""
    slots = language.tables.get("slots", {})
    for slot in sorted(slots, key=lambda name: -min(len(slots[name]), 10)):
        spellings = {fold(word) for word in slots[slot].get(str(number), ())}
        for at, word in enumerate(words):
            if spellings and "{" not in word and fold(word) in {*spellings, str(number)}:
                return at, slot
    raise Worded("learning.own_words_need_number")
