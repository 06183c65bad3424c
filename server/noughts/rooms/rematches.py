"""Rematches. An offer stands only while its maker is there, and a declined one cannot be pressed at once."""

from msgspec.structs import replace

from noughts.game.board import MARKS, OTHER, Mark, replay
from noughts.protocol.errors import Code, Refused
from noughts.rooms import clocks, history
from noughts.rooms.moves import let_bot_move
from noughts.rooms.room import Moment, Room

_ASK_AGAIN_AFTER_MS = 60_000


def ask(room: Room, mark: Mark, at: Moment) -> Room:
    opponent = room.player(OTHER[mark])
    if room.match and room.next_game_at is None:
        raise Refused(Code.GAME_OVER, "Both of this round's games are over. The host starts the next round.")
    if opponent.left:
        raise Refused(Code.OPPONENT_LEFT, "Your opponent has left the room. Start a new one to play again.")
    if room.rematch_offer == OTHER[mark] or opponent.bot:
        return let_bot_move(next_game(room), at)
    if room.rematch_offer == mark or at.now < (room.player(mark).rematch_after or 0):
        return room
    return replace(room, rematch_offer=mark)


def decline(room: Room, mark: Mark, at: Moment) -> Room:
    if room.rematch_offer != OTHER[mark]:
        raise Refused(Code.NO_REMATCH_OFFER, "Your opponent has not offered a rematch.")
    return replace(room.with_player(OTHER[mark], rematch_after=at.now + _ASK_AGAIN_AFTER_MS), rematch_offer=None)


def follow_presence(room: Room, at: Moment) -> Room:
    """Puts away the offer of one who has gone offline, and makes it again for one who is back."""
    if room.rematch_offer and not room.player(room.rematch_offer).nodes:
        room = replace(room.with_player(room.rematch_offer, keeps_rematch=True), rematch_offer=None)
    for mark in MARKS:
        if room.result and room.player(mark).keeps_rematch and room.player(mark).nodes:
            room = room.with_player(mark, keeps_rematch=False)
            room = room if room.player(OTHER[mark]).left else ask(room, mark, at)
    return room


def next_game(room: Room) -> Room:
    """Set up, with no move made."""
    for each in MARKS:
        room = room.with_player(each, draw_declined=False, rematch_after=None, keeps_rematch=False)
    start = room.moves[: room.given]
    return replace(
        room,
        game=room.game + 1,
        x_seat=1 - room.x_seat,
        moves=start,
        marks=replay(start)[-1].text,
        earlier=history.with_this_game(room),
        result=None,
        rematch_offer=None,
        next_game_at=None,
        timing=room.timing and clocks.fresh(room.timing.initial, room.timing.increment),
    )
