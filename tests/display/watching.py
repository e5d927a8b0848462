"""A game with its display on, and viewers of it on the loopback."""

import http.client
import json
import socket

from narrator.host.public_display import PublicDisplay
from tests.playing import Game


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def ask(port, path, method="GET", **headers):
    connection = http.client.HTTPConnection("127.0.0.1", port, timeout=30)
    connection.request(method, path, headers=headers)
    return connection.getresponse()


class Viewer:
    """Reads the events that a page would get."""

    def __init__(self, port):
        self.response = ask(port, "/events")
        assert self.response.status == 200

    def event(self):
        name, data, _ = (self.response.readline().decode().partition(": ")[2].strip() for _ in range(3))
        return name, json.loads(data)

    def until(self, name, text):
        """All events, up to the first of that name that holds the text."""
        events = [self.event()]
        while events[-1][0] != name or text not in str(events[-1][1]):
            events.append(self.event())
        return events

    def close(self):
        self.response.close()


class DisplayedGame:
    """Shows each answer of a `Game`, as the console does."""

    def __init__(self, game: Game, live=False):
        self.game, self.port = game, free_port()
        self.display = PublicDisplay(None if live else game.console._clock)
        self.owes_news = False
        self.display.open(str(self.port), game.table, game.console.language)
        self.show()
        send = game.send
        game.send = lambda line: (send(line), self.show())[0]

    def show(self):
        self.display.show(self.game.table, self.game.console.language, owes_news=self.owes_news)

    def get(self, path):
        with ask(self.port, path) as response:
            assert response.status == 200
            return response.read().decode()

    @property
    def state(self):
        return json.loads(self.get("/state"))
