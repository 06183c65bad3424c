"""Everything that is served over plain HTTP."""

import asyncio
import io
import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache

import segno
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from structlog.typing import FilteringBoundLogger
from websockets.http11 import Request, Response

from noughts.game.notation import Unreadable
from noughts.node.limits import PerAddress
from noughts.node.transport import previews
from noughts.node.transport.files import TYPES, File, load_files
from noughts.node.transport.http import header, plain, response
from noughts.node.transport.previews import Preview
from noughts.node.work_queue import HEAVY, WorkQueue
from noughts.protocol.errors import Refused
from noughts.protocol.invitations import is_code, read_code
from noughts.rooms import record
from noughts.store.base import Store, StoreDown

_APP_PATHS = ("", "/solve", "/practice", "/review", "/host")
_COSTLY = ("/qr.svg", "/review")
_CODE_PATH = re.compile(r"/([rt])/([^/]+)(/qr\.svg)?")
_PAGES = {"room": "r", "tournament": "t"}
_HOST = re.compile(r"[\w.\-:\[\]]{1,100}")


@lru_cache(maxsize=64)
def _page(preview: Preview, site: str) -> File:
    return File.of(TYPES["html"], load_files()["index.html"].body.replace(b"<!--preview-->", preview.tags(site)))


@lru_cache(maxsize=256)
def _qr_code(link: str) -> bytes:
    picture = io.BytesIO()
    # Choosing the best of the eight masks would take most of the time, and any of them scans.
    segno.make_qr(link, mask=2).save(picture, kind="svg", scale=4, light="white", xmldecl=False, omitsize=True)
    return picture.getvalue()


def _moved(path: str) -> Response:
    return plain(302, f"It is at {path}", {"Location": path})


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
        self._files = load_files()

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
            await self._queue.turn(asyncio.get_running_loop().time(), HEAVY if path.endswith(_COSTLY) else 1)
        if path in _APP_PATHS:
            return self._app(request, previews.of_game(query) if path == "/review" else previews.SITE)
        if path.startswith("/static/") and path[8:] in self._files:
            return self._files[path[8:]].served(request)
        match = _CODE_PATH.fullmatch(path)
        if path[:3].lower() in ("/r/", "/t/") and not (match and is_code(match[2].upper())):
            try:
                # Only a code reaches the header, and the store is not asked, so this tells a guesser nothing.
                if code := read_code(path):
                    return _moved(f"{path[:3].lower()}{code}")
            except Unreadable as error:
                return plain(404, str(error))
        if match:
            page, code = match[1], match[2].upper()
            if not match[3]:
                return await self._coded_page(request, page, code, address)
            if is_code(code) and _HOST.fullmatch(host := header(request, "Host")):
                scheme = "https" if query == "https" else "http"
                return response(200, TYPES["svg"], _qr_code(f"{scheme}://{host}/{page}/{code}"))
        return self._files["not-found.html"].served(request, 404)

    async def _coded_page(self, request: Request, page: str, code: str, address: str) -> Response:
        # Once an address has guessed too often, every code gets the same page. It can still resume a seat.
        if not self._misses.exhausted(address):
            with suppress(StoreDown, Refused):
                if is_code(code) and (stored := await self._store.read(code)):
                    right = _PAGES.get(record.kind_of(stored.data), page)
                    return (
                        self._app(request, previews.of_record(stored.data))
                        if right == page
                        else _moved(f"/{right}/{code}")
                    )
                self._misses.spend(address)
                return self._files["not-found.html"].served(request, 404)
        return self._app(request, previews.SITE)

    def _app(self, request: Request, preview: Preview) -> Response:
        host, scheme = header(request, "Host"), "https" if header(request, "X-Forwarded-Proto") == "https" else "http"
        return _page(preview, f"{scheme}://{host}" if _HOST.fullmatch(host) else "").served(request)
