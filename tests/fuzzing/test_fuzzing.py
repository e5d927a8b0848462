"""A quick run of the fuzzer, and the faults that are too particular for it to find."""

import os
import random
import subprocess
import sys
import tracemalloc

import pytest

from narrator import language
from narrator.errors import Problem, Worded
from narrator.files import MAX_TOML_BYTES, read_toml
from narrator.records import roster
from tests.downloads import CHECKOUT
from tests.fuzzing.mutations import mutated

CASES = {"journal": 25, "ruleset": 40, "language": 8, "roster": 40, "list": 40, "settings": 20, "tournament": 10}


def python(folder, *arguments):
    env = os.environ | {"PYTHONPATH": str(CHECKOUT), "OPENBLAS_NUM_THREADS": "1"}
    return subprocess.run([sys.executable, *arguments], cwd=folder, env=env, capture_output=True, text=True)


@pytest.mark.parametrize("reader", CASES)
def test_a_mutated_file_is_used_or_refused_and_never_crashes(reader, tmp_path):
    done = python(tmp_path, "-m", "tests.fuzzing.fuzz", reader, str(CASES[reader]))
    assert done.stdout == f"{reader}: {CASES[reader]} cases, 0 kinds of fault\n", done.stderr


def test_the_fuzzer_finds_a_reader_that_takes_too_much_memory(tmp_path):
    greedy = "fuzz.READERS['x'] = (lambda: [b'a = 1'], lambda content: bytearray(2 << 30))"
    done = python(tmp_path, "-c", f"from tests.fuzzing import fuzz; {greedy}; fuzz.fuzz('x', 2)")
    assert "MemoryError" in done.stdout and (tmp_path / "x-0").exists()


def test_mutations_are_seeded_and_varied():
    sample = (CHECKOUT / "tests/rulesets/friday-v1.toml").read_bytes()
    first, second = ([mutated(sample, random.Random(seed)) for seed in range(50)] for _ in range(2))
    assert first == second and len(set(first)) > 40


@pytest.mark.parametrize("shape", ["{} = 1", "[{}]", "[[{}]]", "x = {{ {} = 1 }}", 'x = """a""""\n{} = 1', "{}"])
@pytest.mark.parametrize("part", ["a", ' "a.#" ', "'\"'", '"\\""'])
def test_a_long_dotted_key_is_refused_in_little_memory(shape, part, tmp_path):
    (path := tmp_path / "deep.toml").write_text(shape.format(".".join([part] * 3000)))
    tracemalloc.start()
    with pytest.raises(Worded) as refusal:
        read_toml(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert refusal.value.key == "files.toml.too_deep" and peak < 2 * MAX_TOML_BYTES


def test_dots_in_a_text_or_a_comment_are_no_key(tmp_path):
    dotted = "a." * 50 + "a = 1"
    (path := tmp_path / "dots.toml").write_text(
        f"# {dotted}\nx = '{dotted}'\ny = '''\n{dotted}'''\nz = \"\"\"\n{dotted}\"\"\""
    )
    assert read_toml(path) == dict.fromkeys("xyz", dotted)


@pytest.mark.parametrize("code", ["ru", "de", "ar"])
@pytest.mark.parametrize("content", ["players = [{ name = 1 }]", "players = [{ name = '' }]", "colour = 1", "\ud800"])
def test_a_files_fault_is_worded_in_the_tables_language(code, content, tmp_path):
    (path := tmp_path / "players.toml").write_bytes(content.encode(errors="surrogatepass"))
    with pytest.raises(Worded) as refusal:
        roster.Roster.load(path)
    text = refusal.value.text(language.load(code))
    assert str(path) in text and not {"is", "must", "cannot", "key"} & set(text.split())


def test_the_limits_in_the_messages_are_the_real_ones(tmp_path):
    (path := tmp_path / "large.toml").write_bytes(b"#" * (MAX_TOML_BYTES + 1))
    with pytest.raises(Problem, match=f"{MAX_TOML_BYTES:,} bytes"):
        read_toml(path)
    assert f"{roster.MAX_PLAYERS:,}" in str(Worded("files.roster.full"))
