"""Fits the hearing to a host and a room, from recordings that the caller makes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from msgspec.structs import replace

from narrator.game.commands import Command, parse
from narrator.hearing.audio import FRAME, SILENCE_DBFS, Samples, dbfs, frames, powers
from narrator.hearing.learned import weights
from narrator.hearing.learned.takes import cut
from narrator.hearing.listener import Listener
from narrator.hearing.recogniser import Unusable
from narrator.hearing.recording import daytime_commands, hear
from narrator.hearing.registry import AUTO, LEARNED, choose, installed
from narrator.hearing.reports import Heard
from narrator.hearing.settings import LOUDEST_HOST_DBFS, QUIETEST_HOST_DBFS, HearingSettings
from narrator.hearing.voices import checked
from narrator.language import Language

_ASKED = (
    *("next", "nominate 5", "foul 3", "votes 4", "pause", "nominate 9"),
    *("resume", "killed 2", "more time", "remove 8", "withdraw", "undo"),
)
_ENOUGH_FOR_A_VOICE = 5
_SPEAKER_MARGIN_DB = 6
_FAINT_DBFS = -45
_ABOVE_ROOM_DB = 5
_SPEECH_RANGE_DB = 20
_CLIPPED_SHARE = 0.001
_ENOUGH_HEARD = 0.8


@dataclass(frozen=True)
class Prompt:
    phrase: str
    command: Command


@dataclass(frozen=True)
class Advice:
    """One sentence of the verdict. The keys, and the numbers that each comes with:

    - `good` (heard, asked): nothing to mend.
    - `no_voice`: the host could not be told from the room, and the settings are unchanged.
    - `clipping`: turn the microphone down.
    - `faint`: turn the microphone up.
    - `take_lesson`: the host's voice could not be learned from these phrases.
    - `speaker_loud` (decibels below the host, 0 if not below): turn the speaker down, or move it away.
    - `few_heard` (heard, asked): too few of the commands were understood.
    - `misheard` (wrong): some were taken for other commands.
    - `no_model`: the levels are measured, but nothing can recognise this language.
    """

    key: str
    numbers: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class PromptsHeard:
    understood: Sequence[int]
    """Their places among the prompts."""
    wrong: int

    @property
    def heard(self) -> int:
        return len(self.understood)


@dataclass(frozen=True)
class SoundCheckResult:
    settings: HearingSettings
    scores: Mapping[str, PromptsHeard]
    """For each recogniser that is installed."""
    verdict: Sequence[Advice]


def prompts(language: Language) -> list[Prompt]:
    """The phrases to ask the host for, without the wake word."""
    commands = filter(None, map(parse, _ASKED))
    return [Prompt(phrase, command) for command in commands if (phrase := language.phrasebook.example(command))]


def analyse(
    language: Language, settings: HearingSettings, speaker: Samples, takes: Sequence[Samples]
) -> SoundCheckResult:
    """Takes a few seconds, and stores the host's voice unless a lesson has it. Each recording is mono at 16 kHz.

    `speaker` is the narrator's voice and music in the microphone; and `takes` holds the host's answer to each of the
    `prompts`, with a little of the room before and after it.
    """
    levels = [level for take in takes if (level := _speech_level(take, _floor(take) + _ABOVE_ROOM_DB))]
    host = float(np.median(levels)) if len(levels) > len(takes) / 2 else SILENCE_DBFS
    if host < QUIETEST_HOST_DBFS:
        return SoundCheckResult(settings, {}, [Advice("no_voice")])

    before, settings = settings, replace(settings, host_level=round(min(host, LOUDEST_HOST_DBFS), 1))
    scores = dict(_scores(language, replace(settings, wake_word=False, push_to_talk=False, player_hints=False), takes))
    best = max(scores, key=lambda name: (-scores[name].wrong, scores[name].heard), default=None)
    if best and not scores[best].heard:
        return SoundCheckResult(before, scores, [Advice("no_voice")])  # It may all have been the table's talk.
    # With nothing to compare, a model installed later must still be picked up.
    if not _has_lesson(language, settings):
        settings = replace(settings, recogniser=best if len(scores) > 1 else AUTO)

    verdict = list(level_advice(host, speaker, takes))
    if best is None:
        verdict.append(Advice("no_model"))
    else:
        score, tally = scores[best], {"heard": scores[best].heard, "asked": len(takes)}
        if score.wrong:
            verdict.append(Advice("misheard", {"wrong": score.wrong}))
        if score.heard < _ENOUGH_HEARD * len(takes):
            verdict.append(Advice("few_heard", tally))
        if not (_has_lesson(language, settings) or _keep_voice(language, takes, score)):
            verdict.append(Advice("take_lesson"))
        verdict = verdict or [Advice("good", tally)]
    return SoundCheckResult(settings, scores, verdict)


def level_advice(host_dbfs: float, speaker: Samples, takes: Sequence[Samples]) -> Iterator[Advice]:
    """The recordings are as for `analyse`."""
    over_speaker = host_dbfs - (_speech_level(speaker, SILENCE_DBFS) or SILENCE_DBFS)
    if takes and np.mean(np.abs(np.concatenate(takes)) > 0.99) > _CLIPPED_SHARE:
        yield Advice("clipping")
    if host_dbfs < _FAINT_DBFS:
        yield Advice("faint")
    if round(over_speaker) < _SPEAKER_MARGIN_DB:
        yield Advice("speaker_loud", {"decibels": max(round(over_speaker), 0)})


def _has_lesson(language: Language, settings: HearingSettings) -> bool:
    return LEARNED in installed(language, settings)


def _keep_voice(language: Language, takes: Sequence[Samples], score: PromptsHeard) -> bool:
    """Only from the phrases that were understood: any other may have been a player's talk."""
    said = [cut(prompt.phrase, take) for prompt, take in zip(prompts(language), takes, strict=False)]
    understood = [take for at, take in enumerate(said) if take and at in score.understood]
    if enough := len(understood) >= _ENOUGH_FOR_A_VOICE and weights.installed():
        checked.keep(understood)
    return enough


