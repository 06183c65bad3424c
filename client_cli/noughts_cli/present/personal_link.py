"""What both modes show with a personal link."""

from itertools import zip_longest
from urllib.parse import urlsplit

from noughts_cli.address import Address

ONLY_FOR_YOU = "Only for you: whoever has this link can play as you. It is not the invitation."
_BORDER = 2


def how_to_use(link: str) -> str:
    if Address(urlsplit(link).hostname or "").is_local:
        return "Its address works only on this computer. For a phone, play by the server's network address."
    return "Open it on your other device, or give it to noughts resume there. This one keeps the seat too."


def qr_code(link: str) -> list[str]:
    """The light squares are drawn, two to a character. It is made here, so the link goes nowhere."""
    import segno

    rows = list(segno.make_qr(link).matrix_iter(border=_BORDER))
    return [
        "".join("█▄▀ "[upper + 2 * lower] for upper, lower in zip(*pair, strict=True))
        for pair in zip_longest(rows[::2], rows[1::2], fillvalue=rows[0])
    ]
