"""`narrator doctor`. Each check runs in a process of its own, since what it tries may crash, hang or not import."""

from collections.abc import Iterator

from narrator.child import Child, Lost
from narrator.doctor.findings import Finding, IfItStops, failure

CHECKS = {
    "libraries": "software",
    "fonts": "software",
    "settings": "storage",
    "language": "software",
    "voice": "software",
    "hearing": "software",
    "speaker": "devices",
    "microphone": "devices",
    "screen": "devices",
    "disk": "storage",
    "journals": "storage",
}
"""Each is a function of that name, in that module."""
PATIENCE_SECONDS = 120.0
"""Between two findings. A Pi loads a large model from a slow card in less."""


def examine(check: str, lang: str = "") -> Iterator[Finding]:
    """`lang` is a code or an absolute path; empty for the language in the settings."""
    last_words = failure("it could not be checked", "Mend the other failures, and run the doctor again.")
    child = None
    try:
        child = Child("narrator.doctor.worker", check, lang)
        while message := child.receive(PATIENCE_SECONDS):
            if isinstance(message, IfItStops):
                last_words = message.finding
            elif isinstance(message, Finding):
                yield message
    except Lost as lost:
        yield failure(f"{last_words.text}: {lost}", last_words.cure)
    finally:
        if child:
            child.end()
