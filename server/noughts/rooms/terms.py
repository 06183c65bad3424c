"""A game's terms: its clock, and whether it begins from a sharp start."""

from msgspec.structs import replace

from noughts.game.board import Cell, replay
from noughts.game.starts import sharp_start
from noughts.protocol import fields
from noughts.rooms import clocks
from noughts.rooms.room import Moment, Room, Terms, Timing


def timing_of(clock: fields.TimeControl | None) -> Timing | None:
    return clocks.fresh(round(clock.initial * 1000), round(clock.increment * 1000)) if clock else None


def proposed(room: Room, asked: fields.Terms | None) -> Terms | None:
    """The terms that a player asks for, or None if they would change nothing."""
    if asked is None:
        return None
    terms = _terms(timing_of(asked.clock), asked.sharp)
    has_own_start = room.given and not room.sharp
    return None if terms == _terms(room.timing, room.sharp) and not has_own_start else terms


def set_up(room: Room, terms: Terms | None, at: Moment) -> Room:
    """The board and the clocks for a new game, on these terms or else on the room's own."""
    start: tuple[Cell, ...] = room.moves[: room.given]
    new = terms or _terms(room.timing, room.sharp)
    if new.sharp:
        start = sharp_start(at.rng, unlike=start)
    elif terms:
        start = ()
    timing = clocks.fresh(*new.clock) if new.clock else None
    return replace(room, moves=start, given=len(start), marks=replay(start)[-1].text, timing=timing, sharp=new.sharp)


def _terms(timing: Timing | None, sharp: bool) -> Terms:
    return Terms((timing.initial, timing.increment) if timing else None, sharp)
