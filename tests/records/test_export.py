import os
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
