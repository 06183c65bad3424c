"""The one place where a game ends."""

from msgspec.structs import replace

from noughts.game.analysis import Reason
from noughts.game.board import OTHER, Mark
from noughts.rooms import clocks
from noughts.rooms.room import Ending, Room


def finish(room: Room, result: Ending, now: int) -> Room:
    room = replace(room, result=result, draw_offer=None, timing=clocks.stopped(room, now))
    if result.winner is None:
        return replace(room, draws=room.draws + 1)
    return room.with_player(result.winner, score=room.player(result.winner).score + 1)


def forfeit(room: Room, loser: Mark, reason: Reason, now: int) -> Room:
    return finish(room, Ending(OTHER[loser], reason), now)
