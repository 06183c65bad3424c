"""Which language a request asks for: by `?lang=`, or else the cookie that a page has set, or else the browser's own."""

import re

from websockets.http11 import Request

from noughts.node.http import header, parameter
from noughts.node.languages import Language, find, language
from noughts.words import ENGLISH

VARY = {"Vary": "Accept-Encoding, Accept-Language, Cookie"}
_COOKIE = re.compile(r"(?:^|[;,])\s*lang=([\w-]+)")
_ACCEPTED = re.compile(r"(?:^|,)\s*([\w-]+)\s*(?:;\s*q=(\d(?:\.\d*)?))?", re.IGNORECASE)
# One line of a header. A request may repeat the header until it has a megabyte of choices.
_LONGEST = 8192


def named(request: Request) -> Language | None:
    return find(parameter(request, "lang"))


def preferred(request: Request) -> Language:
    languages, cookies = (header(request, name)[:_LONGEST] for name in ("Accept-Language", "Cookie"))
    accepted = [(tag, float(weight or 1)) for tag, weight in _ACCEPTED.findall(languages)]
    accepted.sort(key=lambda choice: -choice[1])
    tags = [*_COOKIE.findall(cookies), *(tag for tag, weight in accepted if weight)]
    return named(request) or next(filter(None, map(find, tags)), language(ENGLISH))
