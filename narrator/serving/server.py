"""A web server with a thread of its own, so that the game never waits for a visitor."""

import asyncio
import base64
import hashlib
import logging
import socket
import ssl
import threading
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from aiohttp import web
from aiohttp.http import HttpProcessingError

from narrator.serving import machine

MAX_CONNECTIONS_A_SECOND = 200
PATIENCE_SECONDS = 20
"""A connection that asks for nothing, or takes nothing, is dropped after this."""
_TLS_HANDSHAKE = b"\x16"

_log = logging.getLogger(__name__)
# A malformed request is not our bug, and its traceback would land on the host's terminal.
_log.addFilter(lambda record: not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError | OSError)))


def script_hash(source: str) -> str:
    """How a content security policy names the one script that a page may run."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


@dataclass
class _Client:
    connection: socket.socket
    opening: asyncio.Task[None]
    is_kept: bool = False


class WebServer(ABC):
    """Serves on `listener` from `start` until `close`. All else runs on the server's thread."""

    max_connections: int
    """The game needs file descriptors too, and macOS gives a process 256."""
    policy: str
    """The content security policy."""

    def __init__(self, listener: socket.socket, tls: ssl.SSLContext | None = None) -> None:
        self._listener, self._tls = listener, tls
        self._clients: dict[tuple[str, int], _Client] = {}
        self._closing = asyncio.Event()
        self.loop = asyncio.SelectorEventLoop()
        self._thread = threading.Thread(target=self._run, name=type(self).__name__, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        if self._thread.is_alive():
            self.loop.call_soon_threadsafe(self._closing.set)
            self._thread.join()

    @abstractmethod
    async def answer(self, request: web.BaseRequest) -> web.StreamResponse: ...

    def keep(self, request: web.BaseRequest) -> None:
        """This connection stays open for further requests, and is never dropped to make room."""
        if client := self._client_of(request):
            client.is_kept = True

    async def stream(
        self, request: web.BaseRequest, changed: asyncio.Event, news: Callable[[], str], heartbeat: float
    ) -> web.StreamResponse:
        """Server-sent events, after each change and at every heartbeat. A slow reader skips to the present.
        Empty news ends the stream."""
        response = web.StreamResponse(headers={**self._headers, "Content-Type": "text/event-stream"})
        response.force_close()
        self.keep(request)
        try:
            await response.prepare(request)
            while text := news():
                changed.clear()
                async with asyncio.timeout(PATIENCE_SECONDS):
                    await response.write(text.encode())
                with suppress(TimeoutError):
                    async with asyncio.timeout(heartbeat):
                        await changed.wait()
        except OSError:
            if request.transport:
                request.transport.abort()
        return response

    @property
    def _headers(self) -> dict[str, str]:
        return {
            "Cache-Control": "no-store",
            "Content-Security-Policy": self.policy,
            "X-Content-Type-Options": "nosniff",
        }

    def _client_of(self, request: web.BaseRequest) -> _Client | None:
        return self._clients.get(request.get_extra_info("peername", ())[:2])

    def _run(self) -> None:
        with self._listener, asyncio.Runner(loop_factory=lambda: self.loop) as runner:
            runner.run(self._serve())

    async def _serve(self) -> None:
        server = web.Server(
            self._guarded,
            handler_cancellation=True,
            keepalive_timeout=PATIENCE_SECONDS,
            lingering_time=0,
            auto_decompress=False,
            logger=_log,
            access_log=None,
        )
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
                connection, peer = await self.loop.sock_accept(self._listener)
                if self._make_room():
                    self._clients[peer[:2]] = _Client(connection, asyncio.create_task(self._open(server, connection)))
                else:
                    connection.close()
            await asyncio.sleep(1 / MAX_CONNECTIONS_A_SECOND)

    def _make_room(self) -> bool:
        """When full, the address that holds most places loses its oldest. So a crowd cannot keep a newcomer out."""
        self._clients = {peer: it for peer, it in self._clients.items() if it.connection.fileno() >= 0}
        if len(self._clients) < self.max_connections:
            return True
        spare = [peer for peer, it in self._clients.items() if not it.is_kept]
        held = Counter(address for address, _ in spare)
        if spare:
            with suppress(OSError):
                self._clients.pop(max(spare, key=lambda peer: held[peer[0]])).connection.shutdown(socket.SHUT_RDWR)
        return bool(spare)

    async def _open(self, server: web.Server, connection: socket.socket) -> None:
        is_open = False
        try:
            with suppress(OSError):
                # asyncio does this only for a socket that names its protocol, and an accepted one may not.
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                async with asyncio.timeout(PATIENCE_SECONDS):
                    tls = self._tls if self._tls and await self._first_byte(connection) == _TLS_HANDSHAKE else None
                    await self.loop.connect_accepted_socket(server, connection, ssl=tls)
                is_open = True
        finally:
            if not is_open:
                self.loop.call_soon(connection.close)  # After a transport, if there is one, has let go of it.

    async def _first_byte(self, connection: socket.socket) -> bytes:
        readable = asyncio.Event()
        self.loop.add_reader(connection, readable.set)
        try:
            await readable.wait()
        finally:
            self.loop.remove_reader(connection)
        return connection.recv(1, socket.MSG_PEEK)

    async def _guarded(self, request: web.BaseRequest) -> web.StreamResponse:
        host = request.headers.get("Host", "localhost")  # Every browser sends one.
        response: web.StreamResponse
        if not machine.is_own(host, request.get_extra_info("sockname", ("",))[0]):
            response = web.Response(status=421, text="Open this page by the machine's address, or its .local name.\n")
        elif self._tls and not request.secure:
            # A browser takes an address that is typed with a port to be plain HTTP.
            response = web.Response(status=307, headers={"Location": f"https://{host}/"})
        else:
            response = await self.answer(request)
        if not response.prepared:
            response.headers.update(self._headers)
            if not ((client := self._client_of(request)) and client.is_kept):
                response.force_close()  # So the rate of connections bounds the rate of requests.
        return response
