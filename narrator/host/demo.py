"""A whole seeded game through the real engine, voice and music, with its waits cut short."""

import queue
import random
import time
from collections.abc import Sequence
from typing import Protocol

from narrator.game.commands import Command, Verb
from narrator.game.ruleset import Ruleset
from narrator.game.state import Phase
from narrator.host import faults, rehearsal
from narrator.language import Language, script
from narrator.language.cues import Cue
from narrator.sound.reports import Finished, Notice, Report, SpeakerStatus
from narrator.sound.settings import SoundSettings
from narrator.sound.speaker import Speaker
from narrator.sound.voice import Voice
from narrator.table.journal import Journal, new_header
from narrator.table.outcome import Outcome
from narrator.table.table import Table
from narrator.table.timer import VirtualClock

SPEECH_SECONDS = 0.6
STEP_SECONDS = 2.0


class Stage(Protocol):
    """Each call returns when its sound is over."""

    def play(self, cues: Sequence[Cue]) -> object: ...

    def wait(self, seconds: float) -> None: ...

    def close(self) -> None: ...


class Aloud:
    """The real speaker. While there is none, the transcript goes on without sound."""

    def __init__(self, voice: Voice, settings: SoundSettings) -> None:
        self._reports: queue.SimpleQueue[Report] = queue.SimpleQueue()
        self._speaker = Speaker(voice, settings, self._reports.put)
        self._audible = True

    def play(self, cues: Sequence[Cue]) -> None:
        ticket = self._speaker.play(cues)
        while True:
            match self._reports.get():
                case Finished(done, at, _) if done == ticket:
                    return self.wait(max(0.0, at - time.monotonic()))
                case SpeakerStatus(ok, reason):
                    self._audible = ok
                    if not ok:
                        faults.report(f"{reason}. `--out game.ogg` writes the demo to a sound file instead.")
                case Notice(text):
                    faults.report(text)

    def wait(self, seconds: float) -> None:
        if self._audible:
            time.sleep(seconds)

    def close(self) -> None:
        self._speaker.close()


class Demo:
    def __init__(self, rules: Ruleset, players: int, language: Language, stage: Stage, seed: int) -> None:
        self._dice, self._clock, self._stage = random.Random(seed), VirtualClock(), stage
        self._language = language.within(rules.vocabulary)
        self.table = Table(Journal(new_header(rules, players)), self._clock, dice=self._dice)

    def run(self) -> None:
        table = self.table
        while table.state.phase is not Phase.OVER:
            step = table.step
            for command in rehearsal.moves(table.state, self._dice):
                self._give(command)
            if table.step == step:
                self._run_out()
        self._stage.wait(1)

    def _give(self, command: Command) -> None:
        phase = self.table.state.phase
        if phase is not Phase.NIGHT and (phrase := self._language.phrasebook.example(command)):
            self._stage.wait(SPEECH_SECONDS if command.verb is not Verb.START else 0)
            print(f"    > {phrase}", flush=True)
        outcome = self.table.submit(command)
        assert not outcome.refusal, f"the made-up table gave {command} in {phase}"
        self._tell(outcome)

    def _run_out(self) -> None:
        step, allowance = self.table.step, STEP_SECONDS / (self.table.view().seconds or 1)
        while self.table.step == step and (due := self.table.next_due()) is not None:
            self._stage.wait((due - self._clock.now) * min(1.0, allowance))
            self._clock.now = due
            self._tell(self.table.tick())

    def _tell(self, outcome: Outcome) -> None:
        if cues := script.cues(self._language, outcome.public):
            for line in script.spoken(cues):
                print(line, flush=True)
            self._stage.play(cues)
