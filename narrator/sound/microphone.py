"""The host's microphone."""

from collections.abc import Callable

from narrator.sound.devices import Block, Link, Opened, Unavailable
from narrator.sound.reports import MicrophoneStatus
from narrator.sound.samples import ForHearing, Listener


class Microphone:
    """Opens in the background, and again whenever the device returns. Both callbacks run on its own thread."""

    def __init__(self, name: str, on_samples: Listener, deliver: Callable[[MicrophoneStatus], None]) -> None:
        self._on_samples = on_samples
        self._deliver = deliver
        self._converter: ForHearing | None = None
        self._link = Link("narrator.sound.capture", "microphone", name, self._handle)
        self._link.start()

    def close(self) -> None:
        self._link.close()
        self._converter = None  # soxr reports a leak if some thread can still reach a resampler as Python exits.

    def _handle(self, message: object) -> None:
        match message:
            case Opened(rate, channels):
                self._converter = ForHearing(rate, channels, self._on_samples)
                self._deliver(MicrophoneStatus(True))
            case Unavailable(reason):
                self._deliver(MicrophoneStatus(False, reason))
            case Block() if converter := self._converter:
                converter.feed(message)
