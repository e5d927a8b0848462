import shutil
from contextlib import closing

import pytest

from narrator import folders, language, rulesets
from narrator.cli import main
from narrator.install import first_run, installed_model, installed_voice, warming
from narrator.language.prerender import game_lines, host_lines
from narrator.sound import cache
from narrator.sound.voice import Voice
from tests.install.mirror import ENCODER_PATH, MODEL, MODEL_PATH, MOONSHINE_PATH, VOICE, VOICE_PATH, model_zip

devices = pytest.mark.devices


@pytest.fixture
def install(capsys):
    def run(*arguments):
        code = main(["install", *map(str, arguments)])
        return code, "".join(capsys.readouterr())

    return run


@pytest.fixture
def english():
    return language.load("en")


@devices
def test_a_language_is_installed_once_listed_and_mended(install, mirror, voice, second_opinion, published, english):
    assert f"voice {VOICE}: not installed; licence: public domain" in install("--list")[1]
    mirror.cuts = [None, 5_000_000]
    for code, printed in (install("en"), install("--list")):
        assert code == 0
        assert f"voice {VOICE}: 64 MB; licence: public domain" in printed
        assert f"model {MODEL}: 1 MB; licence: Apache 2.0" in printed
        assert "model moonshine-tiny: 52 MB; licence: MIT" in printed
    assert installed_model(english) == folders.models() / MODEL
    installed_voice(english).write_bytes(b"damaged")
    mirror.asked.clear()
    assert install("en")[0] == 0
    assert installed_voice(english).read_bytes() == voice.read_bytes()
    assert MODEL_PATH not in dict(mirror.asked)


@devices
def test_a_damaged_voice_is_not_installed_and_the_model_still_is(install, mirror, voice, english):
    mirror.files[VOICE_PATH] = b"<html>"
    code, printed = install("en")
    assert code == 2
    assert "is damaged" in printed
    assert "espeak-ng" in printed
    assert [path.name for path in folders.voices().iterdir()] == [".lock"]
    assert installed_model(english)


@devices
def test_a_memory_stick_needs_no_network(install, mirror, voice, english, tmp_path):
    stick = tmp_path / "stick"
    stick.mkdir()
    shutil.copy(voice, stick)
    (stick / f"{MODEL}.zip").write_bytes(model_zip())
    code, printed = install("en", "--from", stick)
    assert (code, ".onnx.json is missing" in printed) == (2, True)
    shutil.copy(f"{voice}.json", stick / f"en_en_US_ljspeech_medium_{VOICE}.onnx.json")
    assert install("en", "--from", stick)[0] == 0
    with closing(Voice.load(english)) as loaded:
        assert loaded.name == VOICE
    assert installed_model(english)
    assert not mirror.asked


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        ("xx", "no language"),
        ("en --from gone", "no file or folder gone"),
        ("en --from notes.txt", "does not hold"),
        ("en --from de_DE-thorsten-medium.onnx", 'for "de"'),
        ("--list --warm", "no other flag"),
        ("en --voice a.onnx", "goes with --warm"),
        ("en", "--from FILE_OR_FOLDER"),
    ],
)
def test_a_mistake_gets_its_cause(install, mirror, tmp_path, monkeypatch, arguments, why):
    mirror.stop()
    monkeypatch.chdir(tmp_path)
    for name in ("notes.txt", "de_DE-thorsten-medium.onnx"):
        (tmp_path / name).touch()
    code, printed = install(*arguments.split())
    assert code == 2
    assert why in printed


def test_warming_leaves_no_line_to_render_or_says_why(install, english, tmp_path, monkeypatch):
    def some(spoken, rules):
        return game_lines(spoken, rules)[::40]

    monkeypatch.setattr(warming, "game_lines", some)
    monkeypatch.setattr(warming, "host_lines", lambda spoken, rules: host_lines(spoken, rules)[:2])
    (tmp_path / "model.zip").write_bytes(model_zip())
    with monkeypatch.context() as full_disk:
        full_disk.setattr(cache, "SPARE_BYTES", 1 << 60)
        code, printed = install("en", "--from", tmp_path / "model.zip", "--warm")
        assert (code, "cannot write the phrase cache" in printed) == (2, True)
    assert install("en", "--from", tmp_path / "model.zip", "--warm")[0] == 0
    with closing(Voice.load(english)) as loaded:
        lines = [line for name in rulesets.BUILT_IN for line in some(english, rulesets.load(name))]
        lines += english.say("host.unsure")
        assert len(lines) > 20
        assert all(loaded.request(line.text).done() for line in lines)


@devices
@pytest.mark.parametrize("model_is_there", [True, False])
def test_only_the_first_run_uses_the_network(mirror, voice, second_opinion, published, english, model_is_there):
    if not model_is_there:
        del mirror.files[MODEL_PATH]
    said = []
    first_run(english, said.append)
    assert installed_voice(english)
    assert bool(installed_model(english)) == model_is_there
    assert ("Nothing is lost" in "".join(said)) != model_is_there
    mirror.asked.clear()
    first_run(english, pytest.fail)
    assert not mirror.asked


@devices
def test_a_demo_fetches_the_voice_and_the_first_game_the_model(mirror, voice, english):
    first_run(english, print, own_model=True)
    assert (bool(installed_voice(english)), installed_model(english)) == (True, None)
    first_run(english, print)
    assert installed_model(english)


def test_a_first_run_with_no_network_says_so_and_goes_on(mirror, english):
    mirror.stop()
    said = []
    first_run(english, said.append)
    assert len(said) == 2
    assert "is there a network?" in said[1]


def test_with_an_own_voice_each_model_is_tried_once(mirror, english):
    mirror.files.clear()
    first_run(english, print, own_voice=True, own_model=True)
    assert not mirror.asked
    for _ in range(2):
        first_run(english, print, own_voice=True)
    assert [path for path, _ in mirror.asked] == [MODEL_PATH, f"{MOONSHINE_PATH}/tokenizer.json", ENCODER_PATH]
