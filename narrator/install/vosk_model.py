"""A Vosk model, from an archive or a folder."""

import re
import shutil
from pathlib import Path

from narrator import folders
from narrator.errors import Problem
from narrator.install.archive import unpack
from narrator.install.part import Part, fetch_file, mirror, on_hub, put_folder, search

_MAKERS = "https://alphacephei.com/vosk/models"
_MODEL_NAME = re.compile(r"vosk-model-(?:small-)?(?P<tongue>[a-z]{2})(?![a-z])")


def _is_model(folder: Path) -> bool:
    layouts = (("am/final.mdl", "conf/mfcc.conf"), ("final.mdl", "mfcc.conf"))  # Vosk reads both.
    return any(all((folder / name).is_file() for name in layout) for layout in layouts)


class VoskModel(Part):
    kind = "model"
    without = "English is heard by pocketsphinx, and other languages need a lesson: `narrator learn`"
    _naming = _MODEL_NAME

    @property
    def path(self) -> Path:
        return folders.models() / self.name

    @property
    def installed(self) -> bool:
        return _is_model(self.path)

    def sources(self) -> list[str]:
        copy = on_hub("rhasspy/vosk-models", f"{self._tongue(self.name) or 'other'}/{self.name}.zip")
        return [copy] if mirror() else [f"{_MAKERS}/{self.name}.zip", copy]

    def _fits(self, path: Path) -> bool:
        return (path.suffix.lower() == ".zip" and path.is_file()) or _is_model(path)

    def _fetch(self, bench: Path) -> None:
        failures = []
        for number, url in enumerate(self.sources()):
            arrival = self.path.with_name(f"{self.name}{'-copy' * number}.zip")
            try:
                fetch_file(url, arrival)
                self._take(arrival, bench)
            except Problem as problem:
                failures.append(str(problem))
            else:
                for leftover in self.path.parent.glob(f"{self.name}*.zip.*"):
                    leftover.unlink()
                return
            finally:
                arrival.unlink(missing_ok=True)
        raise Problem("; ".join([*dict.fromkeys(failures), f"its makers publish it at {_MAKERS}/{self.name}.zip"]))

    def _take(self, source: Path, bench: Path) -> None:
        opened = bench / source.absolute().name.removesuffix(".zip")
        shutil.rmtree(opened, ignore_errors=True)
        if source.is_dir():
            shutil.copytree(source, opened, copy_function=shutil.copyfile)
            for folder in (opened, *opened.rglob("*/")):
                folder.chmod(0o755)  # A read-only source must not make a model that cannot be replaced.
        else:
            opened.mkdir()
            unpack(source, opened)
        model = next(search(opened, _is_model), None)
        if not model:
            raise Problem(f"{source.name} holds no Vosk model: a model has the files am/final.mdl and conf/mfcc.conf")
        self._check_language(model.name)
        put_folder(model, bench, self.path)
        self._note_origin(model.name)
