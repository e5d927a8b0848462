from narrator import hearing
from narrator.game.commands import parse
from narrator.settings import setting
from narrator.sound.reports import MicrophoneStatus


def told(room, report):
    room.audio.inbox.put(report)
    return room.run(8)


def test_the_first_screen_offers_the_lesson_until_a_voice_is_known(new_room):
    room = told(new_room(), hearing.Status(True, "paper"))
    assert "I do not know your voice" in room.shown.strip.text
    assert "Lesson" in [button.label for button in room.shown.bar]
    told(room, hearing.Status(True, "paper", knows_voice=True))
    assert "Lesson" not in [button.label for button in room.shown.bar]


def test_no_lesson_is_offered_without_a_microphone(new_room):
    room = told(told(new_room(), MicrophoneStatus(False)), hearing.Status(True, "paper"))
    assert "Lesson" not in [button.label for button in room.shown.bar]


def test_an_offer_moves_no_row_of_an_open_menu(new_room):
    room = new_room().keys("/ /")
    page = room.loop.device.menu.page()
    assert told(room, hearing.Status(True, "paper")).loop.device.menu.page() == page


def test_the_second_lesson_is_offered_aloud_once_when_a_phrase_is_first_missed(new_room):
    room = new_room()
    room.evening.change(setting("hearing", host="Otter"))
    for _ in range(2):
        told(room, hearing.Untaught(room.clock.now))
    assert sum("second lesson" in line for line in room.said) == 1
    assert "Second lesson" in room.shown.strip.text


def test_the_hearing_is_told_whose_turn_it_is_and_what_was_keyed(new_room):
    room = new_room()
    room.start().until("speech")
    room.loop.device.command(parse("foul 3"))
    room.run(1)
    assert (room.audio.speaking[0], room.audio.speaking[-1], room.audio.keyed[-1]) == (0, 1, parse("foul 3"))
