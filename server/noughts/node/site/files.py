"""The browser client's files, from a table made at start-up and never from a path."""

import gzip
import hashlib
import json
import re
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files

from websockets.http11 import Request, Response

from noughts.node.http import header, not_modified, response
from noughts.node.languages import Language, find
from noughts.node.site.linker import link
from noughts.node.site.preference import VARY
from noughts.words import t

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
_SCRIPT_NAME = re.compile(r"app-([a-z]+)-\w+\.js")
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
        extra = {"Vary": "Accept-Encoding", **self.headers, "ETag": f'W/"{self.digest}"'}
        if status == 200 and self.digest in header(request, "If-None-Match"):
            return not_modified(extra)
        if _TAKES_GZIP.search(header(request, "Accept-Encoding")):
            return response(status, self.kind, self.zipped, {**extra, "Content-Encoding": "gzip"})
        return response(status, self.kind, self.body, extra)


def source(name: str) -> str:
    return _WEB.joinpath(name).read_text("utf-8")


@cache
def modules() -> str:
    return link("main.js", source)


@cache
def script(language: Language) -> tuple[str, File]:
    """The script with all modules and their words. Its name changes with its text, so a browser asks for it once."""
    catalogue = json.dumps(language.for_scripts(), ensure_ascii=False, separators=(",", ":"))
    file = File.of("js", f"const catalogue = {catalogue};\n{modules()}".encode(), _FOR_EVER)
    return f"app-{language.tag}-{file.digest}.js", file


@cache
def _manifest(language: Language) -> File:
    description = language.say(t("Noughts and crosses with a friend, a stranger or a perfect bot."))
    words = {"description": description, "lang": language.tag, "dir": language.direction}
    body = json.dumps(json.loads(source("app.webmanifest")) | words)
    return File.of("webmanifest", body.encode(), _FOR_A_DAY | VARY)


@cache
def _icons() -> dict[str, File]:
    return {
        entry.name: File.of(kind, entry.read_bytes(), _FOR_A_DAY)
        for entry in _WEB.iterdir()
        if (kind := entry.name.rpartition(".")[2]) in ("svg", "png")
    }


def static_file(name: str, language: Language) -> File | None:
    """A script, an icon or the manifest. All else is inside the pages."""
    # A script's name says its language, as the page may have come from another node.
    if (match := _SCRIPT_NAME.fullmatch(name)) and (its_own := find(match[1])):
        return dict([script(its_own)]).get(name)
    return _manifest(language) if name == "app.webmanifest" else _icons().get(name)
