"""The display's page, its updates and `/state`."""

import asyncio
import math
import socket
import time
from dataclasses import replace

from aiohttp import web

from narrator.display import rendering
from narrator.display.content import Content
from narrator.language import Language
from narrator.serving.live import LiveServer, event, policy_for


class Server(LiveServer):
    """Serves on `listener` until it is closed. `show` and `close` are for the game's thread."""

    policy = policy_for(rendering.SCRIPT)

    def __init__(self, listener: socket.socket, content: Content) -> None:
        super().__init__(listener)
        self._shown: tuple[Content, float | None] = (content, None)
        self._board = ""
        self._rendered: Content | None = None
        self._next_second: asyncio.TimerHandle | None = None
        self.loop.call_soon(self._publish)  # As a callback, so that a bug in the page cannot end the server.
        self.start()

    @property
    def language(self) -> Language:
        return self._shown[0].language

    def show(self, content: Content, deadline: float | None = None) -> None:
        """Cheap if nothing has changed. With the timer's `deadline`, on `time.monotonic`, the server counts the
        seconds down itself: the game's loop wakes for keys, so the moments of its calls would give them away."""
        if deadline is not None:
            content = replace(content, view=replace(content.view, seconds=None))
        if (content, deadline) != self._shown:
            self._shown = (content, deadline)
            self.loop.call_soon_threadsafe(self._publish)

    def _publish(self) -> None:
        """Wake the viewers if the page has changed, and come back when the timer's next second is due."""
        content, deadline = self._shown
        now = _timed(content, deadline)
        if content is not self._rendered:
            about = content.language.about
            fields = {"html": rendering.board(now), "lang": about.code, "dir": about.direction}
            self._rendered, self._board = content, event("board", fields)
        self.tell_viewers(self._board, event("clock", rendering.clock(now.view)))
        if self._next_second:
            self._next_second.cancel()
        if deadline is not None and (seconds := now.view.seconds or 0) > 1:
            self._next_second = self.loop.call_at(deadline - seconds + 1, self._publish)

    def page(self, request: web.BaseRequest) -> str:
        return rendering.page(_timed(*self._shown), overlay="overlay" in request.query)

    async def answer(self, request: web.BaseRequest) -> web.StreamResponse:
        if (request.method, request.path) == ("GET", "/state"):
            return web.json_response(rendering.state(_timed(*self._shown)))
        return await super().answer(request)


def _timed(content: Content, deadline: float | None) -> Content:
    if deadline is None:
        return content
    # Zero is left to the game: it would show for as long as the loop is late, and a key can make it late.
    return replace(content, view=replace(content.view, seconds=max(1, math.ceil(deadline - time.monotonic()))))
