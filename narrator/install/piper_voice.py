"""A Piper voice: a model and its settings."""

import re
import shutil
from pathlib import Path

from narrator.errors import Problem
from narrator.install.part import Part, fetch_file, on_hub, settle
from narrator.sound.engines import Piper, voice_file

_VOICE_NAME = re.compile(r"(?P<locale>(?P<tongue>[a-z]{2,3})_[A-Z]{2})-(?P<speaker>\w+)-(?P<quality>\w+)")


def _speaks(file: Path) -> bool:
    try:
        Piper(file).check()
    except Problem:
        return False
    return True


class PiperVoice(Part):
    kind = "voice"
    without = "the narrator speaks through espeak-ng"
    _naming = _VOICE_NAME

    @property
    def path(self) -> Path:
        return voice_file(self.name)

    @property
    def installed(self) -> bool:
        return self.path.is_file() and Path(f"{self.path}.json").is_file()

    def works(self) -> bool:
        return self.installed and _speaks(self.path)

    def _fits(self, path: Path) -> bool:
        return path.suffix.lower() == ".onnx" and path.is_file()

    def _fetch(self, bench: Path) -> None:
        match = _VOICE_NAME.fullmatch(self.name)
        if not match:
            raise Problem(f"{self.name} is not named as Piper's voices are, such as en_US-ljspeech-medium")
        url = on_hub(
            "rhasspy/piper-voices", "/".join((*match.group("tongue", "locale", "speaker", "quality"), self.path.name))
        )
        fetch_file(f"{url}.json", bench / f"{self.path.name}.json")
        # Outside the bench, a part of the download outlives this try.
        arrival = self.path.with_suffix(".download")
        fetch_file(url, arrival)
        arrival.replace(bench / self.path.name)
        self._place(bench, self.name)

    def _take(self, source: Path, bench: Path) -> None:
        # Browsers save the settings under names such as "en_en_US_ljspeech_medium_NAME.onnx.json".
        endings = (f"{source.name}.json".casefold(), f"{source.stem}.json".casefold())
        beside = [path for path in source.parent.iterdir() if path.name.casefold().endswith(endings)]
        if not beside:
            raise Problem(f"{source}.json is missing: copy it too, from where the voice came")
        shutil.copyfile(min(beside, key=lambda path: len(path.name)), bench / f"{self.path.name}.json")
        shutil.copyfile(source, bench / self.path.name)
        self._place(bench, source.stem)

    def _place(self, bench: Path, origin: str) -> None:
        if not _speaks(bench / self.path.name):
            raise Problem(f"{origin} is damaged, or is not a Piper voice: get it again")
        settle(bench)
        for name in (f"{self.path.name}.json", self.path.name):
            (bench / name).replace(self.path.with_name(name))
        self._note_origin(origin)
