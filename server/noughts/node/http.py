"""Plain HTTP responses, each with the headers that guard our pages."""

from email.utils import formatdate
from http import HTTPStatus
from ipaddress import ip_network
from urllib.parse import parse_qsl

from websockets.datastructures import Headers
from websockets.http11 import Request, Response

_GUARDS = {
    "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
    "Connection": "close",
}


def _headers(extra: dict[str, str]) -> Headers:
    return Headers({**_GUARDS, "Date": formatdate(usegmt=True), **extra})


def response(status: int, kind: str, body: bytes, extra: dict[str, str] | None = None) -> Response:
    headers = _headers({"Content-Type": kind, "Content-Length": str(len(body)), **(extra or {})})
    return Response(status, HTTPStatus(status).phrase, headers, body)


def plain(status: int, text: str, extra: dict[str, str] | None = None) -> Response:
    return response(status, "text/plain; charset=utf-8", f"{text}\n".encode(), extra)


def header(request: Request, name: str) -> str:
    return ",".join(request.headers.get_all(name))


def parameter(request: Request, name: str) -> str:
    return dict(parse_qsl(request.path.partition("?")[2])).get(name, "")


def not_modified(extra: dict[str, str]) -> Response:
    return Response(304, "Not Modified", _headers(extra))


def not_allowed() -> Response:
    return plain(405, "Only GET and HEAD are served here, with no body.", {"Allow": "GET, HEAD"})


def is_private(address: str) -> bool:
    """Whether a client's address, or its IPv6 network, is this machine's or a private network's."""
    try:
        return not ip_network(address).network_address.is_global
    except ValueError:
        return False
