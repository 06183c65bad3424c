"""Rematches. Nobody gets terms unseen, a declined offer cannot be pressed at once, and nobody's clock starts while
they are away."""

from msgspec.structs import replace

from noughts.game.board import MARKS, OTHER, Mark
from noughts.protocol.errors import Code, Refused
from noughts.rooms import history, terms
from noughts.rooms.moves import let_bot_move
from noughts.rooms.room import Moment, Room, Terms
from noughts.words import t

_ASK_AGAIN_AFTER_MS = 60_000


def ask(room: Room, mark: Mark, at: Moment, proposed: Terms | None = None) -> Room:
    """Accepts the opponent's offer if it has the same terms, and is otherwise an offer in its place."""
    opponent = room.player(OTHER[mark])
    if room.match and room.next_game_at is None:
        raise Refused(Code.GAME_OVER, t("Both of this round's games are over. The host starts the next round."))
    if opponent.left:
        raise Refused(Code.OPPONENT_LEFT, t("Your opponent has left the room. Start a new one to play again."))
    standing = room.rematch_offer, room.rematch_terms
    if standing == (OTHER[mark], proposed) or opponent.bot:
        return let_bot_move(next_game(room, at, proposed), at)
    if standing == (mark, proposed) or at.now < (room.player(mark).rematch_after or 0):
        return room
    return replace(room, rematch_offer=mark, rematch_terms=proposed)


def decline(room: Room, mark: Mark, at: Moment) -> Room:
    if room.rematch_offer != OTHER[mark]:
        raise Refused(Code.NO_REMATCH_OFFER, t("Your opponent has not offered a rematch."))
    return _without_offer(room.with_player(OTHER[mark], rematch_after=at.now + _ASK_AGAIN_AFTER_MS))


def follow_presence(room: Room, at: Moment) -> Room:
    """Puts away the offer of one who has gone offline, and makes it again for one who is back."""
    first, second = room.seats
    if not (room.rematch_offer or (first and first.keeps_rematch) or (second and second.keeps_rematch)):
        return room
    if room.rematch_offer and not room.player(room.rematch_offer).nodes and not _can_wait(room):
        room = _without_offer(room.with_player(room.rematch_offer, keeps_rematch=True, kept_terms=room.rematch_terms))
    for mark in MARKS:
        if room.result and (seat := room.player(mark)).keeps_rematch and seat.nodes:
            room = room.with_player(mark, keeps_rematch=False, kept_terms=None)
            # A newer offer on other terms stays.
            if not room.player(OTHER[mark]).left and (not room.rematch_offer or room.rematch_terms == seat.kept_terms):
                room = ask(room, mark, at, seat.kept_terms)
    return room


def next_game(room: Room, at: Moment, agreed: Terms | None = None) -> Room:
    """The room set up for its next game, with no move made."""
    earlier = history.with_this_game(room)
    for each in MARKS:
        room = room.with_player(each, draw_declined=False, rematch_after=None, keeps_rematch=False, kept_terms=None)
    after = terms.set_up(_without_offer(room), agreed, at)
    if after.given != room.given:
        earlier = history.with_their_starts(earlier, room.given)
    return replace(after, game=room.game + 1, x_seat=1 - room.x_seat, earlier=earlier, result=None, next_game_at=None)


def _can_wait(room: Room) -> bool:
    """Friends who play a move a day are seldom there together, and a patient game costs nothing to one who is away."""
    has_clock = room.rematch_terms.clock if room.rematch_terms else room.timing
    return room.patient and not has_clock and not any(seat and seat.program for seat in room.seats)


def _without_offer(room: Room) -> Room:
    return replace(room, rematch_offer=None, rematch_terms=None)
