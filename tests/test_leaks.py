"""The type checker refuses each way of handing a secret to the speaker."""

import re
from pathlib import Path

from mypy import api

SOURCE = Path(__file__).parents[1] / "narrator"
PROGRAM = """
from narrator.host.speech_queue import SpeechQueue
from narrator.language import Language, notes, script
from narrator.language.cues import Line
from narrator.sound.speaker import Speaker
from narrator.table.outcome import Outcome
from narrator.table.view import View

def tell(speech: SpeechQueue, speaker: Speaker, language: Language, outcome: Outcome, view: View) -> None:
    speech.say(script.cues(language, outcome.public))
    speech.say(language.aloud("host", "new_game"))
    speech.say(language.say("notes.role", seat=3, role="don"))  # leak
    speaker.play(language.say("notes.role", seat=3, role="don"))  # leak
    speech.say(language.aloud("notes", "role", seat=3, role="don"))  # leak
    speech.say([language.text("notes.role", seat=3, role="don")])  # leak
    speech.say([Line(language.text("notes.role", seat=3, role="don"))])  # leak
    speech.say(language.verbatim(language.text("notes.role", seat=3, role="don")))  # leak
    speech.say(notes.for_host(language, view.rules, outcome.secrets[0]))  # leak
    speech.say(script.cues(language, outcome.secrets))  # leak
"""


def test_mypy_refuses_every_leak_and_nothing_else(monkeypatch):
    monkeypatch.chdir(SOURCE.parent)
    report, _, _ = api.run(["--config-file=", "--strict", "--follow-imports=silent", "-c", PROGRAM])
    refused = {int(line) for line in re.findall(r"^<string>:(\d+): error", report, re.MULTILINE)}
    assert refused == {number for number, line in enumerate(PROGRAM.split("\n"), 1) if line.endswith("# leak")}


def test_only_the_language_package_marks_a_line_as_fit_to_speak():
    makes_one = re.compile(r"\bSpoken\(|\(Spoken,")
    assert {path.parent.name for path in SOURCE.rglob("*.py") if makes_one.search(path.read_text())} == {"language"}
