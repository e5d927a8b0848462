"""Two things at once: a late key, a pause in the news, a menu left open, a failing disk or speaker."""

import argparse
import errno
from contextlib import nullcontext

import pytest

from narrator import cli, folders, records, settings
from narrator.cli import devices
from narrator.errors import Problem
from narrator.game import engine
from narrator.host import games, running
from narrator.host.menus import main
from narrator.screen.inputs import Typed
from narrator.settings import Settings
from narrator.sound.settings import SoundSettings
from narrator.table import entries
from narrator.table.journal import journals_in, serial
from tests.host.room import Room
from tests.playing import TEN

MASKS = "Keep your masks on. It is still night."
DEATH = "Number three died in the night."
ROLES = [f"role {seat} {role}" for seat, role in TEN.items()]


def in_the_news(started):
    room = started().until("dawn").say("killed 3").run(4)
    assert room.audio.lines[-1] == DEATH
    return room


def test_a_late_check_is_not_taken_as_the_kill(room):
    room.give(*ROLES, "start").until("dawn", announced=False).run(0.5).keys("5 Enter")
    assert room.state.phase == "dawn"
    assert 5 not in room.until("dawn").keys("5 Enter").state.alive


def test_a_late_choice_is_not_taken_as_a_nomination_or_as_the_next_roles(started):
    room = started().until("speech", announced=False).run(1).give("nominate 5")
    assert room.view.nominees == ()
    room.until("night", day=2)
    while room.audio.lines[-2:] != ["Ten.", "The mafia withdraws."]:
        room.run(1 / 8)
    assert room.run(1).give("target 5").table.state.choices == {}
    # The call itself need not be over.
    assert room.run(3).give("target 6").table.state.choices == {"don": 6}
    assert room.table.announcing


def test_hidden_fouls_are_not_asked_about_aloud_at_dawn(monkeypatch):
    settings.save(Settings(rules="club"))
    room = Room(monkeypatch, screen=False).give("start", *["foul 3"] * 3).until("dawn")
    said = len(room.audio.sounded)
    assert room.keys("- 3 Enter").scene.question
    assert len(room.run(3).audio.sounded) == said


def test_resuming_does_not_start_a_timer_that_is_not_yet_announced(started):
    room = started().until("dawn").give("pause", "killed 3", "resume").run(4)
    assert room.view.seconds == room.view.full_seconds
    assert room.run(10).view.seconds < room.view.full_seconds


def test_news_cut_by_a_pause_outlasts_a_new_step(started):
    room = in_the_news(started).give("pause").run(3).give("best move 1 4 8").run(20)
    assert room.audio.lines.count(DEATH) == 2


def test_news_that_opens_no_step_outlasts_a_pause(started):
    whole = started().until("speech").give("remove 7").run(10).audio.lines[-1]
    room = started().until("speech").give("remove 7", "pause").run(5)
    cut_off = len(room.audio.lines)
    assert whole in room.give("resume").run(10).audio.lines[cut_off:]


def test_news_outlasts_a_speaker_that_goes_twice(started):
    room = in_the_news(started)
    for _ in range(2):
        room.evening.hosting.lose_speaker()
        room.run(1).evening.hosting.regain_speaker()
        room.run(1)
    assert room.audio.lines.count(DEATH) == 3


def test_a_speaker_that_returns_at_night_calls_no_role_before_the_host_resumes(room):
    call = room.give(*ROLES, "start").until("night").audio.lines[-1]
    room.audio.plug(False)
    said = len(room.run(5).audio.lines)
    room.audio.plug(True)
    assert room.run(10).audio.lines[said:] == [MASKS, "The game is paused."]
    assert room.keys("*").run(10).audio.lines[-1] == call


def test_the_music_follows_a_change_of_speaker_at_night(room):
    room.give("start").until("night").keys("*").choose("Devices and hearing", "Speaker")
    assert (settings.load().sound.speaker, room.run(1).audio.music_on) == ("Jack", True)


def test_a_game_started_by_voice_under_the_sound_checks_verdict_has_its_music(room):
    room.choose("Sound check").run(10).say("start")
    assert room.state.phase == "setup"
    assert room.run(120).loop.menu.page().items[0].label == "Close"
    said = len(room.audio.lines)
    assert room.say("start").until("night").audio.music_on
    assert len(room.audio.lines) > said


def test_a_spoken_menu_closes_when_the_night_is_resumed_by_voice(monkeypatch):
    room = Room(monkeypatch, screen=False).give("start").until("night").keys("* / /").run(5)
    said = len(room.say("resume").run(1).audio.sounded)
    assert len(room.keys("2 Enter").run(3).audio.sounded) == said


def test_a_rematch_is_not_heard_before_the_result_or_twice(room):
    room.give(*ROLES, "start", "draw").run(1).say("start")
    assert room.state.phase == "over"
    # The last game had roles, so the next waits for its deal.
    assert room.until("over").say("start").state.phase == "setup"
    assert room.say("start", began_ago=1).state.phase == "setup"


