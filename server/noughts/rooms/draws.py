"""Draw offers."""

from msgspec.structs import replace

from noughts.game.board import OTHER, Mark
from noughts.game.solver import outlook
from noughts.protocol.errors import Code, Refused
from noughts.rooms import endings
from noughts.rooms.room import Ending, Moment, Room
from noughts.words import t


def offer(room: Room, mark: Mark, at: Moment) -> Room:
    if room.draw_offer == mark:
        return room
    if room.draw_offer:
        return accept(room, mark, at)
    if room.player(mark).draw_declined:
        raise Refused(Code.DRAW_OFFER_TOO_SOON, t("Your last offer was declined. Make a move before you offer again."))
    room = replace(room, draw_offer=mark)
    if room.player(OTHER[mark]).bot:
        # A bot never keeps the turn, so the outlook is the person's.
        answer = decline if outlook(room.board) == "loss" else accept
        return answer(room, OTHER[mark], at)
    return room


def accept(room: Room, mark: Mark, at: Moment) -> Room:
    _require_offer_to(room, mark)
    return endings.finish(room, Ending(None, "agreement"), at.now)


def decline(room: Room, mark: Mark, at: Moment) -> Room:
    _require_offer_to(room, mark)
    return replace(room.with_player(OTHER[mark], draw_declined=True), draw_offer=None)


def _require_offer_to(room: Room, mark: Mark) -> None:
    if room.draw_offer == mark:
        raise Refused(Code.NO_DRAW_OFFER, t("Only your opponent can answer your draw offer."))
    if room.draw_offer is None:
        raise Refused(Code.NO_DRAW_OFFER, t("Your opponent has not offered a draw."))
