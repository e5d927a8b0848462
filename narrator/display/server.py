"""The web server. It has a thread of its own, so the game never waits for a viewer."""

import asyncio
import json
import logging
import math
import socket
import threading
import time
from contextlib import suppress
from dataclasses import replace

from aiohttp import web
from aiohttp.http import HttpProcessingError

from narrator.display import rendering
from narrator.display.content import Content

MAX_VIEWERS = 100
MAX_CONNECTIONS = 150
"""Viewers included. The game needs file descriptors too, and macOS gives a process 256."""
MAX_REQUESTS_A_SECOND = 200
HEARTBEAT_SECONDS = 5
"""A viewer hears something this often, so that it can tell a quiet game from a lost connection."""
PATIENCE_SECONDS = 20
"""A connection that asks for nothing, or takes nothing, is dropped after this."""

_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": rendering.POLICY,
    "X-Content-Type-Options": "nosniff",
}
_log = logging.getLogger(__name__)
# A malformed request is not our bug, and its traceback would land on the host's terminal.
_log.addFilter(lambda record: not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError)))


class Server:
    """Serves on `listener` until it is closed. `show` and `close` are for the game's thread."""

    def __init__(self, listener: socket.socket, content: Content) -> None:
        self._listener = listener
        self._shown: tuple[Content, float | None] = (content, None)
        self._viewers: set[asyncio.Event] = set()
        self._board = self._clock = ""
        self._rendered: Content | None = None
        self._next_second: asyncio.TimerHandle | None = None
        self._closing = asyncio.Event()
        self._loop = asyncio.SelectorEventLoop()
        self._thread = threading.Thread(target=self._run, name="display", daemon=True)
        self._thread.start()

    def show(self, content: Content, deadline: float | None = None) -> None:
        """Cheap if nothing has changed. With the timer's `deadline`, on `time.monotonic`, the server counts the
        seconds down itself: the game's loop wakes for keys, so the moments of its calls would give them away."""
        if deadline is not None:
            content = replace(content, view=replace(content.view, seconds=None))
        if (content, deadline) != self._shown:
            self._shown = (content, deadline)
            self._loop.call_soon_threadsafe(self._publish)

    def close(self) -> None:
        if self._thread.is_alive():
            self._loop.call_soon_threadsafe(self._closing.set)
            self._thread.join()

    def _run(self) -> None:
        with self._listener, asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve())

    async def _serve(self) -> None:
        server = web.Server(
            self._answer, handler_cancellation=True, keepalive_timeout=PATIENCE_SECONDS, logger=_log, access_log=None
        )
        self._loop.call_soon(self._publish)  # As a callback, so that a bug in the page cannot end this thread.
        accepting = asyncio.create_task(self._accept(server))
        await self._closing.wait()
        accepting.cancel()
        for connection in server.connections:
            if connection.transport:
                connection.transport.abort()
        await server.shutdown(1)

    async def _accept(self, server: web.Server) -> None:
        """aiohttp's own loop would take any number of connections, at any rate."""
        self._listener.setblocking(False)
        if hasattr(socket, "TCP_USER_TIMEOUT"):
            # A phone that has left the room would otherwise keep its place for a quarter of an hour.
            self._listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, int(PATIENCE_SECONDS * 1000))
        while True:
            with suppress(OSError):
                client, _ = await self._loop.sock_accept(self._listener)
                if len(server.connections) >= MAX_CONNECTIONS:
                    client.close()
                else:
                    await self._loop.connect_accepted_socket(server, client)
            await asyncio.sleep(1 / MAX_REQUESTS_A_SECOND)

    def _publish(self) -> None:
        """Wake the viewers if the page has changed, and come back when the timer's next second is due."""
        content, deadline = self._shown
        now, before = _timed(content, deadline), (self._board, self._clock)
        if content is not self._rendered:
            self._rendered, self._board = content, _event("board", _board_fields(now))
        self._clock = _event("clock", rendering.clock(now.view))
        if (self._board, self._clock) != before:
            for changed in self._viewers:
                changed.set()
        if self._next_second:
            self._next_second.cancel()
        if deadline is not None and (seconds := now.view.seconds or 0) > 1:
            self._next_second = self._loop.call_at(deadline - seconds + 1, self._publish)

    async def _answer(self, request: web.BaseRequest) -> web.StreamResponse:
        content = _timed(*self._shown)
        if request.method != "GET":
            response = web.Response(status=405, headers={"Allow": "GET"})
        elif request.path == "/state":
            response = web.json_response(rendering.state(content))
        elif request.path not in ("/", "/events"):
            response = web.Response(status=404)
        elif len(self._viewers) >= MAX_VIEWERS:
            full = content.language.text("display.full", count=MAX_VIEWERS)
            response = web.Response(status=503, text=full, headers={"Retry-After": "10", "Refresh": "10"})
        elif request.path == "/events":
            return await self._stream(request)
        else:
            page = rendering.page(content, overlay="overlay" in request.query)
            response = web.Response(text=page, content_type="text/html")
        response.headers.update(_HEADERS)
        response.force_close()
        return response

    async def _stream(self, request: web.BaseRequest) -> web.StreamResponse:
        """Server-sent events. Nothing is queued: a slow viewer skips to the present."""
        response = web.StreamResponse(headers={**_HEADERS, "Content-Type": "text/event-stream"})
        changed, sent = asyncio.Event(), ""
        self._viewers.add(changed)
        try:
            await response.prepare(request)
            while True:
                changed.clear()
                update, sent = self._clock if sent == self._board else self._board + self._clock, self._board
                async with asyncio.timeout(PATIENCE_SECONDS):
                    await response.write(update.encode())
                with suppress(TimeoutError):
                    async with asyncio.timeout(HEARTBEAT_SECONDS):
                        await changed.wait()
        except OSError:
            if request.transport:
                request.transport.abort()
            return response
        finally:
            self._viewers.discard(changed)


def _timed(content: Content, deadline: float | None) -> Content:
    if deadline is None:
        return content
    # Zero is left to the game: it would show for as long as the loop is late, and a key can make it late.
    return replace(content, view=replace(content.view, seconds=max(1, math.ceil(deadline - time.monotonic()))))


def _board_fields(content: Content) -> dict[str, str]:
    about = content.language.about
    return {"html": rendering.board(content), "lang": about.code, "dir": about.direction}


def _event(name: str, fields: object) -> str:
    return f"event: {name}\ndata: {json.dumps(fields)}\n\n"
