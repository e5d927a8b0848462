import os
from types import SimpleNamespace

import numpy as np
import pytest

from narrator.errors import Problem
from narrator.sound import portaudio
from narrator.sound.devices import Block, choose
from narrator.sound.samples import ForHearing
from tests.sound.signals import pitch, sine

NAMES = ["USB Audio: -", "USB Audio: - #2", "Jabra Speak 410", "default", "sysdefault"]


@pytest.mark.parametrize(
    ("wanted", "chosen"),
    [("default", "default"), (" jabra\u00a0speak ", "Jabra Speak 410"), ("USB Audio: - (hw:3,0)", "USB Audio: -")],
)
def test_a_device_is_found_by_its_name_or_a_part_whatever_its_card_number(wanted, chosen):
    assert choose("speaker", wanted, NAMES) == chosen


def test_a_name_that_fits_none_or_several_lists_the_choices():
    with pytest.raises(Problem, match=r'no speaker is named "Bose".*"Jabra Speak 410", "default"'):
        choose("speaker", "Bose", NAMES)
    with pytest.raises(Problem, match=r'more than one.*"USB Audio: -", "USB Audio: - #2"$'):
        choose("speaker", "usb", NAMES)


@pytest.mark.parametrize("kind", ["speaker", "microphone"])
@pytest.mark.parametrize(("rate", "claimed"), [(48000, 44100), (44100, 48000), (16000, 16000)])
def test_a_card_that_takes_one_rate_is_opened_at_it(monkeypatch, kind, rate, claimed):
    """No virtual device refuses a rate, so PortAudio is stood in for."""

    def stream(samplerate, channels, **others):
        if (samplerate, channels) != (rate, 2):
            raise LookupError("Invalid sample rate")
        return samplerate

    card = {
        "name": "card",
        "index": 0,
        "default_samplerate": claimed,
        "max_input_channels": 2,
        "max_output_channels": 2,
    }
    library = SimpleNamespace(
        query_devices=lambda: [card], RawInputStream=stream, RawOutputStream=stream, PortAudioError=LookupError
    )
    monkeypatch.setattr(portaudio, "_library", lambda: library)
    assert portaudio._open(kind, "card", print, print) == rate


def test_a_pis_hdmi_is_opened_through_the_converter_of_that_card(monkeypatch):
    """The names are a Pi 4's. ALSA gives `sysdefault` the card in ALSA_PCM_CARD, as PortAudio starts."""
    names = ["bcm2835 Headphones: - (hw:0,0)", *(f"vc4-hdmi-{n}: MAI PCM i2s-hifi-0 (hw:{n + 1},0)" for n in (0, 1))]
    devices = [
        {"name": name, "index": index, "default_samplerate": 48000, "max_output_channels": 2}
        for index, name in enumerate([*names, "sysdefault"])
    ]
    cards = []
    library = SimpleNamespace(
        query_devices=lambda: devices,
        RawOutputStream=lambda device, **others: (devices[device]["name"], cards[-1:]),
        _terminate=lambda: None,
        _initialize=lambda: cards.append(os.environ["ALSA_PCM_CARD"]),
    )
    monkeypatch.setattr(portaudio, "_library", lambda: library)
    monkeypatch.setenv("ALSA_PCM_CARD", "0")
    assert portaudio._open("speaker", "Headphones", print, print) == (names[0], [])
    assert portaudio._open("speaker", "vc4-hdmi-1: MAI PCM i2s-hifi-0", print, print) == ("sysdefault", ["2"])
    devices.pop()
    with pytest.raises(Problem, match=r"vc4-hdmi-0.*will not open"):
        portaudio._open("speaker", "hdmi-0", print, print)


@pytest.mark.parametrize(("rate", "channels"), [(16000, 1), (44100, 2), (48000, 1)])
def test_any_format_reaches_the_hearing_at_16_khz_with_true_times(rate, channels):
    heard, size = [], rate // 50
    converter = ForHearing(rate, channels, lambda block, at: heard.append((block, at)))
    sound = np.concatenate([np.zeros(rate, np.float32), sine(1000, 1, rate)])
    for start in range(0, len(sound), size):
        converter.feed(Block(np.repeat(sound[start : start + size], channels).tobytes(), (start + size) / rate))
    block, at = next((block, at) for block, at in heard if block.max() > 0.1)
    assert at - (len(block) - np.argmax(block > 0.1)) / 16000 == pytest.approx(1, abs=0.002)
    assert pitch(np.concatenate([block for block, _ in heard]), 16000) == pytest.approx(1000, abs=1)
