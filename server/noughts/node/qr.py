"""QR codes of links."""

import io
from functools import lru_cache

import segno


def _code(link: str) -> segno.QRCode:
    # Choosing the best of the eight masks would take most of the time, and any of them scans.
    return segno.make_qr(link, mask=2)


@lru_cache(maxsize=256)
def svg(link: str) -> bytes:
    picture = io.BytesIO()
    _code(link).save(picture, kind="svg", scale=4, light="white", xmldecl=False, omitsize=True)
    return picture.getvalue()


def rows(link: str) -> list[str]:
    """The rows of a link's QR code. They are never cached, as the link may hold a token."""
    return ["".join(map(str, row)) for row in _code(link).matrix]
