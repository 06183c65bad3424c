"""What a chat shows for one of our links. Chats run no script, so it is written into the page."""

from contextlib import suppress
from html import escape
from typing import NamedTuple
from unicodedata import bidirectional

from noughts.game.board import MARKS
from noughts.game.review import review
from noughts.node.languages import Language, language
from noughts.protocol.games import read_game
from noughts.protocol.names import ANONYMOUS
from noughts.rooms import record
from noughts.rooms.room import Seat
from noughts.tournaments import record as tournament_record
from noughts.words import t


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


def _in(language: Language, title: str, description: str) -> Preview:
    return Preview(language.say(title), language.say(description))


def of_site(reader: Language) -> Preview:
    # Translators: the game's usual name in your language. It is the title of a link's preview in a chat.
    title = t("Noughts and crosses")
    return _in(reader, title, t("Play a friend, a stranger or a perfect bot. No account, and nothing to install."))


def of_record(data: bytes) -> Preview:
    """A record's preview, in its creator's language, as a crawler has none. Raises Refused if it is unreadable."""
    if record.kind_of(data) == "tournament":
        tournament = tournament_record.decode(data)
        title = tournament.title or t("A tournament of noughts and crosses")
        how = t("Open the link and type your name to play. It needs no account.")
        return _in(language(tournament.language), title, how)
    room = record.decode(data)
    names = [_name(seat) for mark in MARKS if (seat := room.seats[room.index_of(mark)])]
    if room.status == "waiting":
        title = t("{name} invites you to noughts and crosses", name=names[0])
        # Translators: "Join" is the name of a button.
        return _in(language(room.language), title, t("Open the link and tap Join. It needs no account."))
    # A player's own link to an arranged match has the same preview as a spectator's.
    what = t("A game of noughts and crosses") if room.arranged else t("Watch their game of noughts and crosses.")
    return _in(language(room.language), _versus(*names), what)


def of_game(query: str, reader: Language) -> Preview:
    with suppress(ValueError):
        game = read_game(f"?{query}")
        names = [_isolated(name) for name in game.players.values()]
        title = _versus(*names) if len(names) == 2 else t("A game of noughts and crosses")
        return _in(reader, title, review(game.moves, game.first, game.given, game.result).summary)
    return of_site(reader)


def _name(seat: Seat) -> str:
    """The names that the server gives are stored in English."""
    if seat.bot:
        return t("Easy bot") if seat.bot == "easy" else t("Perfect bot")
    return t("Anonymous") if seat.name == ANONYMOUS else _isolated(seat.name)


def _isolated(name: str) -> str:
    """A chat takes a title's direction from its first letter, so a right-to-left name would turn all of it round."""
    return f"\u2068{name}\u2069" if {"R", "AL"} & set(map(bidirectional, name)) else name


def _versus(x: str, o: str) -> str:
    # Translators: two players' names, with "versus" between them.
    return t("{x} v {o}", x=x, o=o)
