"""scripts/host and scripts/test. apt, sudo and Python are stand-ins that note their calls."""

import shutil
import sys
from pathlib import Path

import pytest

from tests.appliance.programs import CHECKOUT, copy_checkout, output, run

STAND_INS = {
    "apt-get": 'for word; do touch -- "$BENCH/installed/$word"; done',
    "dpkg-query": 'for name; do :; done; [ -e "$BENCH/installed/$name" ] && echo install ok installed',
    "sudo": 'exec "$@"',
    "id": "echo 1000",
}
PYTHON = """case $2 in
venv) mkdir -p "$4/bin"; rm -f "$4"/*.done; for name in python pip narrator; do cp "$0" "$4/bin/$name"; done ;;
pip) [ ! -e "$BENCH/offline" ] ;;
import*) echo "$0" ;;
esac"""


class Bench:
    def __init__(self, folder):
        self.folder, self.tools = folder, folder / "tools"
        self.checkout = copy_checkout(folder / "club's narrator")
        for name in ("installed", "tools"):
            (folder / name).mkdir()
        for name in ("cat", "cksum", "cp", "dirname", "env", "grep", "mkdir", "rm", "touch"):
            (self.tools / name).symlink_to(shutil.which(name))
        for name, body in {**STAND_INS, "python3": PYTHON}.items():
            (self.tools / name).write_text(f'#!/bin/sh\necho "${{0##*/}} $*" >>"$BENCH/calls"\n{body}\n')
            (self.tools / name).chmod(0o755)

    def run(self, script, *arguments):
        (self.folder / "calls").write_text("")
        env = {"PATH": str(self.tools), "BENCH": str(self.folder)}
        self.done = run(self.checkout / "scripts" / script, *arguments, env=env, cwd="/")
        calls = (self.folder / "calls").read_text().splitlines()
        return [call for call in calls if not call.startswith(("dpkg-query", "id", "python3 -c"))]


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)


def test_the_first_run_sets_up_and_the_second_only_plays(bench):
    (bench.folder / "installed/espeak-ng").touch()
    calls = bench.run("host", "--names", "Fox, Owl")
    (apt,) = [call for call in calls if call.startswith("sudo") and "install" in call]
    assert "libportaudio2" in apt and "espeak-ng" not in apt
    assert any(f"--require-hashes --requirement {bench.checkout}/requirements.lock" in call for call in calls)
    assert calls[-1] == "narrator play --names Fox, Owl"
    assert bench.run("host") == ["narrator play"]


def test_hosting_and_testing_share_one_venv(bench):
    bench.run("host")
    calls = bench.run("test", "-k", "lock")
    assert any("requirements-dev.lock" in call for call in calls) and not any("-m venv" in call for call in calls)
    assert bench.run("test", "-x") == ["python -m pytest -x"]
    assert bench.run("host") == ["narrator play"]


def test_a_changed_lock_is_installed_and_a_failed_install_is_tried_again(bench):
    bench.run("host")
    with (bench.checkout / "requirements.lock").open("a") as lock:
        lock.write("# newer\n")
    (bench.folder / "offline").touch()
    assert "narrator play" not in bench.run("host")
    assert bench.done.returncode == 2 and "network" in bench.done.stdout
    (bench.folder / "offline").unlink()
    assert any("requirements.lock" in call for call in bench.run("host"))


def test_a_moved_checkout_gets_a_new_venv(bench):
    bench.run("host")
    bench.checkout = bench.checkout.rename(bench.folder / "moved")
    assert f"python3 -m venv --clear {bench.checkout}/.venv" in bench.run("host")
    assert bench.run("host") == ["narrator play"]


def test_with_no_apt_the_packages_are_named_once(bench):
    (bench.tools / "apt-get").unlink()
    assert bench.run("host")[-1] == "narrator play"
    assert "no apt" in bench.done.stdout and "libportaudio2" in bench.done.stdout
    bench.run("host")
    assert bench.done.stdout == ""


def test_with_no_sudo_the_command_for_root_is_given(bench):
    (bench.tools / "sudo").unlink()
    assert bench.run("host") == []
    assert bench.done.returncode == 2 and "As root, run: apt-get install libportaudio2" in bench.done.stdout


def test_a_real_python_is_found():
    script = "checkout=.; . scripts/setup.sh; find_python"
    found = output("sh", "-c", script, cwd=CHECKOUT, env={"PATH": str(Path(sys.executable).parent) + ":/bin"})
    assert Path(found.strip()).parent == Path(sys.executable).parent


def test_shellcheck_passes_every_script():
    files = [path for path in (CHECKOUT / "scripts").rglob("*") if path.is_file()]
    scripts = [path for path in files if path.read_bytes().startswith((b"#!/bin/", b"# shellcheck"))]
    assert {"host", "test", "lock", "install-pi", "launcher", "usb-sound"} <= {path.name for path in scripts}
    assert output("shellcheck", "--external-sources", *scripts, cwd=CHECKOUT) == ""
