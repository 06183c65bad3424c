"""A room as bytes: JSON that names its format.

Every released format must stay readable. To change one, raise FORMAT and migrate older records in `decode`.

Format 2 added a starting position and a match, and format 3 a start that changes between games and a match with no
clock. Each only added fields that have defaults, so one decoder reads them all.
"""

import msgspec

from noughts.game.board import Impossible, replay
from noughts.protocol.errors import Code, OtherKind, Refused
from noughts.rooms.room import Room
from noughts.words import t

FORMAT = 3


class Header(msgspec.Struct):
    """What every record under a code begins with."""

    format: int
    kind: str = "room"


class _Record(msgspec.Struct, gc=False):
    format: int
    room: Room


_encoder = msgspec.json.Encoder()
header_of = msgspec.json.Decoder(Header).decode
_record = msgspec.json.Decoder(_Record)


def encode(room: Room) -> bytes:
    return _encoder.encode(_Record(FORMAT, room))


def kind_of(data: bytes) -> str:
    """The kind of a record, or empty if it is damaged."""
    try:
        return header_of(data).kind
    except (msgspec.DecodeError, UnicodeError):
        return ""


def decode(data: bytes) -> Room:
    try:
        header = header_of(data)
        if header.kind != "room":
            raise OtherKind(Code.UNKNOWN_ROOM, t("That is the code of a tournament, and not of a room."))
        if header.format > FORMAT:
            raise Refused(Code.UNREADABLE_ROOM, t("A newer noughts stored this room, and this server cannot read it."))
        room = _record.decode(data).room
        if _makes_sense(room):
            return room
    except (msgspec.DecodeError, UnicodeError, Impossible, KeyError):
        pass
    raise Refused(Code.UNREADABLE_ROOM, t("This room's record is damaged. Start a new room."))


def _makes_sense(room: Room) -> bool:
    """What the rules take for granted, beyond the types."""
    return (
        room.x_seat in (0, 1)
        and 0 <= room.given <= len(room.moves)
        and replay(room.moves)[-1].text == room.marks
        and (None not in room.seats or not (room.played or room.deadlines or room.move_due or room.result))
        and (room.timing is None or (len(room.timing.left) == 2 and (room.timing.since is None or bool(room.played))))
    )
