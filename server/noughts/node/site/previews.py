"""What a chat shows for one of our links. Chats run no script, so it is written into the page."""

from contextlib import suppress
from html import escape
from typing import NamedTuple

from noughts.game.board import MARKS
from noughts.game.review import review
from noughts.protocol.games import read_game
from noughts.rooms import record
from noughts.tournaments import record as tournament_record


class Preview(NamedTuple):
    title: str
    description: str

    def tags(self, site: str, path: str | None) -> str:
        """`site` is the address of the front page, and `path` leads from there to this one."""
        properties = {
            "og:site_name": "noughts",
            "og:type": "website",
            "og:title": self.title,
            "og:description": self.description,
            "og:image": f"{site}/static/icon-512.png",
        }
        if site and path:
            properties["og:url"] = site + path
        tags = [f'<meta property="{name}" content="{escape(text)}">' for name, text in properties.items()]
        tags.append(f'<meta name="description" content="{escape(self.description)}">')
        tags.append('<meta name="twitter:card" content="summary">')
        return "\n".join(tags)


SITE = Preview("Noughts and crosses", "Play a friend, a stranger or a perfect bot. No account, and nothing to install.")


def of_record(data: bytes) -> Preview:
    """Raises Refused if it cannot be read."""
    if record.kind_of(data) == "tournament":
        title = tournament_record.decode(data).title or "A tournament of noughts and crosses"
        return Preview(title, "Open the link and type your name to play. It needs no account.")
    room = record.decode(data)
    names = [seat.name for mark in MARKS if (seat := room.seats[room.index_of(mark)])]
    if room.status == "waiting":
        return Preview(
            f"{names[0]} invites you to noughts and crosses", "Open the link and tap Join. It needs no account."
        )
    return Preview(" v ".join(names), "Watch their game of noughts and crosses.")


def of_game(query: str) -> Preview:
    with suppress(ValueError):
        game = read_game(f"?{query}")
        title = " v ".join(game.players.values()) if len(game.players) == 2 else "A game of noughts and crosses"
        return Preview(title, review(game.moves, game.first, game.given, game.result).summary)
    return SITE
