"""Read-only pages that keep themselves up to date in a viewer's browser."""

import asyncio
import json
import re
import socket
from abc import abstractmethod
from pathlib import Path

from aiohttp import web
from markupsafe import Markup

from narrator.language import Language
from narrator.serving.server import WebServer, script_hash

MAX_VIEWERS = 100
HEARTBEAT_SECONDS = 5
"""A viewer hears something this often, so that it can tell a quiet page from a lost connection."""
FOLLOW = (Path(__file__).parent / "follow.js").read_text(encoding="utf-8")


def event(name: str, fields: object) -> str:
    return f"event: {name}\ndata: {json.dumps(fields)}\n\n"


def policy_for(script: str) -> str:
    """The browser runs our one script, and loads nothing from elsewhere. OBS adds its Custom CSS as an inline style."""
    return (
        f"default-src 'none'; style-src 'unsafe-inline'; script-src {script_hash(script)}; connect-src 'self'; "
        "img-src data:; font-src data:; base-uri 'none'; form-action 'none'"
    )


class LiveServer(WebServer):
    """Serves a page at `/`, and its changes at `/events`."""

    max_connections = 150

    def __init__(self, listener: socket.socket) -> None:
        super().__init__(listener)
        self._viewers: set[asyncio.Event] = set()
        self._rare = self._frequent = ""

    @property
    @abstractmethod
    def language(self) -> Language: ...

    @abstractmethod
    def page(self, request: web.BaseRequest) -> str: ...

    def tell_viewers(self, rare: str, frequent: str) -> None:
        """Two events. A viewer gets the rare one only when it has changed, and the frequent one every time."""
        if (rare, frequent) != (self._rare, self._frequent):
            self._rare, self._frequent = rare, frequent
            for changed in self._viewers:
                changed.set()

    async def answer(self, request: web.BaseRequest) -> web.StreamResponse:
        if request.method != "GET":
            return web.Response(status=405, headers={"Allow": "GET"})
        if request.path not in ("/", "/events"):
            return web.Response(status=404)
        if len(self._viewers) >= MAX_VIEWERS:
            full = self.language.text("display.full", count=MAX_VIEWERS)
            return web.Response(status=503, text=full, headers={"Retry-After": "10", "Refresh": "10"})
        if request.path == "/":
            return web.Response(text=self.page(request), content_type="text/html")
        changed, sent = asyncio.Event(), ""

        def news() -> str:
            nonlocal sent
            is_known, sent = sent == self._rare, self._rare
            return self._frequent if is_known else self._rare + self._frequent

        self._viewers.add(changed)
        try:
            return await self.stream(request, changed, news, HEARTBEAT_SECONDS)
        finally:
            self._viewers.discard(changed)


_SWAP = f"""{FOLLOW}
addEventListener("DOMContentLoaded", function () {{
  follow({{ page: function (body) {{ document.body.innerHTML = body; }}, beat: function () {{}} }});
}});
"""
_LOST = """<style>html.lost::after {
  content: attr(data-lost); position: fixed; top: 0; left: 0; right: 0; padding: .4em;
  background: #f4746a; color: #12141a; font: bold 3vh sans-serif; text-align: center;
}</style>"""


class LivePage(LiveServer):
    """Any HTML document without a script of its own. Viewers get its new body whenever `show` is given one."""

    policy = policy_for(_SWAP)

    def __init__(self, listener: socket.socket, document: str, language: Language) -> None:
        super().__init__(listener)
        self._language = language
        self.show(document)
        self.start()

    @property
    def language(self) -> Language:
        return self._language

    def show(self, document: str) -> None:
        """For any thread."""
        self._document = document
        body = document.partition("<body")[2].partition(">")[2].rpartition("</body>")[0]
        self.loop.call_soon_threadsafe(self.tell_viewers, event("page", body), event("beat", None))

    def page(self, request: web.BaseRequest) -> str:
        root = Markup('<html data-lost="{}"').format(self._language.text("display.lost"))
        additions = f"{_LOST}<script>{_SWAP}</script></head>"
        # A policy for the page as a file would stop our script. The header's takes its place.
        document = re.sub(r'<meta http-equiv="Content-Security-Policy"[^>]*>', "", self._document, count=1)
        return document.replace("<html", root, 1).replace("</head>", additions, 1)
