"""Everything that is served over plain HTTP."""

import asyncio
import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from urllib.parse import quote, urlsplit

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from structlog.typing import FilteringBoundLogger
from websockets.http11 import Request, Response

from noughts.game.notation import Unreadable
from noughts.node import qr
from noughts.node.fair_queue import FairQueue
from noughts.node.http import header, is_private, not_allowed, plain, response
from noughts.node.limits import Guesses, PerAddress
from noughts.node.moderation.admin_token import AdminToken
from noughts.node.quotas import Quotas
from noughts.node.settings import Settings
from noughts.node.site import pages, previews, privacy
from noughts.node.site.files import TYPES, File, modules, static_file
from noughts.node.site.preference import named, preferred
from noughts.node.site.previews import Preview
from noughts.node.telemetry.metrics import Metrics
from noughts.protocol import asyncapi
from noughts.protocol.errors import Code, Refused
from noughts.protocol.invitations import is_code, read_code
from noughts.rooms import record
from noughts.store.base import Store, StoreDown
from noughts.words import t, words_of

_APP_PATHS = ("", "/solve", "/practice", "/review")
# Their query holds a position or a game, and so is part of their address.
_QUERY_PATHS = ("/solve", "/review")
_CODE_PATH = re.compile(r"/([rt])/([^/]+)(/qr\.svg)?")
_ESCAPED_KEY = re.compile("%23key", re.IGNORECASE)
_PAGES = {"room": "r", "tournament": "t"}
_HOST = re.compile(r"[\w.\-:\[\]]{1,100}")
_SET_BY_PROXIES = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-IP", "Via")
_DEEPEST = 20
_FILE_COST, _PAGE_COST, _METRICS_COST = 2, 8, 50


@lru_cache(maxsize=4)
def _protocol(site: str) -> File:
    # Any page may read it, such as an online viewer.
    return File.of("json", asyncapi.document(site), {"Access-Control-Allow-Origin": "*"})


def is_probe(start: bytes) -> bool:
    """Whether these are the first bytes of a health check or a scrape, which must be answered however busy we are."""
    return start.startswith((b"GET /healthz", b"HEAD /healthz", b"GET /metrics", b"HEAD / "))


