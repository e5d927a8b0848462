"""Piper's process: it is sent a line's text, and answers with its sound."""

import json
import os
import re
import sys
import textwrap
from pathlib import Path

from narrator.child import Parent

_PAUSE_SECONDS = 0.18
_LONGEST_SENTENCE = 300
"""Piper's memory grows with the square of a sentence's length."""
_ARABIC_VOWEL = re.compile("[\u064b-\u0652]")


def serve(parent: Parent, file: Path) -> None:
    import onnxruntime
    from piper import PiperConfig, PiperVoice, SynthesisConfig

    from narrator.sound.clip import Clip

    onnxruntime.disable_telemetry_events()
    # `PiperVoice.load` would take every core, and keep its largest buffers for good.
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = max(1, (os.cpu_count() or 1) // 2)
    options.enable_cpu_mem_arena = False
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    config = PiperConfig.from_dict(json.loads(Path(f"{file}.json").read_bytes()))
    config.sample_rate = int(config.sample_rate)  # An editor may have saved it as 22050.0.
    if not 8000 <= config.sample_rate <= 96000:
        raise ValueError(f"its sample rate is {config.sample_rate}")
    voice = PiperVoice(onnxruntime.InferenceSession(str(file), options, ["CPUExecutionProvider"]), config)
    # With any noise, a line would differ from run to run, in length too.
    steady = SynthesisConfig(noise_scale=0.0, noise_w_scale=0.0)
    pause = bytes(2 * round(config.sample_rate * _PAUSE_SECONDS))
    while True:
        text = str(parent.receive())
        voice.use_tashkeel = not _ARABIC_VOWEL.search(text)  # Written vowels beat guessed ones.
        parts = textwrap.wrap(text, _LONGEST_SENTENCE)
        sentences = [chunk.audio_int16_bytes for part in parts for chunk in voice.synthesize(part, steady)]
        parent.send(Clip(pause.join(sentences), config.sample_rate))


if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(int(sys.argv[2]))  # Before any thread starts: on Linux each has its own priority.
    with Parent() as asker:
        serve(asker, Path(sys.argv[1]))
