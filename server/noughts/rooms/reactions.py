"""Reactions. A room keeps only its latest, and one never makes another request stale."""

from msgspec.structs import replace

from noughts.game.board import Mark
from noughts.protocol.errors import Code, Refused
from noughts.rooms.room import Moment, Reaction, Room
from noughts.words import t

_PAUSE_MS = 2000


def react(room: Room, mark: Mark, name: str, at: Moment) -> Room:
    if (wait := (room.player(mark).react_after or 0) - at.now) > 0:
        raise Refused(Code.RATE_LIMITED, t("Wait a moment before you react again."), wait)
    number = (room.reaction.number if room.reaction else room.withdrawn_reaction) + 1
    reaction = Reaction(room.index_of(mark), name, number, room.version + 1, version_before_reactions(room))
    return replace(room.with_player(mark, react_after=at.now + _PAUSE_MS), reaction=reaction)


def withdraw(room: Room, mark: Mark) -> Room:
    """Takes away the reaction of a player whose seat is being freed, or it would show as the next player's."""
    if room.reaction is None or room.reaction.seat != room.index_of(mark):
        return room
    return replace(room, reaction=None, withdrawn_reaction=room.reaction.number)


def version_before_reactions(room: Room) -> int:
    """The oldest version from which this one differs by nothing but reactions."""
    last = room.reaction
    return last.version_before if last and last.version == room.version else room.version