class Site:
    def __init__(
        self,
        settings: Settings,
        store: Store,
        queue: FairQueue,
        quotas: Quotas,
        guesses: Guesses,
        admin_token: AdminToken,
        is_ready: Callable[[], bool],
        log: FilteringBoundLogger,
        metrics: Metrics,
    ) -> None:
        self._settings, self._store, self._queue, self._guesses = settings, store, queue, guesses
        self._is_ready, self._metrics, self._log, self._loop = is_ready, metrics, log, asyncio.get_running_loop()
        self._qr_codes = PerAddress(self._settings.limits.rooms_per_minute)
        self._quotas, self._admin_token, self._warned_of_sub_path = quotas, admin_token, False
        # A module that cannot be linked stops the node from starting.
        modules()

    async def respond(self, request: Request, address: str) -> Response:
        if request.method not in ("GET", "HEAD"):
            return not_allowed()
        try:
            page = await self._route(request, address)
        except Refused as refusal:
            status = 429 if refusal.code == Code.RATE_LIMITED else 503
            page = plain(status, preferred(request).say(refusal.message), {"Retry-After": "2"})
        except Exception:
            self._log.exception("page_failed")
            self._metrics.bugs.labels("page").inc()
            page = plain(500, preferred(request).say(t("The server failed on that request.")))
        if request.method == "HEAD":
            page.body = b""
        return page

    async def _route(self, request: Request, address: str) -> Response:
        path, _, query = request.path.partition("?")
        # Only as spelt, since a proxy may hide no other spelling.
        if path == "/metrics" and self._settings.metrics and self._may_see_metrics(request, address):
            # It waits for its address's quota, but never for the queue.
            quota, now = self._quotas.of(address), self._loop.time()
            quota.check_wait(_METRICS_COST)
            await asyncio.sleep(quota.book(_METRICS_COST, now) - now)
            return response(200, CONTENT_TYPE_PLAIN_0_0_4, self._metrics.render())
        # A chat app may escape the # of a personal link. Only the page reads the key, from its own address.
        path = _ESCAPED_KEY.split(path)[0].rstrip("/")
        if path == "/healthz":
            return plain(200, "ok") if self._is_ready() else plain(503, "unavailable")
        if query == "sub-path":
            self._warn_of_sub_path()
        # A page's own address is for sharing, so it names no language.
        query = "&".join(field for field in query.split("&") if not field.startswith("lang="))
        own = f"{path}?{query}" if query and path in _QUERY_PATHS else path or "/"
        if not (path == "" and request.method == "HEAD"):
            is_cheap = own in ("/", "/solve", "/practice") or path.startswith("/static/")
            quota, cost = self._quotas.of(address), _FILE_COST if is_cheap else _PAGE_COST
            self._queue.admit(quota, cost, self._loop.time())
            await self._queue.wait(quota, cost)
        if path in _APP_PATHS:
            preview = previews.of_game(query, preferred(request)) if path == "/review" else None
            return self._page(request, preview, own)
        if path == "/privacy":
            return self._page(request, None, path, "privacy.html", blanks=privacy.blanks(self._settings))
        if path == "/asyncapi.json":
            return _protocol(self._site(request)).served(request)
        if path.startswith("/static/") and (file := static_file(path[8:], preferred(request))):
            return file.served(request)
        match = _CODE_PATH.fullmatch(path)
        if match and is_code(code := match[2].upper()):
            if match[3]:
                return self._qr(request, f"/{match[1]}/{code}", address, secure=query == "https")
            return await self._coded_page(request, match[1], code, address)
        if path[:3].lower() in ("/r/", "/t/"):
            try:
                # Only a code reaches the header, and the store is not asked, so this tells a guesser nothing.
                if code := read_code(path):
                    return self._moved(request, f"{path[:3].lower()}{code}")
            except Unreadable as error:
                return plain(404, preferred(request).say(words_of(error)))
        return self._missing(request)

    def _may_see_metrics(self, request: Request, address: str) -> bool:
        scheme, _, token = header(request, "Authorization").partition(" ")
        if scheme.lower() == "bearer":
            with suppress(Refused):
                self._admin_token.check(address, token)
                return True
        return is_private(address) and not any(name in request.headers for name in _SET_BY_PROXIES)

    def _warn_of_sub_path(self) -> None:
        """The proxy takes the path off, so only a page can see it, and tell us."""
        if not (self._settings.public_url or self._warned_of_sub_path):
            self._warned_of_sub_path = True
            cause = "a browser found this site under a sub-path, which QR codes, previews and redirects leave out"
            self._log.warning("public_url_missing", cause=cause, cure="Give the site's whole address as --public-url.")

    def _qr(self, request: Request, path: str, address: str, secure: bool) -> Response:
        if self._qr_codes.charge(address):
            return plain(429, "Too many QR codes for your address. Wait a minute.", {"Retry-After": "60"})
        site = self._site(request, secure)
        return response(200, TYPES["svg"], qr.svg(site + path)) if site else self._missing(request)

    async def _coded_page(self, request: Request, page: str, code: str, address: str) -> Response:
        # Once an address has guessed too often, every code gets the same page. It can still resume a seat.
        if not self._guesses.is_exhausted(address):
            with suppress(StoreDown, Refused):
                stored = await self._store.read(code)
                if stored is None:
                    self._guesses.count(address, code)
                    return self._missing(request)
                if (right := _PAGES.get(record.kind_of(stored.data), page)) != page:
                    return self._moved(request, f"/{right}/{code}")
                return self._page(request, previews.of_record(stored.data), f"/{page}/{code}")
        return self._page(request)

    def _site(self, request: Request, secure: bool = False) -> str:
        host, secure = header(request, "Host"), secure or header(request, "X-Forwarded-Proto") == "https"
        guessed = f"{'https' if secure else 'http'}://{host}" if _HOST.fullmatch(host) else ""
        return self._settings.public_url or guessed

    def _moved(self, request: Request, path: str) -> Response:
        query = f"?lang={language.tag}" if (language := named(request)) else ""
        location = quote(urlsplit(self._settings.public_url).path) + path + query
        return plain(302, f"It is at {location}", {"Location": location})

    def _missing(self, request: Request) -> Response:
        return self._page(request, name="not-found.html", status=404)

    def _page(
        self,
        request: Request,
        preview: Preview | None = None,
        path: str | None = None,
        name: str = "index.html",
        status: int = 200,
        blanks: pages.Blanks = (),
    ) -> Response:
        depth, settings = min(request.path.partition("?")[0].count("/") - 1, _DEEPEST), self._settings
        site, is_public_url = self._site(request), bool(settings.public_url)
        placement = pages.Placement(site, path, depth, is_public_url, settings.strangers, settings.origins)
        language = preferred(request)
        page = pages.page(name, preview or previews.of_site(language), placement, language, blanks)
        return page.served(request, status)
