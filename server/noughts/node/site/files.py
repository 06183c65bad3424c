"""The browser client's files, from a table made at start-up and never from a path."""

import gzip
import hashlib
import re
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files

from websockets.http11 import Request, Response

from noughts.node.http import header, not_modified, response
from noughts.node.site.linker import link

TYPES = {
    "html": "text/html; charset=utf-8",
    "js": "text/javascript; charset=utf-8",
    "svg": "image/svg+xml",
    "png": "image/png",
    "webmanifest": "application/manifest+json",
    "json": "application/json",
}
_FOR_A_DAY = {"Cache-Control": "max-age=86400"}
_FOR_EVER = {"Cache-Control": "max-age=31536000, immutable"}
_TAKES_GZIP = re.compile(r"\bgzip(?!\s*;\s*q=0(?:\.0*)?\s*(?:,|$))", re.IGNORECASE)
_WEB = files("noughts").joinpath("web")


@dataclass(frozen=True, slots=True)
class File:
    kind: str
    body: bytes
    zipped: bytes
    digest: str
    headers: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, kind: str, body: bytes, headers: dict[str, str] | None = None) -> "File":
        return cls(TYPES[kind], body, gzip.compress(body, 6), hashlib.sha256(body).hexdigest()[:16], headers or {})

    def served(self, request: Request, status: int = 200) -> Response:
        extra = {**self.headers, "ETag": f'W/"{self.digest}"', "Vary": "Accept-Encoding"}
        if status == 200 and self.digest in header(request, "If-None-Match"):
            return not_modified(extra)
        if _TAKES_GZIP.search(header(request, "Accept-Encoding")):
            return response(status, self.kind, self.zipped, {**extra, "Content-Encoding": "gzip"})
        return response(status, self.kind, self.body, extra)


def source(name: str) -> str:
    return _WEB.joinpath(name).read_text("utf-8")


@cache
def script() -> tuple[str, File]:
    """All the modules as one. Its name changes with its text, so a browser never asks for it twice."""
    file = File.of("js", link("main.js", source).encode(), _FOR_EVER)
    return f"app-{file.digest}.js", file


@cache
def static_files() -> dict[str, File]:
    """The script, the icons and the manifest. All else is inside the pages."""
    table = dict([script()])
    for entry in _WEB.iterdir():
        if (kind := entry.name.rpartition(".")[2]) in ("svg", "png", "webmanifest"):
            table[entry.name] = File.of(kind, entry.read_bytes(), _FOR_A_DAY)
    return table
