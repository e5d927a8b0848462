import io
import stat
import zipfile

import portalocker
import pytest

from narrator import folders
from narrator.errors import Problem
from narrator.install import archive, part
from narrator.install.vosk_model import VoskModel
from tests.install.mirror import MODEL, MODEL_PATH, WEIGHTS, model_zip

ENGLISH = VoskModel(MODEL, "Apache 2.0")


def link():
    member = zipfile.ZipInfo(f"{MODEL}/link")
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return member


def whole():
    listed = [path.name for path in folders.models().iterdir() if path.suffix not in ("", ".origin")]
    return listed == [MODEL] and (ENGLISH.path / "am/final.mdl").read_bytes() == WEIGHTS


@pytest.mark.parametrize("first", [None, b"<html>", model_zip()], ids=["absent", "damaged", "whole"])
def test_the_second_source_is_used_only_if_the_first_fails(mirror, monkeypatch, first):
    monkeypatch.setattr(part, "_HUB", mirror.url)
    monkeypatch.delenv("NARRATOR_MIRROR")
    if first:
        mirror.files[f"/makers/{MODEL}.zip"] = first
    ENGLISH.fetch()
    assert whole()
    assert (MODEL_PATH in dict(mirror.asked)) == (first in (None, b"<html>"))


BAD = {
    "cut short": (model_zip()[:-500], "damaged"),
    "a changed byte": (model_zip().replace(WEIGHTS[500:510], bytes(10)), "damaged"),
    "a web page": (b"<html>", "not a zip"),
    "up": (model_zip(MODEL, "../../../escaped"), "out of its folder"),
    "up on Windows": (model_zip(MODEL, "a\\..\\..\\escaped"), "out of its folder"),
    "a drive": (model_zip(MODEL, "C:escaped"), "out of its folder"),
    "a link": (model_zip(MODEL, link()), "out of its folder"),
    "too many": (model_zip(MODEL, *map(str, range(2000))), "2000 files"),
    "no model": (model_zip().replace(b"final.mdl", b"other.txt"), "holds no Vosk model"),
    "another language": (model_zip("vosk-model-small-de-0.15"), 'for "de"'),
}


@pytest.mark.parametrize("fault", [*BAD, "absolute"])
def test_a_bad_archive_is_refused_and_the_installed_model_stays(tmp_path, fault):
    data, why = BAD.get(fault) or (model_zip(MODEL, str(tmp_path / "escaped")), "out of its folder")
    ENGLISH.fetch()
    (tmp_path / "model.zip").write_bytes(data)
    with pytest.raises(Problem, match=why):
        ENGLISH.copy_from(tmp_path / "model.zip")
    assert whole()
    assert not list(tmp_path.rglob("*escaped"))


def test_an_archive_that_swells_is_refused(monkeypatch):
    monkeypatch.setattr(archive, "MOST_BYTES", 1000)
    with pytest.raises(Problem, match="refused"):
        ENGLISH.fetch()
    assert not ENGLISH.installed


@pytest.mark.parametrize(
    ("name", "inside"),
    [(f"{MODEL} (1).zip", MODEL), (f"{MODEL}.ZIP", ""), ("Модель.zip", f"Downloads/{MODEL}")],
)
def test_an_archive_is_taken_as_people_save_it(tmp_path, name, inside):
    (tmp_path / name).write_bytes(model_zip(inside, f"__MACOSX/{MODEL}/am/._final.mdl"))
    assert ENGLISH.copy_from(tmp_path / name)
    assert whole()
    assert ENGLISH.describe() == f"model {MODEL}: 1 MB; licence: Apache 2.0"


@pytest.mark.parametrize("given", ["stick", f"stick/models/{MODEL}", f"downloads/models/{MODEL}"])
def test_a_folder_is_searched_and_left_as_it_was(tmp_path, given):
    ENGLISH.fetch()
    zipfile.ZipFile(io.BytesIO(model_zip())).extractall(tmp_path / "stick/models")
    for other in ("photos.zip", "vosk-model-small-de-0.15.zip", f"._{MODEL}.zip"):
        (tmp_path / "stick" / other).write_text("junk")
    assert ENGLISH.copy_from(tmp_path / given)
    assert whole()
    assert (tmp_path / "stick/models" / MODEL / "am/final.mdl").exists()


def test_another_model_of_the_language_is_shown_under_its_own_name(tmp_path):
    (tmp_path / "stick").mkdir()
    for name in ("vosk-model-en-us-0.22-lgraph", "vosk-model-small-en-in-0.4"):
        (tmp_path / f"stick/{name}.zip").write_bytes(model_zip(name))
    with pytest.raises(Problem, match="more than one model"):
        ENGLISH.copy_from(tmp_path / "stick")
    ENGLISH.copy_from(tmp_path / "stick/vosk-model-small-en-in-0.4.zip")
    assert ENGLISH.describe() == "model vosk-model-small-en-in-0.4: 1 MB; licence: see where you got it"
    ENGLISH.fetch()
    assert MODEL in ENGLISH.describe()


def test_a_language_file_cannot_name_a_path():
    with pytest.raises(Problem, match="cannot be a model's name"):
        VoskModel("../games", "")


def test_two_installs_do_not_share_a_folder():
    folders.models().mkdir(parents=True)
    with portalocker.Lock(folders.models() / ".lock"), pytest.raises(Problem, match="another narrator"):
        ENGLISH.fetch()


def test_a_folder_that_cannot_be_written_is_a_problem(tmp_path):
    (tmp_path / "downloads").touch()
    with pytest.raises(Problem, match="cannot install into"):
        ENGLISH.fetch()
