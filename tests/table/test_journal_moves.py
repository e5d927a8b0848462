"""A journal's file is changed by someone else, or gets its number, while the game is open."""

import shutil
import stat

import msgspec
import pytest

from narrator import rulesets
from narrator.table import entries
from narrator.table.journal import InUse, Journal, journals_in, new_header, serial
from tests.playing import TEN, Game


@pytest.fixture
def path(tmp_path):
    return tmp_path / "games" / "game.jsonl"


@pytest.fixture
def game(path):
    return Game("sport", TEN, path=path).until("speech").play("foul 8")


def replace(path, content):
    path.with_name("copy").write_bytes(content)
    path.with_name("copy").replace(path)


def without_last_line(path):
    return b"".join(path.read_bytes().splitlines(keepends=True)[:-1])


MISHAPS = {
    "removed": lambda path: path.unlink(),
    "folder removed": lambda path: shutil.rmtree(path.parent),
    "moved away": lambda path: path.rename(path.parent.with_name("tidied.jsonl")),
    "replaced by a copy": lambda path: replace(path, path.read_bytes()),
    "replaced by an older copy": lambda path: replace(path, without_last_line(path)),
    "emptied": lambda path: path.write_bytes(b""),
    "older copy written over it": lambda path: path.write_bytes(without_last_line(path)),
    "saved with other line ends": lambda path: path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n")),
}


@pytest.mark.parametrize("mishap", MISHAPS)
def test_the_next_entry_writes_the_whole_game_again(game, path, mishap):
    MISHAPS[mishap](path)
    journal = game.play("foul 4").table.journal
    assert entries.read(path).entries == journal.entries
    assert (journal.trouble, journal.notice, list(path.parent.iterdir())) == (None, None, [path])
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    with pytest.raises(InUse):
        Journal.open(path)
    game.play("nominate 5").close()
    resumed = Game(path=path)
    assert (resumed.fouls, resumed.nominees) == ({"4": 1, "8": 1}, [5])


@pytest.mark.parametrize("moment", [lambda game: game.table.checkpoint(), lambda game: game.table.journal.close()])
def test_a_file_removed_after_the_last_entry_is_written_again(game, path, moment):
    path.unlink()
    moment(game)
    assert entries.read(path).entries == game.table.journal.entries


def test_an_edited_version_is_kept_beside_the_game(game, path):
    edited = path.read_bytes().replace(b"foul 8", b"foul 9")
    replace(path, edited)
    journal = game.play("foul 4").table.journal
    (kept,) = path.parent.glob("*.edited-*")
    assert kept.read_bytes() == edited and str(kept) in str(journal.notice)
    assert entries.read(path).entries == journal.entries


@pytest.mark.parametrize("name", ["game.jsonl", "0007-2026-03-14-abcdef.jsonl"])
@pytest.mark.parametrize("other", ["game", "notes"])
def test_whatever_else_has_taken_the_path_is_never_written_over(tmp_path, name, other):
    path = tmp_path / name
    game = Game("sport", TEN, path=path).until("speech")
    content = entries.line(new_header(rulesets.load(), 10)) if other == "game" else b"buy masks"
    replace(path, content)
    journal = game.play("foul 4", "foul 5").table.journal
    game.close()
    assert path.read_bytes() == content
    assert str(journal.path) in str(journal.notice) and serial(journal.path) == (8 if serial(path) else 0)
    assert Game(path=journal.path).fouls == {"4": 1, "5": 1}


def test_two_narrators_never_write_to_one_file(game, path):
    replace(path, path.read_bytes())
    second = Game(path=path)
    game.play("foul 4").close()
    second.play("foul 5").close()
    assert Game(path=path).fouls == {"5": 1, "8": 1}
    assert Game(path=game.table.journal.path).fouls == {"4": 1, "8": 1}


@pytest.fixture
def prepared(tmp_path):
    header = msgspec.structs.replace(new_header(rulesets.load(), 10), started="2020-01-01T19:00:00+00:00")
    journal = Journal(header, tmp_path / "prepared" / "game.jsonl")
    journal.add_note({"kind": "names"})
    return journal


def test_a_prepared_game_gets_its_number_and_its_date_when_it_starts(prepared, tmp_path):
    games = tmp_path / "games"
    Journal.in_folder(games, rulesets.load(), 10).flush()
    prepared.move_into(games)
    prepared.move_into(games)
    prepared.add_note({})
    assert [serial(path) for path in journals_in(games)] == [1, 2]
    stored = entries.read(journals_in(games)[-1])
    assert (stored.header, stored.entries) == (prepared.header, prepared.entries)
    assert stored.header.started > "2021" and prepared.notice is None
    assert not list((tmp_path / "prepared").iterdir())
    with pytest.raises(InUse):
        Journal.open(prepared.path)


def test_a_move_that_the_disk_refuses_is_made_later(prepared, tmp_path):
    old, games = prepared.path, tmp_path / "games"
    games.write_text("in the way")
    prepared.move_into(games)
    prepared.add_note({})
    assert prepared.trouble and len(entries.read(old).entries) == 1
    games.unlink()
    prepared.flush()
    assert (prepared.trouble, old.exists(), entries.read(prepared.path).entries) == (None, False, prepared.entries)


def test_a_discarded_game_leaves_no_file(prepared, tmp_path):
    prepared.discard()
    prepared.close()
    assert not list((tmp_path / "prepared").iterdir())
