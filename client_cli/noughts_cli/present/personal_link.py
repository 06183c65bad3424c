"""What both modes show with an invitation or a personal link."""

from functools import cache
from itertools import zip_longest
from urllib.parse import urlsplit

from noughts_cli.address import Address

ONLY_FOR_YOU = "Only for you: whoever opens this link can play as you. It works once, and is not the invitation."
_BORDER = 2


def local_warning(link: str) -> str:
    is_local = Address(urlsplit(link).hostname or "").is_local
    return "This link works only on this computer. For a phone, use the server's network address." * is_local


def how_to_use(link: str) -> str:
    return local_warning(link) or "Open it on your other device, or give it to noughts resume there."


@cache
def qr_code(link: str) -> list[str]:
    """A QR code's rows, with its light squares drawn two to a character. It is made here, so the link goes nowhere."""
    import segno

    rows = list(segno.make_qr(link).matrix_iter(border=_BORDER))
    return [
        "".join("█▄▀ "[upper + 2 * lower] for upper, lower in zip(*pair, strict=True))
        for pair in zip_longest(rows[::2], rows[1::2], fillvalue=rows[0])
    ]
