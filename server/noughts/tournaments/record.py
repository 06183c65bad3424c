"""A tournament as bytes: JSON that names its format. It shares its codes with rooms, so one never names both.

Format 2 added nicknames and games with no clock. One decoder reads both formats.
"""

import msgspec

from noughts.game.board import Impossible, replay
from noughts.protocol.errors import Code, OtherKind, Refused
from noughts.rooms.matches import GAMES
from noughts.rooms.record import header_of
from noughts.tournaments.tournament import Tournament
from noughts.words import t

FORMAT = 2


class _Record(msgspec.Struct):
    format: int
    kind: str
    tournament: Tournament


def encode(tournament: Tournament) -> bytes:
    return msgspec.json.encode(_Record(FORMAT, "tournament", tournament))


def decode(data: bytes) -> Tournament:
    try:
        header = header_of(data)
        if header.kind != "tournament":
            raise OtherKind(Code.UNKNOWN_TOURNAMENT, t("That is the code of a room, and not of a tournament."))
        if header.format > FORMAT:
            raise Refused(
                Code.UNREADABLE_ROOM, t("A newer noughts stored this tournament, and this one cannot read it.")
            )
        tournament = msgspec.json.decode(data, type=_Record).tournament
        if _makes_sense(tournament):
            return tournament
    except (msgspec.DecodeError, UnicodeError, Impossible, KeyError):
        pass
    raise Refused(Code.UNREADABLE_ROOM, t("This tournament's record is damaged."))


def _makes_sense(tournament: Tournament) -> bool:
    """What the rules take for granted, beyond the types."""
    known = {None, *(entrant.number for entrant in tournament.entrants)}
    return all(
        replay(each.start)[-1].turn
        and each.pairings
        and all(
            known.issuperset(pairing.players) and len(pairing.games) <= GAMES for pairing in each.pairings + each.late
        )
        for each in tournament.rounds
    )
