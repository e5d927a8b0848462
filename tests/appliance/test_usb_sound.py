"""Which USB card becomes the appliance's speaker, and which its microphone."""

import re
import shutil

import pytest

from tests.appliance.programs import CHECKOUT, output


class Cards:
    """A folder laid out like /sys/class/sound."""

    def __init__(self, folder):
        self.sys, self.state = folder / "sound", folder / "state"
        self.plug(0, "Headphones", "p", bus="platform")
        self.plug(1, "vc4hdmi0", "p", bus="platform")

    def plug(self, number, name, streams, bus="usb"):
        card = self.sys / f"card{number}"
        (card / "device").mkdir(parents=True)
        (card / "device/subsystem").symlink_to(f"../../bus/{bus}")
        (card / "id").write_text(f"{name}\n")
        for stream in streams:
            (card / f"pcmC{number}D0{stream}").mkdir()
        assert output(CHECKOUT / "scripts/pi/usb-sound", self.sys, self.state) == ""

    def unplug(self, number):
        shutil.rmtree(self.sys / f"card{number}")

    @property
    def named(self):
        return dict(re.findall(r'pcm\.usb-(\w+) .*CARD=(\w+)"', (self.state / "asoundrc").read_text()))


@pytest.fixture
def cards(tmp_path):
    return Cards(tmp_path)


def test_the_built_in_outputs_are_never_chosen(cards):
    assert cards.named == {}


def test_a_headset_alone_is_both(cards):
    cards.plug(2, "Headset", "pc")
    assert cards.named == {"speaker": "Headset", "microphone": "Headset"}


@pytest.mark.parametrize("step", [1, -1])
def test_a_speaker_and_a_microphone_beat_a_headset_in_any_order(cards, step):
    for number, card in enumerate([("Headset", "pc"), ("Box", "p"), ("Lapel", "c")][::step], 2):
        cards.plug(number, *card)
    assert cards.named == {"speaker": "Box", "microphone": "Lapel"}


def test_a_kicked_speaker_is_waited_for_whatever_else_is_plugged_in(cards):
    cards.plug(2, "Box", "p")
    cards.unplug(2)
    cards.plug(2, "Headset", "pc")
    assert cards.named == {"speaker": "Box", "microphone": "Headset"}
    cards.plug(11, "Spare", "p")
    assert cards.named["speaker"] == "Spare"
    cards.plug(10, "Box", "p")
    assert cards.named["speaker"] == "Spare"
