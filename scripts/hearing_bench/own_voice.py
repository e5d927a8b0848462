"""Scenes in which the narrator's speaker is as loud in the microphone as the host."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import soxr
from scipy import signal

from hearing_bench.scenes import HOST_DBFS, HOSTS, Scene, Stage
from hearing_bench.voices import RATE, Sound, Studio, at_level
from narrator.language import Language
from narrator.language.cues import Tone
from narrator.language.keys import PLACEHOLDER
from narrator.sound.clip import LEVEL
from narrator.sound.tones import chime

NARRATOR = "piper:en_US-ljspeech-medium"
DRIFT = 30e-6
"""Between the clocks of the speaker and the microphone."""
_LATENCY_S = 0.02
"""Beyond what the devices report."""


def script(language: Language, stage: Stage) -> list[str]:
    """Every line of the game's script, with seats and counts drawn at random."""

    def keys(table: dict, path: str) -> Iterator[tuple[str, str]]:
        for name, value in table.items():
            if isinstance(value, dict):
                yield from keys(value, f"{path}.{name}")
            else:
                yield f"{path}.{name}", str(value)

    lines = []
    for key, template in keys(language.tables["script"], "script"):
        facts = {found[1]: stage.random.randint(1, 10) for found in PLACEHOLDER.finditer(template)}
        lines += [line.text for line in language.say(key, **facts | {"role": "sheriff", "side": "town"})]
    return list(dict.fromkeys(line for line in lines if re.search(r"\w", line)))


def _through_the_room(stage: Stage, played: Sound) -> Sound:
    # A small speaker is not quite linear.
    driven = np.tanh(2 * played) / 2
    late = np.concatenate([np.zeros(int(_LATENCY_S * RATE)), soxr.resample(driven, 1, 1 + DRIFT), np.zeros(RATE)])
    response = stage.response(direct_db=6)
    return signal.oaconvolve(late, response / np.linalg.norm(response))[: len(played)].astype(np.float32)


def _narrate(stage: Stage, scene: Scene, lines: list[tuple[float, str]], music: Sound | None = None) -> Scene:
    played = np.zeros_like(scene.sound) if music is None else at_level(np.resize(music, len(scene.sound)), -34)
    opening, said = chime(Tone.OPENING, RATE), []
    played[RATE // 2 :][: len(opening)] += opening * 10 ** (HOST_DBFS / 20) / LEVEL
    for began, text in lines:
        clip = at_level(stage.studio.say(NARRATOR, text), HOST_DBFS)[: len(played) - int(began * RATE)]
        played[int(began * RATE) :][: len(clip)] += clip
        said.append((began, began + len(clip) / RATE, text))
    return replace(scene, sound=scene.sound + _through_the_room(stage, played), lines=said, played=played)


def alone(studio: Studio, language: Language, split: str) -> Scene:
    """The narrator says its whole script, and the host nothing."""
    stage = Stage(studio, split, NARRATOR, 0)
    lines, at = [], 1.0
    for text in script(language, stage):
        lines.append((at, text))
        at += len(studio.say(NARRATOR, text)) / RATE + stage.random.choice((0.2, 0.7, 1.2))
    return _narrate(stage, Scene("narrator alone", stage.table(int(at * RATE), 0, 0).astype(np.float32), []), lines)


def interrupted(studio: Studio, language: Language, split: str, music: Sound) -> Iterator[Scene]:
    """The host gives commands in the middle of lines, every other one "pause the game"; and over the music."""
    greeting = language.text("script.ready")
    for voice in HOSTS[split]:
        if voice == NARRATOR:
            continue
        stage = Stage(studio, split, voice, 1)
        commands = [one for other in stage.commands(7) for one in (other, ("pause the game", "pause"))]
        scene = stage.scene("over the narrator", commands, "quiet", gap_s=(3.5, 4.5))
        long_lines = [text for text in script(language, Stage(studio, split, NARRATOR, 0)) if 30 < len(text) < 45]
        lines = [
            (start - stage.random.uniform(0.5, 1.2), stage.random.choice(long_lines)) for start, *_ in scene.labels
        ]
        yield _narrate(stage, *_after_a_greeting(stage, scene, lines, greeting))
        scene = stage.scene("over the music", stage.commands(14), "quiet")
        yield _narrate(stage, *_after_a_greeting(stage, scene, [], greeting), music)


def _after_a_greeting(stage: Stage, scene: Scene, lines: list[tuple[float, str]], greeting: str) -> tuple[Scene, list]:
    """As at the table, the echo canceller has heard the narrator before the first command."""
    lead_s = len(stage.studio.say(NARRATOR, greeting)) / RATE + 1.5
    sound = np.concatenate([stage.table(int(lead_s * RATE), 0, 0).astype(np.float32), scene.sound])
    labels = [(start + lead_s, end + lead_s, command) for start, end, command in scene.labels]
    later = [(began + lead_s, text) for began, text in lines]
    return replace(scene, sound=sound, labels=labels), [(0.5, greeting), *later]
