import json
import os
import resource
import shutil
import signal
import stat
import subprocess
import sys
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

import pytest

from narrator import rulesets
from narrator.errors import Problem
from narrator.table import entries, journal
from narrator.table.journal import InUse, Journal
from tests.playing import TEN, Game

SAMPLES = Path(__file__).parent / "samples"


@pytest.fixture
def path(tmp_path):
    """Seat 2 is speaking, seat 5 is nominated, and seat 8 has a foul."""
    path = tmp_path / "game.jsonl"
    Game("sport", TEN, path=path).until("speech").play("nominate 5", "next", "foul 8").close()
    return path


def rewrite(path, change):
    lines = path.read_bytes().splitlines(keepends=True)
    change(lines)
    path.write_bytes(b"".join(lines))
    return path.read_bytes()


def test_a_game_resumes_paused_where_it_stopped(path):
    game = Game(path=path)
    assert (game.phase, game.seat, game.nominees, game.fouls, game.paused) == ("speech", 2, [5], {"8": 1}, True)
    assert game.secret is None


def test_the_timer_resumes_from_its_checkpoint(path):
    Game(path=path).play("resume", "wait 23").close()
    assert Game(path=path).seconds == 37


@pytest.mark.parametrize("rubbish", [b"", b"\0\0\0", b'{"version": 1, "game": "other", "entries": 12, "left": 1}'])
def test_a_useless_checkpoint_only_gives_time_back(path, rubbish):
    Game(path=path).play("resume", "wait 23").close()
    path.with_name("game.jsonl.timer").write_bytes(rubbish)
    assert Game(path=path).seconds == 60


def test_more_time_and_undo_survive_a_restart(path):
    Game(path=path).play("resume", "wait 20", "more time", "next", "undo").close()
    game = Game(path=path)
    assert (game.seat, game.seconds) == (2, 55)
    assert game.play("undo").fouls == {}


def test_a_death_is_not_announced_again(tmp_path):
    path = tmp_path / "game.jsonl"
    game = Game("sport", TEN, path=path).until("speech").night(mafia=3)
    assert "Number three died in the night." in game.said
    game.play("wait 2").close()
    assert not any("died" in line for line in Game(path=path).play("resume").transcript)


def test_at_night_the_first_line_keeps_the_masks_on(tmp_path):
    path = tmp_path / "game.jsonl"
    Game("sport", TEN, path=path).close()
    assert "masks on" in Game(path=path).said[0]


def test_a_journal_cut_at_any_byte_opens_at_its_last_whole_entry(path, tmp_path):
    whole = path.read_bytes()
    header = whole.index(b"\n")
    for size in [*range(0, header + 3, 97), *range(len(whole) - 420, len(whole))]:
        cut = tmp_path / f"cut{size}.jsonl"
        cut.write_bytes(whole[:size])
        kept = max(0, whole[: size + 1].count(b"\n") - 1)
        # Playing on is slow, so most cuts in the middle of an entry are only read.
        if size > header + 2 and size % 10 and b"\n" not in whole[size - 2 : size + 2]:
            contents = entries.read(cut)
            assert (contents.damage, len(contents.entries)) == (None, kept)
            continue
        game = Game(path=cut)
        assert len(game.table.journal.entries) == kept
        game.play("repeat").close()
        after = entries.read(cut)
        assert (after.damage, len(after.entries)) == (None, kept + 1)


@pytest.mark.parametrize(
    "change",
    [
        lambda lines: lines.__setitem__(-2, b"\xff\xfe rubbish\n"),
        lambda lines: lines.__delitem__(-2),
        lambda lines: lines.__setitem__(-2, lines[-2].replace(b'"seat":2', b'"seat":9')),
        lambda lines: lines.__setitem__(-2, lines[-2].replace(b'"next"', b'"votes 3"')),
        lambda lines: lines.__setitem__(-2, lines[-2].replace(b'"next"', b'"fly"')),
    ],
)
def test_a_damaged_journal_is_kept_and_the_game_goes_on_in_a_copy(path, change):
    damaged = rewrite(path, change)
    game = Game(path=path)
    assert (game.seat, game.nominees, game.fouls) == (1, [5], {})
    game.play("foul 3").close()
    assert path.read_bytes() == damaged
    assert Game(path=path).fouls == {"3": 1}


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (b'"version":3', b'"version":4', "newer narrator"),
        (b'{"format"', b"hello", "not a journal"),
        (b'"players":10', b'"players":"ten"', "first line is damaged"),
        (b'"players":10', b'"players":12', "first line"),
        (b'"order":["mafia"', b'"order":["ghost"', "first line"),
    ],
)
def test_a_bad_header_is_refused_and_kept(path, old, new, words):
    before = rewrite(path, lambda lines: lines.__setitem__(0, lines[0].replace(old, new, 1)))
    with pytest.raises(Problem, match=words) as refusal:
        Game(path=path)
    assert str(path) in str(refusal.value)
    assert path.read_bytes() == before


