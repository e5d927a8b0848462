import numpy as np
import onnxruntime
import pytest
import soundfile

from narrator.cli import main
from narrator.errors import Problem
from narrator.hearing.models import ENCODER, MOONSHINE, SCORER
from narrator.install.moonshine import MoonshineModel
from tests.downloads import moonshine
from tests.install.mirror import MODEL_PATH, MOONSHINE_PATH

pytestmark = pytest.mark.devices

PART = MoonshineModel(MOONSHINE, "MIT")
DECODER = "decoder_model_merged_quantized.onnx"


def test_the_scorer_agrees_with_the_published_decoder():
    def session(name):
        return onnxruntime.InferenceSession(str(moonshine() / name))

    samples = np.random.default_rng(0).normal(0, 0.05, (1, 16000)).astype(np.float32)
    [sound] = session(ENCODER).run(None, {"input_values": samples})
    asked = {"input_ids": np.array([[1, 383, 5059, 1353]]), "encoder_hidden_states": sound}
    decoder, nothing = session(DECODER), np.zeros((0, 8, 1, 36), np.float32)
    no_cache = {value.name: nothing for value in decoder.get_inputs()} | {"use_cache_branch": np.array([False])}
    [published], [ours] = decoder.run(["logits"], no_cache | asked), session(SCORER).run(None, asked)
    assert np.abs(ours - published).mean() < 0.05 * published.std()


def test_a_changed_file_is_refused_and_alone_is_fetched_again(mirror, second_opinion):
    path = f"{MOONSHINE_PATH}/onnx/{ENCODER}"
    whole, mirror.files[path] = mirror.files[path], mirror.files[path][:-1] + b"?"
    with pytest.raises(Problem, match=f"{ENCODER} is missing, damaged"):
        PART.fetch()
    assert not PART.installed
    mirror.files[path] = whole
    mirror.asked.clear()
    PART.fetch()
    assert mirror.asked == [(path, None)]
    assert PART.works()
    assert sorted(path.name for path in PART.path.parent.iterdir()) == [".lock", MOONSHINE]


def test_another_machines_models_folder_needs_no_network_and_mends_a_damaged_copy(mirror):
    for _ in range(2):
        assert not PART.works()
        assert PART.copy_from(moonshine().parent)
        assert PART.works()
        (PART.path / SCORER).write_bytes(b"cut")
    assert not mirror.asked


def test_listen_fetches_it_once_though_vosks_model_cannot_be_had(mirror, second_opinion, tmp_path, capsys):
    del mirror.files[MODEL_PATH]
    soundfile.write(tmp_path / "silence.wav", np.zeros(16000), 16000)
    assert main(["listen", str(tmp_path / "absent.wav")]) == 2
    assert not mirror.asked
    for fetches in (True, False):
        mirror.asked.clear()
        assert main(["listen", str(tmp_path / "silence.wav")]) == 0
        out, err = capsys.readouterr()
        assert (out, "checked by Moonshine" in err, bool(mirror.asked)) == ("", True, fetches)
