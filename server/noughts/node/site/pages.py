"""Puts a page together. It carries its styles and templates, so it shows something after one round trip.

Every address in it is relative to its `base`, so it works under any path that a proxy gives it.
"""

import base64
import hashlib
import re
from functools import cache, lru_cache
from html import escape
from typing import NamedTuple

from noughts.node.languages import Language, offered
from noughts.node.site.files import File, script, source
from noughts.node.site.markup import Phrase, reworded
from noughts.node.site.preference import VARY
from noughts.node.site.previews import Preview
from noughts.words import CONTEXT_END, Message

_INCLUDE = re.compile(r"<!--include ([\w./-]+)-->")
_OPTIONAL = re.compile(r"<!--if (\w+)-->(.*?)<!--end-->", re.DOTALL)
_INLINE = re.compile(r"<(script|style)>(.*?)</\1>", re.DOTALL)
# A policy cannot name an IPv6 address.
_NAMED_ORIGIN = re.compile(r"[a-z][a-z\d+.\-]*://[a-z\d.\-]+(:\d+)?")

# The text for each `{name}` in a page. A part from `<!--if name-->` to `<!--end-->` is left out if that is empty.
Blanks = tuple[tuple[str, str], ...]


class Placement(NamedTuple):
    """Where a page is shown."""

    site: str
    """The address of the front page, with no slash at its end. Empty if the request did not say."""
    path: str | None
    """What follows `site` in the page's own address. None for a page that stands in for many."""
    depth: int
    """How many folders the page is below the front page."""
    is_public_url: bool
    strangers: bool
    origins: tuple[str, ...]
    """The other sites that may put it in a frame."""


@lru_cache(maxsize=64)
def page(name: str, preview: Preview, placement: Placement, language: Language, blanks: Blanks = ()) -> File:
    head = [f'<base href="{"../" * placement.depth or "./"}">', preview.tags(placement.site, placement.path)]
    if placement.is_public_url:
        head.append(f'<meta name="public-url" content="{escape(placement.site)}">')
    if not placement.strangers:
        head.append('<meta name="no-strangers" content="true">')
    text = _translated(name, language, blanks).replace("<!--head-->", "\n".join(head))
    return File.of("html", text.encode(), {"Content-Security-Policy": _policy(name, placement), **VARY})


@cache
def _frame(name: str) -> str:
    return _INCLUDE.sub(lambda match: source(match[1]), source(name))


@cache
def _translated(name: str, language: Language, blanks: Blanks) -> str:
    values = dict(blanks)

    def say(phrase: Phrase) -> str:
        key = phrase.context + CONTEXT_END + phrase.text if phrase.context else phrase.text
        return language.say(Message.of(phrase.text.format_map(values), key, values))

    options = (
        f'<option value="{tag}" lang="{tag}"{" selected" * (each is language)}>{escape(each.name)}</option>'
        for tag, each in offered().items()
    )
    frame = _OPTIONAL.sub(lambda match: match[2] if values[match[1]] else "", _frame(name))
    return (
        reworded(frame, say)
        .replace("<!--contact-->", escape(values.get("contact", "")))
        .replace('<html lang="en"', f'<html lang="{language.tag}" dir="{language.direction}"')
        .replace("<!--languages-->", "".join(options))
        .replace("static/app.js", f"static/{script(language)[0]}")
        .replace("static/app.webmanifest", f"static/app.webmanifest?lang={language.tag}")
    )


@cache
def _inline_hashes(name: str) -> dict[str, str]:
    digests = {tag: hashlib.sha256(text.encode()).digest() for tag, text in _INLINE.findall(_frame(name))}
    return {tag: f"'sha256-{base64.b64encode(digest).decode()}'" for tag, digest in digests.items()}


def _policy(name: str, placement: Placement) -> str:
    inline = _inline_hashes(name)
    framers = " ".join(filter(_NAMED_ORIGIN.fullmatch, placement.origins)) or "'none'"
    return (
        f"default-src 'none'; script-src 'self' {inline.get('script', '')}; style-src {inline['style']}; "
        f"img-src 'self'; manifest-src 'self'; connect-src 'self'; base-uri 'self'; form-action 'none'; "
        f"frame-ancestors {framers}"
    )
