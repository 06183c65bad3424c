"""Everything that is served over plain HTTP. Files come from a table made at start-up, never from a path."""

import asyncio
import gzip
import hashlib
import io
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

import segno
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from structlog.typing import FilteringBoundLogger
from websockets.http11 import Request, Response

from noughts.game.notation import Unreadable
from noughts.node.limits import PerAddress
from noughts.node.transport.http import header, not_modified, plain, response
from noughts.node.work_queue import HEAVY, WorkQueue
from noughts.protocol.errors import Refused
from noughts.protocol.invitations import is_code, read_code
from noughts.store.base import Store, StoreDown

_TYPES = {
    "html": "text/html; charset=utf-8",
    "css": "text/css; charset=utf-8",
    "js": "text/javascript; charset=utf-8",
    "svg": "image/svg+xml",
}
_APP_PATHS = ("", "/solve", "/practice")
_ROOM_PATH = re.compile(r"/r/([^/]+)(/qr\.svg)?")
_HOST = re.compile(r"[\w.\-:\[\]]{1,100}")


@dataclass(frozen=True, slots=True)
class _File:
    kind: str
    body: bytes
    zipped: bytes
    etag: str


@cache
def _load_files() -> dict[str, _File]:
    table = {}
    for entry in files("noughts").joinpath("web").iterdir():
        if kind := _TYPES.get(entry.name.rpartition(".")[2]):
            body = entry.read_bytes()
            table[entry.name] = _File(kind, body, gzip.compress(body), f'W/"{hashlib.sha256(body).hexdigest()[:16]}"')
    return table


@lru_cache(maxsize=256)
def _qr_code(link: str) -> bytes:
    picture = io.BytesIO()
    # Choosing the best of the eight masks would take most of the time, and any of them scans.
    segno.make_qr(link, mask=2).save(picture, kind="svg", scale=4, light="white", xmldecl=False, omitsize=True)
    return picture.getvalue()


def is_probe(start: bytes) -> bool:
    """Whether these are the first bytes of a health check or a scrape, which must be answered however busy we are."""
    return start.startswith((b"GET /healthz", b"HEAD /healthz", b"GET /metrics", b"HEAD / "))


class Site:
    def __init__(
        self,
        store: Store,
        queue: WorkQueue,
        misses: PerAddress,
        is_ready: Callable[[], bool],
        render_metrics: Callable[[], bytes] | None,
        log: FilteringBoundLogger,
    ) -> None:
        self._store, self._queue, self._misses = store, queue, misses
        self._is_ready, self._render_metrics, self._log = is_ready, render_metrics, log
        self._files = _load_files()

    async def respond(self, request: Request, address: str) -> Response:
        path, _, query = request.path.partition("?")
        if request.method not in ("GET", "HEAD"):
            return plain(405, "Only GET and HEAD are served here.", {"Allow": "GET, HEAD"})
        try:
            page = await self._route(request, path.rstrip("/"), query, address)
        except Refused as refusal:
            page = plain(503, refusal.message, {"Retry-After": "2"})
        except Exception:
            self._log.exception("page_failed")
            page = plain(500, "The server failed on that request.")
        if request.method == "HEAD":
            page.body = b""
        return page

    async def _route(self, request: Request, path: str, query: str, address: str) -> Response:
        if path == "/healthz":
            return plain(200, "ok") if self._is_ready() else plain(503, "unavailable")
        if path == "/metrics" and self._render_metrics:
            return response(200, CONTENT_TYPE_PLAIN_0_0_4, self._render_metrics())
        if not (path == "" and request.method == "HEAD"):
            await self._queue.turn(asyncio.get_running_loop().time(), HEAVY if path.endswith("/qr.svg") else 1)
        if path in _APP_PATHS:
            return self._file(request, "index.html")
        if path.startswith("/static/") and path[8:] in self._files:
            return self._file(request, path[8:])
        match = _ROOM_PATH.fullmatch(path)
        if path[:3].lower() == "/r/" and not (match and is_code(match[1].upper())):
            try:
                # Only a code reaches the header, and the store is not asked, so this tells a guesser nothing.
                if code := read_code(path):
                    return plain(302, f"The room is at /r/{code}", {"Location": f"/r/{code}"})
            except Unreadable as error:
                return plain(404, str(error))
        if match:
            code = match[1].upper()
            if not match[2]:
                return await self._room_page(request, code, address)
            if is_code(code) and _HOST.fullmatch(host := header(request, "Host")):
                scheme = "https" if query == "https" else "http"
                return response(200, _TYPES["svg"], _qr_code(f"{scheme}://{host}/r/{code}"))
        return self._file(request, "not-found.html", 404)

    async def _room_page(self, request: Request, code: str, address: str) -> Response:
        # Once an address has guessed too often, every code gets the same page. It can still resume a seat.
        if not self._misses.exhausted(address):
            with suppress(StoreDown):
                if not (is_code(code) and await self._store.read(code)):
                    self._misses.spend(address)
                    return self._file(request, "not-found.html", 404)
        return self._file(request, "index.html")

    def _file(self, request: Request, name: str, status: int = 200) -> Response:
        file = self._files[name]
        extra = {"ETag": file.etag, "Vary": "Accept-Encoding"}
        if status == 200 and file.etag in header(request, "If-None-Match"):
            return not_modified(extra)
        if "gzip" in header(request, "Accept-Encoding"):
            return response(status, file.kind, file.zipped, {**extra, "Content-Encoding": "gzip"})
        return response(status, file.kind, file.body, extra)
