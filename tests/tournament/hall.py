"""The hall's page, served by the real command."""

import html
import os
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.request import ProxyHandler, build_opener


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


class Hall:
    def __init__(self, url):
        self.url = url

    @property
    def page(self):
        with build_opener(ProxyHandler({})).open(self.url, timeout=30) as answer:
            return answer.read().decode()

    @property
    def rows(self):
        """The other cells of each player and team, by name."""
        rows = (re.findall(r"<td.*?>(.*?)</td>", row, re.S) for row in self.page.split("<tr")[1:])
        texts = ([html.unescape(re.sub("<.*?>", "", cell)) for cell in row] for row in rows if row)
        return {name: [place, *rest] for place, name, *rest in texts}


@contextmanager
def hall(folder, home, *flags):
    port = free_port()
    command = [sys.executable, "-m", "narrator", "tournament", "standings", folder, "--display", str(port), *flags]
    environment = {**os.environ, "NARRATOR_HOME": str(home)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert f"http://127.0.0.1:{port}/" in process.stdout.readline()
            yield Hall(f"http://127.0.0.1:{port}/")
        finally:
            process.terminate()
