"""A private PulseAudio server, for real audio streams on a machine with no sound card.

with Pulse() as pulse:
    subprocess.Popen([...], env=pulse.env)  # or `pulse.adopt(monkeypatch)`, for this process
    pulse.play(samples, 16000)              # the microphone hears this
    with pulse.record() as tape: ...        # then `tape.samples` is what the speaker played
"""

import contextlib
import os
import signal
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
import soundfile

TAPE_RATE = 16000


def until(condition, seconds=60):
    """Wait for `condition()` to be true, and return it."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still waiting after {seconds} s"
        time.sleep(0.01)
    return value


def _raw(rate, buffer_ms=30):
    return ["--raw", "--format=float32le", f"--rate={rate}", "--channels=1", f"--latency-msec={buffer_ms}"]


class Tape:
    def __init__(self, path):
        self._path = path

    @property
    def samples(self):
        """Mono at 16 kHz: all that has been recorded so far."""
        return np.fromfile(self._path, np.float32, self._path.stat().st_size // 4)

    def loud_seconds(self, level=0.01):
        return float(np.sum(np.abs(self.samples) > level)) / TAPE_RATE


class Pulse:
    """The default output is the sink `speaker`, and the default input hears the sink `room`."""

    def __init__(self, rate=48000, channels=1):
        # A socket's path must be short, which pytest's folders are not.
        self._folder = tempfile.TemporaryDirectory(prefix="pulse")
        self.folder = Path(self._folder.name)
        self._format = f"rate={rate} channels={channels}"
        self._server = None
        self.overrides = {
            "PULSE_SERVER": f"unix:{self.folder}/native",
            "PULSE_SINK": "speaker",
            "PULSE_SOURCE": "room.monitor",
            "PULSE_COOKIE": str(self.folder / "cookie"),
            "PULSE_STATE_PATH": str(self.folder),
            "PULSE_RUNTIME_PATH": str(self.folder),
            "XDG_CONFIG_HOME": str(self.folder),
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={self.folder}/no-bus",
        }
        (self.folder / "alsa").mkdir()
        self.plug()

    @property
    def env(self):
        return os.environ | self.overrides

    def adopt(self, monkeypatch):
        """Point the speakers and microphones that this test opens at this server."""
        for name, value in self.overrides.items():
            monkeypatch.setenv(name, value)

    def plug(self, **devices):
        """Set which further ALSA devices exist: `plug(headset="type pulse device room.monitor")`."""
        lines = [f"pcm.!{name} {{ {body} }}" for name, body in {"default": "type pulse", **devices}.items()]
        (self.folder / "alsa/new").write_text("\n".join([*lines, "ctl.!default { type pulse }\n"]))
        (self.folder / "alsa/new").replace(self.folder / "alsa/asoundrc")

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.kill()
        self._folder.cleanup()

    def start(self):
        (self.folder / "native").unlink(missing_ok=True)
        # A null sink that may rewind renders two seconds at a time.
        modules = [f"module-null-sink sink_name={name} {self._format} norewinds=1" for name in ("speaker", "room")]
        modules.append(f"module-native-protocol-unix auth-anonymous=1 socket={self.folder}/native")
        command = ["pulseaudio", "-n", "--exit-idle-time=-1", "--use-pid-file=no", "--disable-shm", "--realtime=no"]
        command += ["--high-priority=no", *(f"--load={module}" for module in modules)]
        self._server = subprocess.Popen(command, env=self.env, stderr=subprocess.DEVNULL)
        until(lambda: subprocess.run(["pactl", "info"], env=self.env, capture_output=True).returncode == 0)

    def kill(self):
        self._server.kill()
        self._server.wait()

    def restart(self):
        self.kill()
        self.start()

    def freeze(self):
        self._server.send_signal(signal.SIGSTOP)

    def thaw(self):
        self._server.send_signal(signal.SIGCONT)

    def pactl(self, *arguments):
        return subprocess.run(["pactl", *arguments], env=self.env, capture_output=True, text=True, check=True).stdout

    def play(self, sound, rate=TAPE_RATE):
        """Play mono samples, or a sound file, into the room, and return when it is over."""
        if isinstance(sound, str | Path):
            sound, rate = soundfile.read(sound, always_2d=True)
            sound = sound.mean(axis=1)
        data = np.asarray(sound, "<f4").tobytes()
        # With a short buffer, a busy machine leaves gaps inside the words.
        subprocess.run(["pacat", "--device=room", *_raw(rate, buffer_ms=1000)], input=data, env=self.env, check=True)

    def echo(self):
        """From now on the microphone hears the speaker too."""
        self.pactl("load-module", "module-loopback", "source=speaker.monitor", "sink=room", "latency_msec=30")

    @contextlib.contextmanager
    def record(self, sink="speaker"):
        path = self.folder / f"tape-{time.monotonic_ns()}"
        with path.open("wb") as file:
            command = ["parec", f"--device={sink}.monitor", *_raw(TAPE_RATE)]
            recorder = subprocess.Popen(command, env=self.env, stdout=file, stderr=subprocess.DEVNULL)
        try:
            until(lambda: path.stat().st_size)
            yield Tape(path)
        finally:
            recorder.kill()
            recorder.wait()
