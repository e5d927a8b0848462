"""The locks install on each platform with no compiler, and agree with pyproject.toml and with the code."""

import ast
import re
import shutil
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest

from narrator.doctor.software import LIBRARIES
from tests.appliance.programs import CHECKOUT, UV, output, run

LOCKS = ("requirements.lock", "requirements-dev.lock")
PURE_PYTHON_SDIST = "srt"
BOOKWORM_PI = ("aarch64-manylinux_2_36", "3.11")
DESKTOPS = ("aarch64-apple-darwin", "x86_64-apple-darwin", "x86_64-pc-windows-msvc", "x86_64-manylinux_2_36")
PLATFORMS = [
    BOOKWORM_PI,
    ("aarch64-manylinux_2_40", "3.13"),  # Trixie's glibc is 2.41, so it takes these wheels too.
    *((desktop, python) for desktop in DESKTOPS for python in ("3.11", "3.13")),
]


def resolve(lock, platform, python, target, sdist=PURE_PYTHON_SDIST):
    where = ("--target", target, "--python", sys.executable, "--python-platform", platform, "--python-version", python)
    wheels = ("--only-binary", ":all:", "--no-binary", sdist, "--require-hashes")
    return run(*UV, "pip", "install", "--dry-run", *where, *wheels, "-r", lock, env={"MACOSX_DEPLOYMENT_TARGET": "14"})


def imported(*folders):
    names = set()
    for path in (path for folder in folders for path in (CHECKOUT / folder).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                names |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                names.add(node.module)
    return {name.partition(".")[0] for name in names} - sys.stdlib_module_names - {"narrator", "tests"}


def plain_names(requirements):
    return {re.match(r"[\w-]+", one)[0].lower().replace("_", "-") for one in requirements}


@pytest.mark.parametrize(("platform", "python"), PLATFORMS)
def test_the_lock_resolves_to_wheels(platform, python, tmp_path):
    done = resolve(CHECKOUT / "requirements.lock", platform, python, tmp_path)
    assert done.returncode == 0, done.stdout
    assert all(f"+ {name}==" in done.stdout for name in ("vosk", "piper-tts", "pygame-ce", "pocketsphinx"))


def test_a_package_with_no_wheel_fails_that_check(tmp_path):
    done = resolve(CHECKOUT / "requirements.lock", *BOOKWORM_PI, tmp_path, sdist="unused")
    assert done.returncode and PURE_PYTHON_SDIST in done.stdout


def test_a_platform_with_no_wheels_fails_that_check(tmp_path):
    done = resolve(CHECKOUT / "requirements.lock", "aarch64-manylinux_2_17", "3.11", tmp_path)
    assert done.returncode and "wheels" in done.stdout


def test_the_locks_hold_what_pyproject_asks_for_and_name_no_host(tmp_path):
    (tmp_path / "scripts").mkdir()
    for name in (*LOCKS, "pyproject.toml", "scripts/lock"):
        shutil.copy(CHECKOUT / name, tmp_path / name)
    (tmp_path / ".venv").symlink_to(sys.prefix)
    output(tmp_path / "scripts/lock")
    for name in LOCKS:
        ours, fresh = ((folder / name).read_text() for folder in (CHECKOUT, tmp_path))
        assert re.findall(r"(?m)^\w.*", ours) == re.findall(r"(?m)^\w.*", fresh), "run scripts/lock"
        assert "://" not in ours


def test_the_dependencies_are_what_the_code_imports():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())
    providers = packages_distributions()
    needed = plain_names(project["project"]["dependencies"])
    assert plain_names(providers[module][0] for module in imported("narrator")) == needed
    assert imported("narrator") == set(LIBRARIES), "the doctor's list"
    for_tests = plain_names(providers[module][0] for module in imported("tests", "scripts") if module in providers)
    assert for_tests <= needed | plain_names(project["dependency-groups"]["dev"])
