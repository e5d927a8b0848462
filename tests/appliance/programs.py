"""Copies of the checkout, and programs run from them."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.downloads import CHECKOUT
from tests.sound.pulse import until

UV = (sys.executable, "-m", "uv")


def run(*command, env=None, cwd=None):
    """Standard error is folded into `stdout`."""
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.run(list(map(str, command)), env=os.environ | (env or {}), cwd=cwd, text=True, **pipes)


def output(*command, **how):
    done = run(*command, **how)
    assert done.returncode == 0, done.stdout
    return done.stdout


def copy_checkout(target):
    """What a clone holds, less the tests and the docs."""
    for folder in ("narrator", "scripts"):
        shutil.copytree(CHECKOUT / folder, target / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore", "requirements.lock", "requirements-dev.lock"):
        shutil.copy(CHECKOUT / name, target)
    return target


def until_ready(*command, env, cwd="/", stdin=subprocess.DEVNULL):
    """Start a narrator, end it as systemd would once it is ready, and return what it printed."""
    with tempfile.NamedTemporaryFile() as log:
        said = Path(log.name).read_text
        process = subprocess.Popen(list(map(str, command)), env=env, cwd=cwd, stdin=stdin, stdout=log, stderr=log)
        try:
            until(lambda: "Ready" in said() or process.poll() is not None, 180)
            process.send_signal(signal.SIGTERM)
            assert process.wait(30) == 0, said()
        finally:
            process.kill()
            process.wait()
        assert "Traceback" not in said()
        return said()
