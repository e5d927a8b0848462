"""What the server takes and refuses, and how it treats its viewers."""

import re
import socket
import time
from contextlib import ExitStack, closing
from dataclasses import replace

import pytest

from narrator.display import Content, server
from narrator.serving import live
from narrator.serving import server as serving_server
from tests.display.watching import Viewer, ask
from tests.playing import sport


@pytest.mark.parametrize("method", ["POST", "PUT", "DELETE", "PATCH", "HEAD", "OPTIONS"])
def test_any_method_but_get_is_refused(watch, method):
    watched = watch(sport())
    for path in ("/", "/state", "/events", "/next"):
        with ask(watched.port, path, method) as response:
            assert (response.status, response.headers["Allow"]) == (405, "GET")


def test_a_page_of_another_site_cannot_read_the_display(watch):
    port = watch(sport()).port
    for path in ("/", "/state", "/events"):
        with ask(port, path, Host=f"other.example:{port}") as response:
            assert response.status == 421 and b"phase" not in response.read()
        with ask(port, path, Host=f"localhost:{port}") as response:
            assert response.status == 200


def test_the_page_needs_nothing_that_an_old_television_lacks(watch):
    page = watch(sport()).get("/")
    assert not re.findall(r"\bgrid\b|var\(|\bgap:|-inline|\b(?:min|max|clamp)\(\d+[a-z]|=>|\b(?:let|const) ", page)


def test_no_file_is_served(watch):
    watched = watch(sport())
    assert {ask(watched.port, path).status for path in ("/style.css", "/../settings.toml", "/page/page.html")} == {404}


def test_a_malformed_request_is_refused_and_prints_nothing(watch, caplog):
    watched = watch(sport())
    with socket.create_connection(("127.0.0.1", watched.port)) as client:
        client.sendall(b"GET / HTTP/1.1\r\nCookie: " + b"x" * 9000 + b"\r\n\r\n")
        assert b" 400 " in client.recv(100)
    assert watched.state["phase"] == "night"
    assert not caplog.records


def test_a_viewer_gets_the_board_once_and_then_only_the_clock(watch):
    watched = watch(sport().until("speech"))
    with closing(Viewer(watched.port)) as viewer:
        assert [name for name, _ in viewer.until("clock", "1:00")] == ["board", "clock"]
        watched.game.play("wait 51")
        events = viewer.until("clock", "0:09")
        assert {name for name, _ in events} == {"clock"}
        assert events[-1][1] == {"text": "0:09", "share": 0.15, "ending": True}
        watched.game.play("foul 3")
        assert "Fouls: 1" in viewer.until("board", "")[-1][1]["html"]


def test_the_server_counts_the_seconds_down_by_itself_and_leaves_zero_to_the_game():
    game, listener = sport().until("speech"), socket.create_server(("127.0.0.1", 0))
    content = Content(game.console.language, game.table.view())
    with closing(server.Server(listener, content)) as serving, closing(Viewer(listener.getsockname()[1])) as viewer:
        serving.show(content, time.monotonic() + 1.2)
        viewer.until("clock", "0:01")
        serving.show(replace(content, names={1: "Fox"}), time.monotonic() - 5)
        viewer.until("board", "Fox")
        assert viewer.event()[1]["text"] == "0:01"


def test_a_quiet_game_still_sends_a_heartbeat(watch, monkeypatch):
    monkeypatch.setattr(live, "HEARTBEAT_SECONDS", 0.01)
    with closing(Viewer(watch(sport()).port)) as viewer:
        assert [viewer.event()[0] for _ in range(4)] == ["board", "clock", "clock", "clock"]


def admitted(port):
    """The next viewer that gets a place."""
    deadline = time.monotonic() + 30
    while (response := ask(port, "/events")).status != 200:
        response.close()
        assert time.monotonic() < deadline
    return response


def test_past_the_limit_a_viewer_is_refused_until_another_leaves(watch):
    watched = watch(sport())
    with ExitStack() as stack:
        viewers = [stack.enter_context(closing(Viewer(watched.port))) for _ in range(live.MAX_VIEWERS)]
        for path in ("/", "/events"):
            with ask(watched.port, path) as refusal:
                assert refusal.status == 503 and "100 viewers" in refusal.read().decode()
        watched.game.play("pause")
        viewers[-1].until("board", "Paused")
        viewers[0].close()
        admitted(watched.port).close()


def test_past_the_limit_the_oldest_idle_connection_makes_room(watch, monkeypatch):
    monkeypatch.setattr(server.Server, "max_connections", 3)
    watched = watch(sport())
    with ExitStack() as stack:
        clients = [stack.enter_context(socket.create_connection(("127.0.0.1", watched.port), 10)) for _ in range(4)]
        assert clients[0].recv(1) == b""
        clients[-1].sendall(b"GET /state HTTP/1.0\r\n\r\n")
        assert b" 200 " in clients[-1].recv(100)


def test_a_connection_that_asks_for_nothing_is_dropped(watch, monkeypatch):
    monkeypatch.setattr(serving_server, "PATIENCE_SECONDS", 0.05)
    with socket.create_connection(("127.0.0.1", watch(sport()).port), 10) as client:
        assert client.recv(1) == b""


def test_a_stalled_viewer_holds_nobody_up_and_loses_its_place(monkeypatch):
    monkeypatch.setattr(serving_server, "PATIENCE_SECONDS", 1)
    monkeypatch.setattr(live, "MAX_VIEWERS", 2)
    game, listener = sport().until("speech"), socket.create_server(("127.0.0.1", 0))
    content, port = Content(game.console.language, game.table.view()), listener.getsockname()[1]
    with closing(server.Server(listener, content)) as serving, closing(Viewer(port)), closing(Viewer(port)) as viewer:
        for number in range(30):
            # Enough to fill every buffer on the way to the viewer that does not read.
            serving.show(replace(content, names={2: f"Fox{number}" + "x" * 300_000}))
            viewer.until("board", f"Fox{number}x")
        admitted(port).close()


def test_a_bug_in_the_page_does_not_reach_the_game(watch, monkeypatch):
    monkeypatch.setattr(server.rendering, "board", lambda _: 1 / 0)
    watched = watch(sport())
    assert watched.state["phase"] == "night"
    watched.game.until("speech")
    assert watched.state["phase"] == "speech"
