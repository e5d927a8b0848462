"""The only module that touches PortAudio; it runs in child processes. Run as a program, it lists the devices."""

import itertools
import os
import re
import time
from collections.abc import Callable
from typing import Any

from narrator.child import Parent
from narrator.errors import Problem
from narrator.sound.devices import RETRY_SECONDS, Devices, Kind, Unavailable, choose, lasting_name

_SIDE = {"speaker": "output", "microphone": "input"}
_BLOCK_SECONDS = {"speaker": 0.02, "microphone": 0.04}
"""Waking up is most of what the streams cost, so the blocks are as long as the delays allow."""
_LATENCY_SECONDS = {"speaker": 0.06, "microphone": 0.1}
"""Room for a busy Pi to be late. On input it is only a buffer, and delays nothing."""
_PI_HDMI = re.compile(r"vc4-hdmi.*\(hw:(\d+),\d+\)")


def _library() -> Any:
    try:
        import sounddevice
    except OSError as error:
        raise Problem("PortAudio is missing: install it (on Debian, `sudo apt install libportaudio2`)") from error
    return sounddevice


def _named(kind: Kind) -> dict[str, Any]:
    devices: dict[str, Any] = {}
    for device in _library().query_devices():
        if device[f"max_{_SIDE[kind]}_channels"]:
            devices.setdefault(lasting_name(device["name"]), device)
    return devices


def _look_again() -> None:
    """sounddevice has no public way to look for new devices."""
    _library()._terminate()
    _library()._initialize()


def _converted(card: str, name: str) -> Any:
    """A Pi's raw HDMI device takes a sample format that PortAudio lacks. ALSA's `sysdefault` converts to it."""
    os.environ["ALSA_PCM_CARD"] = card  # The card that `sysdefault` means, in this process alone.
    _look_again()
    if device := _named("speaker").get("sysdefault"):
        return device
    raise Problem(f'the speaker "{lasting_name(name)}" will not open: is a screen with sound plugged in there?')


def _find(kind: Kind, name: str) -> Any:
    if name:
        devices = _named(kind)
        device = devices[choose(kind, name, list(devices))]
        hdmi = _PI_HDMI.fullmatch(device["name"])
        return _converted(hdmi[1], device["name"]) if hdmi else device
    library = _library()
    try:
        return library.query_devices(kind=_SIDE[kind])
    except library.PortAudioError as error:
        others = ", ".join(f'"{other}"' for other in _named(kind))
        cure = f"name one of {others}" if others else "plug one in"
        raise Problem(f"there is no default {kind}: {cure}") from error


def _open(kind: Kind, name: str, callback: Callable[..., None], ended: Callable[[], None]) -> Any:
    library, device = _library(), _find(kind, name)
    most = device[f"max_{_SIDE[kind]}_channels"]
    # A sound server offers 32 channels, and maps one or two of them best.
    counts = dict.fromkeys((min(most, 2 if kind == "speaker" else 1), min(most, 2), most))
    rates = dict.fromkeys((int(device["default_samplerate"]), 48000, 44100))
    for rate, channels in itertools.product(rates, counts):
        try:
            return (library.RawOutputStream if kind == "speaker" else library.RawInputStream)(
                device=device["index"],
                samplerate=rate,
                channels=channels,
                dtype="float32",
                blocksize=round(rate * _BLOCK_SECONDS[kind]),
                latency=_LATENCY_SECONDS[kind],
                callback=callback,
                finished_callback=ended,
            )
        except library.PortAudioError as error:
            refusal = error.args[0]
    raise Problem(f'the {kind} "{lasting_name(device["name"])}" will not open: {refusal}')


def open_stream(parent: Parent, kind: Kind, name: str, callback: Callable[..., None]) -> Any:
    """Wait for the device, telling the parent why it cannot be had, and return its stream, not yet started."""
    parent.send(None)
    _library()
    while True:
        try:
            return _open(kind, name, callback, lambda: parent.leave(Problem("it was unplugged, or its server ended")))
        except Problem as problem:
            parent.send(Unavailable(str(problem)))
        time.sleep(RETRY_SECONDS)
        _look_again()


def delay(measured: float, nominal: float) -> float:
    """Some host APIs leave a callback's times at zero."""
    return measured if 0 < measured < 2 else nominal


if __name__ == "__main__":
    with Parent() as asker:
        asker.send(None)
        asker.send(Devices(list(_named("speaker")), list(_named("microphone"))))
