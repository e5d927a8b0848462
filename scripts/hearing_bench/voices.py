"""Synthetic speakers. Each sentence is rendered once and kept on disk."""

import hashlib
import io
import subprocess
from functools import cache
from pathlib import Path

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

from narrator.errors import Problem

RATE = 16000
Sound = NDArray[np.float32]


class Studio:
    """Speaks in voices named `piper:NAME`, `flite:NAME` or `espeak:NAME`.

    `piper:NAME/ACCENT` gives a Piper voice the phonemes of another of espeak-ng's accents.
    """

    def __init__(self, piper_folder: Path, cache_folder: Path) -> None:
        self._piper_folder = piper_folder
        self._cache = cache_folder
        cache_folder.mkdir(parents=True, exist_ok=True)

    def say(self, voice: str, text: str, pace: float = 1.0) -> Sound:
        """The sentence with no silence around it, at an RMS of 1. A pace above 1 is slower."""
        path = self._cache / f"{hashlib.sha1(f'{voice} {text} {pace}'.encode()).hexdigest()}.wav"
        if not path.exists():
            sound, rate = self._render(voice, text, pace)
            soundfile.write(path.with_suffix(".part"), 0.8 * soxr.resample(sound, rate, RATE), RATE, format="WAV")
            path.with_suffix(".part").replace(path)
        sound = soundfile.read(path, dtype="float32")[0]
        audible = np.flatnonzero(np.abs(sound) > 0.02 * np.abs(sound).max())
        return at_level(sound[audible[0] : audible[-1]], 0)

    def _render(self, voice: str, text: str, pace: float) -> tuple[Sound, int]:
        engine, name = voice.split(":")
        if engine == "piper":
            from piper import SynthesisConfig

            name, _, accent = name.partition("/")
            speaker = _piper(self._piper_folder / f"{name}.onnx", accent)
            chunks = list(speaker.synthesize(text, SynthesisConfig(length_scale=pace)))
            return np.concatenate([chunk.audio_float_array for chunk in chunks]), chunks[0].sample_rate
        if engine == "flite":
            command = ["flite", "-voice", name, "--setf", f"duration_stretch={pace}", "-t", text, "-o", "/dev/stdout"]
        else:
            command = ["espeak-ng", "-v", name, "-s", str(round(160 / pace)), "--stdout", "--", text]
        wav = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
        sound, rate = soundfile.read(io.BytesIO(wav), dtype="float32")
        return sound, rate


@cache
def _piper(model: Path, accent: str):
    import onnxruntime
    from piper import PiperVoice

    if not model.exists():
        raise Problem(f"{model} is missing. Fetch it and its .onnx.json from huggingface.co/rhasspy/piper-voices.")
    onnxruntime.set_seed(1)
    voice = PiperVoice.load(model)
    voice.config.espeak_voice = accent or voice.config.espeak_voice
    # One thread: the default pool spins on every core.
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    voice.session = onnxruntime.InferenceSession(str(model), options)
    return voice


def at_level(sound: Sound, dbfs: float) -> Sound:
    return (sound * 10 ** (dbfs / 20) / np.sqrt(np.mean(sound**2))).astype(np.float32)
