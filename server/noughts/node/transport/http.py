"""Plain HTTP responses, each with the headers that guard our pages."""

from http import HTTPStatus

from websockets.datastructures import Headers
from websockets.http11 import Request, Response

_GUARDS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "manifest-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
    "Connection": "close",
}


def response(status: int, kind: str, body: bytes, extra: dict[str, str] | None = None) -> Response:
    headers = Headers({**_GUARDS, "Content-Type": kind, "Content-Length": str(len(body)), **(extra or {})})
    return Response(status, HTTPStatus(status).phrase, headers, body)


def plain(status: int, text: str, extra: dict[str, str] | None = None) -> Response:
    return response(status, "text/plain; charset=utf-8", f"{text}\n".encode(), extra)


def header(request: Request, name: str) -> str:
    return ",".join(request.headers.get_all(name))


def not_modified(extra: dict[str, str]) -> Response:
    return Response(304, "Not Modified", Headers({**_GUARDS, **extra}))