def test_games_left_on_a_full_disk_are_written_later_in_order(room):
    room.disk_full = True
    for _ in range(2):
        room.give("start", "draw").until("over").keys("+ Enter")
    assert "journal" in room.run(5).evening.faults
    assert not room.choose("Shut down", "Yes").run(10).evening.closing
    room.disk_full = False
    assert "journal" not in room.run(5).evening.faults
    paths = journals_in(folders.games())
    assert [(serial(path), games.is_over(entries.read(path))) for path in paths] == [(1, True), (2, True)]


def test_a_stray_key_or_a_carried_set_does_not_hide_the_unfinished_game(monkeypatch):
    settings.save(Settings(rules="party"))
    room = Room(monkeypatch).give("set mafia mafia").deal().give("start").choose("New game", "Yes")
    assert room.keys("Backspace *").choose("Back to the unfinished game").state.phase == "night"
    assert room.restart().state.phase == "night"


def test_a_chosen_set_outlasts_a_restart(monkeypatch):
    settings.save(Settings(rules="party"))
    assert Room(monkeypatch).give("set mafia doctor").restart().state.cast.count("mafia") == 1


def test_a_failed_shutdown_leaves_the_night_paused_under_its_music(room, monkeypatch):
    monkeypatch.setattr(main, "POWER_OFF", ("false",))
    room.evening.is_appliance = True
    room.give("start").until("night").choose("Shut down", "Yes").run(10)
    assert (room.evening.closing, room.evening.table.paused, room.audio.music_on) == (False, True, True)


def test_a_disk_error_in_a_menu_is_told_and_is_no_bug(room, monkeypatch):
    def refuse(_):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(records.Roster, "save", refuse)
    assert "Read-only" in room.choose("Players", "Add a name").give(Typed("Fox")).loop.menu.page().note


def test_a_bug_does_not_cut_the_news(room):
    room.give("start").until("dawn").say("killed 3").loop._recover(KeyError())
    assert DEATH in room.run(20).audio.lines


def test_a_bug_in_the_recovery_prints_no_secret(room, monkeypatch, capsys):
    monkeypatch.setattr(games, "live_table", lambda journal: {}["sheriff"])
    with pytest.raises(Problem) as raised:
        room.loop._recover(KeyError("sheriff"))
    assert "sheriff" not in f"{raised.value} {capsys.readouterr()}"


def test_a_journal_with_other_line_ends_is_not_written_over(room):
    journal = room.give("start").evening.table.journal
    journal.close()
    journal.path.write_bytes(saved := journal.path.read_bytes().replace(b"\n", b"\r"))
    with pytest.raises(Problem, match="unchanged"):
        games.reopen(journal.path, journal.header)
    assert journal.path.read_bytes() == saved


def test_an_entry_that_raises_on_replay_does_not_stop_the_start(room):
    journal = room.give("start", "foul 3", "foul 4").evening.table.journal
    journal.path.write_bytes(journal.path.read_bytes().replace(b"foul 4", b"foul " + b"4" * 5000))
    assert len(room.restart().state.held_for_dawn) == 1


def test_any_number_of_seats_can_have_no_name(room):
    room.give("start", "draw").choose("This game's record", "Names").keys("6 2 6")
    assert [item.value for item in room.loop.menu.page().items[:2]] == ["No name"] * 2


def test_a_refused_list_of_names_leaves_no_dealt_game_to_reopen(room, monkeypatch):
    monkeypatch.setattr(running, "narrator", lambda *_, screen: nullcontext(room.loop))
    room.evening.closing = True
    assert cli.main(["play", "--appliance", "--deal", "--names", "Fox,fox"]) == 2
    assert games.unfinished() is None
    assert cli.main(["play", "--appliance", "--deal", "--names", "Fox, Owl،Elk,"]) == 0
    assert sorted(room.evening.names().values()) == ["Elk", "Fox", "Owl"]


def test_a_stored_voice_that_has_gone_does_not_stop_the_narrator(capsys):
    settings.save(Settings(sound=SoundSettings(voice="gone.onnx")))
    assert devices.settings_of(argparse.Namespace(lang=None)).now.sound.voice == ""
    assert "gone.onnx" in capsys.readouterr().err
    assert settings.load().sound.voice == "gone.onnx"


def test_after_a_bug_the_game_is_rebuilt_and_paused_and_the_log_holds_no_role(started, monkeypatch, caplog):
    def broken(state, *_):
        raise KeyError(str(state.roles))

    room = started().until("speech").give("foul 8")
    with monkeypatch.context() as patch:
        patch.setattr(engine, "apply", broken)
        with pytest.raises(KeyError) as bug:
            room.say("nominate 5")
    room.loop._recover(bug.value)
    assert (room.said[-1], room.view.paused, room.view.fouls) == ("The game is paused.", True, {8: 1})
    assert "KeyError" in caplog.text and "sheriff" not in caplog.text
    assert not room.say("resume").view.paused


def test_damaged_files_are_named_and_kept_and_the_narrator_starts(new_room, capsys):
    journal = folders.games() / "0001-2026-01-01-abcdef.jsonl"
    for path, text in {settings.path(): "language = [", journal: "rubbish\n"}.items():
        path.parent.mkdir(parents=True)
        path.write_text(text)
    assert new_room().loop.ready
    told = capsys.readouterr().err
    assert "settings.toml is not valid TOML" in told and f"{journal} is not a journal" in told
    assert (settings.path().read_text(), journal.read_text()) == ("language = [", "rubbish\n")
