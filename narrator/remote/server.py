"""The remote's routes. A stranger's request is answered here, and never reaches the game's thread."""

import asyncio
import socket
import ssl
import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from string import Template
from typing import Any

import msgspec
from aiohttp import web

from narrator.errors import Problem
from narrator.remote.pairing import Pairing
from narrator.remote.session import Narrator, Order, Session, Tap
from narrator.screen.inputs import Release
from narrator.serving.server import PATIENCE_SECONDS, WebServer, script_hash
from narrator.table.view import public_fields

COOKIE = "__Host-narrator"
COOKIE_SECONDS = 400 * 86_400
"""The most that browsers allow. Each visit renews it."""
MAX_BODY = 4096
MAX_PAGES = 4
"""Of one device. A further one replaces the oldest."""
HEARTBEAT_SECONDS = 1
LATE_SECONDS = 3
"""A touch is dropped if the page had last heard from us this long before it arrives. The page then says it is lost."""
ABSENT_SECONDS = 300
"""After this with no open page, a device is no longer a screen to deal on."""
PADDING = 8192
"""A screen is filled up to a multiple of this, since a neighbour on the Wi-Fi can see its length."""

_FOLDER = Path(__file__).parent / "page"
_PAGE, _STYLE = ((_FOLDER / name).read_text(encoding="utf-8") for name in ("page.html", "style.css"))
_SCRIPT = "".join((_FOLDER / name).read_text(encoding="utf-8") for name in ("paint.js", "link.js"))
_METHODS = {"/": "GET", "/pair": "POST", "/view": "GET", "/command": "POST", "/screen": "GET", "/touch": "POST"}


@dataclass
class _Feed:
    """One device's screen, on its way to the device's open pages."""

    pages: list[asyncio.Event] = field(default_factory=list)
    event: str = ""


def _refusal(status: int, error: str) -> web.Response:
    return web.json_response({"ok": False, "error": error}, status=status)


