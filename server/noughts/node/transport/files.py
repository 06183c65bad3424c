"""The browser client's files, from a table made at start-up and never from a path."""

import gzip
import hashlib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from websockets.http11 import Request, Response

from noughts.node.transport.http import header, not_modified, response

TYPES = {
    "html": "text/html; charset=utf-8",
    "css": "text/css; charset=utf-8",
    "js": "text/javascript; charset=utf-8",
    "svg": "image/svg+xml",
    "png": "image/png",
    "webmanifest": "application/manifest+json",
}


@dataclass(frozen=True, slots=True)
class File:
    kind: str
    body: bytes
    zipped: bytes
    etag: str

    @classmethod
    def of(cls, kind: str, body: bytes) -> "File":
        return cls(kind, body, gzip.compress(body, 6), f'W/"{hashlib.sha256(body).hexdigest()[:16]}"')

    def served(self, request: Request, status: int = 200) -> Response:
        extra = {"ETag": self.etag, "Vary": "Accept-Encoding"}
        if status == 200 and self.etag in header(request, "If-None-Match"):
            return not_modified(extra)
        if "gzip" in header(request, "Accept-Encoding"):
            return response(status, self.kind, self.zipped, {**extra, "Content-Encoding": "gzip"})
        return response(status, self.kind, self.body, extra)


@cache
def load_files() -> dict[str, File]:
    entries = {entry.name: entry for entry in files("noughts").joinpath("web").iterdir()}
    # Named in the page, the modules are all fetched at once, and not one import after another.
    preloads = "".join(
        f'<link rel="modulepreload" href="/static/{name}">' for name in sorted(entries) if name.endswith(".js")
    )
    return {
        name: File.of(kind, entry.read_bytes().replace(b"<!--modules-->", preloads.encode()))
        for name, entry in entries.items()
        if (kind := TYPES.get(name.rpartition(".")[2]))
    }