def _scores(
    language: Language, settings: HearingSettings, takes: Sequence[Samples]
) -> Iterator[tuple[str, PromptsHeard]]:
    # A lesson has compared the recognisers on more takes than these, so its choice stands.
    chosen = LEARNED if settings.recogniser == AUTO else settings.recogniser
    for name in [chosen] if _has_lesson(language, settings) else installed(language, settings):
        try:
            recogniser, _ = choose(language, replace(settings, recogniser=name))
        except Unusable:
            continue
        if not recogniser.name.startswith(name):
            continue  # It is the stand-in for a damaged model, and has its own turn.
        listener = Listener(language, settings, recogniser)
        listener.listen_for(daytime_commands(language))
        understood, wrong = [], 0
        for at, (prompt, take) in enumerate(zip(prompts(language), takes, strict=False)):
            heard = {report.command for _, report in hear(listener, [take]) if isinstance(report, Heard)}
            understood += [at] * (prompt.command in heard)
            wrong += len(heard - {prompt.command})
        yield name, PromptsHeard(understood, wrong)


def _powers(sound: Samples) -> Samples:
    return powers(sound) if len(sound) >= FRAME else np.zeros(1, np.float32)


def _floor(sound: Samples) -> float:
    return dbfs(float(np.percentile(_powers(sound), 30)))


def _speech_level(sound: Samples, floor: float) -> float | None:
    """RMS over the loudest stretch of speech, with its short pauses. None if nothing rises above the floor."""
    each = _powers(sound)
    peak = dbfs(float(np.sort(each)[-frames(0.1) :].mean()))
    loud = np.flatnonzero(each > 10 ** (max(peak - _SPEECH_RANGE_DB, floor) / 10))
    if peak <= floor or not len(loud):
        return None
    stretches = np.split(loud, np.flatnonzero(np.diff(loud) > frames(0.2)) + 1)
    best = max(stretches, key=lambda stretch: float(each[stretch].sum()))
    return dbfs(float(each[best[0] : best[-1] + 1].mean()))
