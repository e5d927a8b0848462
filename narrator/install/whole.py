"""Installing a whole language. Each function carries on past a part that fails, and returns what went wrong."""

from collections.abc import Callable
from pathlib import Path

from narrator.errors import Problem
from narrator.install.parts import parts
from narrator.language import Language


def _report(language: Language, say: Callable[[str], None]) -> None:
    for part in parts(language):
        say(part.describe() if part.installed else f"{part.describe()}. Without it {part.without}.")


def fetch_all(language: Language, say: Callable[[str], None]) -> list[str]:
    failures = []
    for part in parts(language):
        try:
            if not part.works():
                say(f"Fetching the {part.kind} {part.name}")
                part.fetch()
        except Problem as problem:
            failures.append(f"the {part.kind} {part.name} was not fetched: {problem}")
    _report(language, say)
    if failures:
        failures.append(f"With no network, use `narrator install {language.code} --from FILE_OR_FOLDER`.")
    return failures


def copy_all(language: Language, source: Path, say: Callable[[str], None]) -> list[str]:
    if not source.exists():
        raise Problem(f"there is no file or folder {source}")
    failures, found = [], False
    for part in parts(language):
        try:
            found |= part.copy_from(source)
        except Problem as problem:
            failures.append(str(problem))
    if not found and not failures:
        sought = " or ".join(f"the {part.kind} {part.name}" for part in parts(language))
        raise Problem(f"{source} does not hold {sought}: a voice is a .onnx file, and a model a .zip file or a folder")
    _report(language, say)
    return failures
