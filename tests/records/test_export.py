import json
import os
import shutil
import stat

from tests.records.club import ruled, run


def test_exported_files_follow_the_umask(capsys, tmp_path):
    ruled()
    run(capsys, "players", "add", "Fox")
    before = os.umask(0o027)
    try:
        run(capsys, "export", tmp_path / "stick")
    finally:
        os.umask(before)
    modes = {(it.is_dir(), stat.S_IMODE(it.stat().st_mode)) for it in (tmp_path / "stick").rglob("*")}
    assert modes == {(True, 0o750), (False, 0o640)}


def test_the_stick_gets_the_amendments_of_every_copy(capsys, tmp_path):
    path = ruled()
    other = shutil.copy(path, tmp_path / "other.jsonl")
    run(capsys, "amend", other, "--points", "1=0.4")
    run(capsys, "amend", path, "--points", "3=0.2")
    shutil.move(other, path.with_name("other.jsonl"))
    run(capsys, "export", tmp_path / "stick")
    (ratings,) = (tmp_path / "stick").glob("*/ratings.json")
    players = json.loads(ratings.read_text("utf-8"))["rankings"][0]["players"]
    assert [it["points"] for it in players[:3]] == [1.4, 1.2, 1]
