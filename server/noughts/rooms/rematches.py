"""Rematches."""

from msgspec.structs import replace

from noughts.game.board import EMPTY, MARKS, OTHER, Mark
from noughts.protocol.errors import Code, Refused
from noughts.rooms import clocks
from noughts.rooms.moves import let_bot_move
from noughts.rooms.room import Moment, Room


def ask(room: Room, mark: Mark, at: Moment) -> Room:
    opponent = room.player(OTHER[mark])
    if opponent.left:
        raise Refused(Code.OPPONENT_LEFT, "Your opponent has left the room. Start a new one to play again.")
    if room.rematch_offer == mark:
        return room
    if room.rematch_offer is None and not opponent.bot:
        return replace(room, rematch_offer=mark)
    for each in MARKS:
        room = room.with_player(each, draw_declined=False)
    room = replace(
        room,
        game=room.game + 1,
        x_seat=1 - room.x_seat,
        moves=(),
        marks=EMPTY,
        result=None,
        rematch_offer=None,
        timing=room.timing and clocks.fresh(room.timing.initial, room.timing.increment),
    )
    return let_bot_move(room, at)


def decline(room: Room, mark: Mark, at: Moment) -> Room:
    if room.rematch_offer != OTHER[mark]:
        raise Refused(Code.NO_REMATCH_OFFER, "Your opponent has not offered a rematch.")
    return replace(room, rematch_offer=None)