class Server(WebServer):
    """`refresh` and `close` are for the game's thread."""

    max_connections = 64
    policy = (
        f"default-src 'none'; style-src {script_hash(_STYLE)}; script-src {script_hash(_SCRIPT)}; connect-src 'self'; "
        "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    )

    def __init__(self, listener: socket.socket, tls: ssl.SSLContext, pairing: Pairing, narrator: Narrator) -> None:
        super().__init__(listener, tls)
        self._pairing, self._narrator = pairing, narrator
        self._feeds: dict[str, _Feed] = {}
        self._sessions: dict[str, Session] = {}
        """The game's thread alone uses this, and `_shown`."""
        self._shown: dict[str, object] = {}
        self.start()

    def refresh(self) -> None:
        """Send each open page its screen, if that has changed."""
        for device, session in list(self._sessions.items()):
            if (feed := self._feeds.get(device)) and feed.pages:
                lost = self._narrator.language.text("remote.lost")
                shown = {"screen": session.device.screen(), "held": session.is_held, "lost": lost}
                if shown != self._shown.get(device):
                    self._shown[device] = shown
                    self.loop.call_soon_threadsafe(self._publish, feed, shown)
            elif time.monotonic() > session.used + ABSENT_SECONDS:
                session.rest()

    def drop(self, device: str | None = None) -> None:
        """With no device, all of them. Its pages end at their next heartbeat."""
        for it in [it for it in self._sessions if device in (None, it)]:
            self._sessions.pop(it).rest()

    def close(self) -> None:
        super().close()
        self.drop()

    def _publish(self, feed: _Feed, shown: object) -> None:
        data = msgspec.json.encode(shown)
        feed.event = f"event: screen\ndata: {data.decode()}{' ' * (-len(data) % PADDING)}\n\n"
        for changed in feed.pages:
            changed.set()

    def _in_game(self, device: str, work: Callable[[Session], Any]) -> "asyncio.Future[Any]":
        """Cancelled, as when the phone goes away, work that has not begun is never done."""
        done: Future[Any] = Future()

        def job() -> None:
            if not done.set_running_or_notify_cancel():
                return
            try:
                if self.loop.is_closed() or device not in (it.id for it in self._pairing.devices()):
                    return done.set_result(None)
                if device not in self._sessions:
                    self._sessions[device] = Session(self._narrator)
                done.set_result(work(self._sessions[device]))
            except Exception as error:
                # The game's loop reports it. The text of a bug might hold a secret, so it stays there.
                done.set_result({"ok": False, "error": str(error) if isinstance(error, Problem) else "failed"})
                raise
            self.refresh()

        self._narrator.soon(job)
        return asyncio.wrap_future(done)

    async def answer(self, request: web.BaseRequest) -> web.StreamResponse:
        token, path = request.cookies.get(COOKIE, ""), request.path
        device = self._pairing.device_of(token)
        if request.headers.get("Origin", own := f"https://{request.host}").lower() != own.lower():
            return _refusal(403, "This request comes from another site.")
        if device:
            self.keep(request)
        elif path not in ("/", "/pair"):
            return _refusal(401, "This device is not paired.")
        if path not in _METHODS:
            return _refusal(404, "There is no such route.")
        if request.method != _METHODS[path]:
            return web.Response(status=405, headers={"Allow": _METHODS[path]})
        if path == "/":
            return web.Response(text=self._page(), content_type="text/html")
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                body = await request.clone(client_max_size=MAX_BODY).read()
            if not device or path == "/pair":
                return self._pair(request, token, is_paired=bool(device))
            if path == "/screen":
                return await self._follow(request, token, device)
            answer = await self._in_game(device, self._work(path, body))
        except web.HTTPRequestEntityTooLarge:
            return _refusal(413, f"A body has at most {MAX_BODY} bytes.")
        except TimeoutError:
            return _refusal(408, "The body did not arrive.")
        except (ValueError, msgspec.DecodeError, RecursionError) as error:
            return _refusal(400, f"The body is not as this route takes it: {error}")
        return web.json_response(answer) if answer else _refusal(401, "This device is not paired.")

    def _work(self, path: str, body: bytes) -> Callable[[Session], dict[str, Any]]:
        if path == "/command":
            order = msgspec.json.decode(body, type=Order)
            return lambda session: session.order(order)
        if path == "/touch":
            tap = msgspec.json.decode(body, type=Tap)

            def unless_late(session: Session) -> dict[str, Any]:
                is_fresh = isinstance(tap.touch, Release) or 0 <= time.monotonic() - tap.beat <= LATE_SECONDS
                return session.tap(tap) if is_fresh else {"ok": False}

            return unless_late
        return lambda _: {**public_fields(view := self._narrator.console.table.view()), "step": view.step}

    def _page(self) -> str:
        language = self._narrator.language
        words = {key: language.text(f"remote.{key}") for key in ("title", "type_code", "crowded", "lost")}
        words |= {"lang": language.code, "dir": language.about.direction}
        texts = {key: escape(it) for key, it in words.items()}
        return Template(_PAGE).substitute(texts, style=_STYLE, script=_SCRIPT, patience=int(1000 * LATE_SECONDS))

    def _pair(self, request: web.BaseRequest, token: str, *, is_paired: bool) -> web.Response:
        browser = request.headers.get("User-Agent", "")
        given = (token, None) if is_paired else self._pairing.ask(token, request.remote or "", browser)
        if not given:
            return _refusal(429, "Too many devices are waiting. Try again in two minutes.")
        response = web.json_response({"code": given[1]})
        response.set_cookie(COOKIE, given[0], max_age=COOKIE_SECONDS, secure=True, httponly=True, samesite="Strict")
        return response

    async def _follow(self, request: web.BaseRequest, token: str, device: str) -> web.StreamResponse:
        """Server-sent events, since Safari opens no WebSocket on a certificate that was accepted by hand."""
        feed, changed = self._feeds.setdefault(device, _Feed()), asyncio.Event()
        # What was last sent may be a secret of a call that has ended.
        feed.pages, feed.event, sent = [*feed.pages, changed][-MAX_PAGES:], "", ""

        def begin(session: Session) -> None:
            session.release()
            self._shown.pop(device, None)

        def news() -> str:
            nonlocal sent
            if changed not in feed.pages or not self._pairing.device_of(token):
                return ""
            screen, sent = "" if sent == feed.event else feed.event, feed.event
            return f"event: beat\ndata: {time.monotonic()}\n\n{screen}"

        try:
            await self._in_game(device, begin)
            return await self.stream(request, changed, news, HEARTBEAT_SECONDS)
        finally:
            feed.pages = [it for it in feed.pages if it is not changed]
            self._in_game(device, Session.release)
