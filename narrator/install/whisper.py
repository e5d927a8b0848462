"""The part of Whisper tiny that the learned recogniser runs, in the one revision that lessons are fitted to."""

import hashlib
from pathlib import Path

from narrator.errors import Problem
from narrator.hearing.learned import weights
from narrator.install.part import Part, fetch_file, on_hub, put_folder

_REPOSITORY, _REVISION = "openai/whisper-tiny", "169d4a4341b33bc18d8881c4b69c2e104e1cc0af"
_PUBLISHED = "model.safetensors"
_PUBLISHED_BYTES = 151_061_672
SPAN = range(118_228_136, 136_869_032)
"""The bytes of the published file that hold the encoder, up to the end of its second block."""
_SHA256 = "2a0ea1f778b0c67be5e22e15853d06f1eef4341eedd4cff750d993bc901483ac"


def _intact(file: Path) -> bytes | None:
    """The weights, from our own file or from the whole published one."""
    with file.open("rb") as opened:
        opened.seek(SPAN.start if file.stat().st_size == _PUBLISHED_BYTES else 0)
        content = opened.read(len(SPAN))
    return content if hashlib.sha256(content).hexdigest() == _SHA256 else None


class WhisperEncoder(Part):
    kind = "model"
    without = "the narrator cannot learn a host's voice"

    @property
    def path(self) -> Path:
        return weights.folder()

    @property
    def installed(self) -> bool:
        return weights.installed()

    def works(self) -> bool:
        file = self.path / weights.FILE
        return file.is_file() and _intact(file) is not None

    def _tongue(self, name: str) -> str | None:
        """It serves every language."""
        return None

    def _fits(self, path: Path) -> bool:
        if path.name == _PUBLISHED:
            return path.is_file() and path.stat().st_size == _PUBLISHED_BYTES
        return (path / weights.FILE).is_file()

    def _fetch(self, bench: Path) -> None:
        # Outside the bench, a part of the download outlives this try.
        arrival = self.path.with_name(f".{self.name}.download")
        fetch_file(on_hub(_REPOSITORY, _PUBLISHED, _REVISION), arrival, SPAN)
        try:
            self._take(arrival, bench)
        finally:
            arrival.unlink()

    def _take(self, source: Path, bench: Path) -> None:
        content = _intact(source / weights.FILE if source.is_dir() else source)
        if content is None:
            raise Problem("Whisper's weights are damaged or of another revision: get them again")
        (folder := bench / self.name).mkdir()
        (folder / weights.FILE).write_bytes(content)
        put_folder(folder, bench, self.path)


ENCODER = WhisperEncoder(weights.ENCODER, "Apache 2.0")
