import subprocess
import sys
from functools import cache

import numpy as np
import pytest
import soundfile

from narrator import language, rulesets
from narrator.host.demo import Demo
from narrator.language import script
from tests.downloads import english_voice
from tests.sound.pulse import Pulse, until


class Silence:
    def play(self, cues):
        pass

    def wait(self, seconds):
        pass


load_rules, load_language = cache(rulesets.load), cache(language.load)


def transcript(capsys, rules, players, code="en", seed=1):
    demo = Demo(load_rules(rules), players, load_language(code), Silence(), seed)
    demo.run()
    ending = script.spoken(
        script.cues(load_language(code).within(demo.table.state.rules.vocabulary), demo.table.state.prompt)
    )
    lines = capsys.readouterr().out.splitlines()
    assert lines[-1] == ending[-1]
    return lines


@pytest.mark.parametrize("code", ["en", "ru", "de", "ar"])
@pytest.mark.parametrize("rules", rulesets.BUILT_IN)
def test_every_ruleset_plays_to_its_end_at_every_head_count(capsys, rules, code):
    sizes = rulesets.load(rules).cast
    for players in range(sizes.min_players, sizes.max_players + 1):
        assert len(transcript(capsys, rules, players, code, seed=f"{code} {players}")) > 10


def test_a_seed_gives_one_game(capsys):
    games = [transcript(capsys, "sport", 10, seed=seed) for seed in (1, 1, 2)]
    assert games[0] == games[1] != games[2]


def demo(*flags):
    english_voice()
    return [sys.executable, "-m", "narrator", "demo", *map(str, flags)]


@pytest.mark.devices
def test_the_demo_writes_a_game_with_sound(tmp_path):
    flags = ("--rules", "party", "--players", 4, "--out", tmp_path / "game.flac")
    done = subprocess.run(demo(*flags), capture_output=True, text=True, check=True)
    sound, rate = soundfile.read(tmp_path / "game.flac")
    assert "Traceback" not in done.stderr
    assert len(sound) / rate > len(done.stdout.splitlines())
    assert np.mean(np.abs(sound) > 0.003) > 0.4


@pytest.mark.devices
def test_the_demo_plays_to_the_speaker():
    with Pulse() as pulse, pulse.record() as tape, subprocess.Popen(demo(), env=pulse.env) as process:
        try:
            assert until(lambda: tape.loud_seconds() > 1, 60)
        finally:
            process.kill()