def test_another_file_is_never_taken_for_a_torn_journal(tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("buy masks")
    with pytest.raises(Problem, match="not a journal"):
        Game(path=notes)
    assert notes.read_text() == "buy masks"


def test_a_journal_saved_by_a_windows_editor_reads_the_same(path):
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n\r\n"))
    Game(path=path).play("foul 8").close()
    assert Game(path=path).fouls == {"8": 2}


def test_a_huge_journal_is_refused(path):
    os.truncate(path, entries.MAX_BYTES + 1)
    with pytest.raises(Problem, match="limit"):
        Game(path=path)


def test_a_second_narrator_is_refused_until_the_first_has_gone(path, tmp_path):
    (tmp_path / "link.jsonl").symlink_to(path)
    first = Game(path=path)
    with pytest.raises(InUse):
        Game(path=tmp_path / "link.jsonl")
    first.close()
    assert Game(path=path).seat == 2


def test_only_its_owner_can_read_a_journal(path):
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


@contextmanager
def room_for(size):
    """The kernel refuses to let any file of this process grow past `size`."""
    handler, limits = signal.signal(signal.SIGXFSZ, signal.SIG_IGN), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


def test_a_write_that_fails_half_way_is_made_again_whole(path):
    game = Game(path=path)
    with room_for(path.stat().st_size + 30):
        game.play("foul 3", "foul 4")
        trouble = game.table.journal.trouble
    assert trouble
    game.table.checkpoint()
    assert game.table.journal.trouble is None
    game.close()
    assert Game(path=path).fouls == {"3": 1, "4": 1, "8": 1}


def test_games_keep_their_order_and_their_files_whatever_the_wall_clock_says(tmp_path, monkeypatch):
    made = []
    for year in (2030, 1970, 1970, 2001):
        clock = type("Clock", (), {"now": staticmethod(lambda year=year: datetime(year, 6, 1))})
        monkeypatch.setattr(journal, "datetime", clock)
        game = Journal.in_folder(tmp_path, rulesets.load(), 10)
        game.add_note({})
        game.close()
        made.append(game.path)
    assert journal.journals_in(tmp_path) == made


@pytest.mark.parametrize("rules", ["sport", "club", "party", "city"])
def test_a_journal_of_version_1_replays_whole(tmp_path, rules):
    path = Path(shutil.copy(SAMPLES / f"{rules}-v1.jsonl", tmp_path))
    last = json.loads(path.read_text().splitlines()[-1])
    game = Game(path=path)
    assert (game.table.journal.path, game.phase) == (path, "over")
    assert game.winner == last["events"][-1]["facts"]["winner"]


ON_A_SMALL_DISK = """
import subprocess, sys
from contextlib import suppress
from pathlib import Path
from tests.playing import TEN, Game

disk, fault = Path(sys.argv[1]), sys.argv[2]
mount = lambda *words: subprocess.run(["mount", *words, disk], check=True)
mount("-t", "tmpfs", "-o", "size=64k", "tmpfs")
Game("sport", TEN, path=disk / "game.jsonl").until("speech").close()
if fault == "full":
    with suppress(OSError):
        (disk / "filler").write_bytes(bytes(100_000))
else:
    mount("-o", "remount,ro")
game = Game(path=disk / "game.jsonl").play(*["foul 3", "undo"] * 50, "foul 4")
print(game.table.journal.trouble)
(disk / "filler").unlink() if fault == "full" else mount("-o", "remount,rw")
game.table.checkpoint()
print(game.table.journal.trouble)
game.close()
print(Game(path=disk / "game.jsonl").fouls)
"""


@pytest.mark.parametrize(("fault", "trouble"), [("full", "No space left on device"), ("ro", "Read-only file system")])
def test_on_a_full_or_read_only_disk_the_game_goes_on_and_is_written_later(tmp_path, fault, trouble):
    # A mount namespace of its own lets an ordinary user mount a tiny disk that nobody else sees.
    command = ["unshare", "--map-root-user", "--mount", sys.executable, "-c", ON_A_SMALL_DISK, tmp_path, fault]
    done = subprocess.run(command, capture_output=True, text=True, cwd=Path(__file__).parents[2], check=False)
    assert done.stdout.splitlines() == [trouble, "None", "{'4': 1}"], done.stderr


def test_a_child_that_is_just_starting_does_not_pass_for_another_narrator(tmp_path):
    Game("sport", path=(path := tmp_path / "game.jsonl")).play("start").close()
    journal = Journal.open(path)
    # Between its fork and its exec, a child has a copy of every descriptor.
    with os.fdopen(os.dup(journal._file.fileno()), "rb"):
        journal.set_language("de")
    journal.close()
    assert (journal.path, journal.notice, entries.read(path).header.language) == (path, None, "de")
