"""Filling the phrase cache before the first game."""

from tqdm import tqdm

from narrator import rulesets
from narrator.errors import Problem
from narrator.language import Language
from narrator.language.prerender import game_lines, host_lines
from narrator.sound.reports import Notice
from narrator.sound.voice import Voice


def warm(language: Language, voice: Voice) -> int:
    """Render every line of the built-in rulesets, and return how many there are."""
    games = [rulesets.load(name) for name in rulesets.BUILT_IN]
    lines = dict.fromkeys(
        line for made in (game_lines, host_lines) for rules in games for line in made(language, rules)
    )
    notices: list[Notice] = []
    voice.deliver = notices.append
    for line in tqdm(lines, desc=voice.name, unit="line", delay=0.3):
        voice.request(line.text).result()
        if not voice.caching:
            raise Problem(notices[-1].text)
    return len(lines)
