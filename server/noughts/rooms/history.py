"""The games that a room has finished."""

from msgspec.structs import replace

from noughts.game.analysis import Result
from noughts.game.board import MARKS, OTHER, Impossible, replay
from noughts.game.notation import Unreadable, read_cells
from noughts.protocol.errors import Code, Refused
from noughts.protocol.games import Game
from noughts.protocol.replies import CUT_SHORT, FinishedGame
from noughts.rooms.room import PastGame, Room
from noughts.words import t

KEPT = 20


def with_this_game(room: Room) -> tuple[PastGame, ...]:
    if room.result is None:
        return room.earlier
    return (*room.earlier, PastGame(room.game, "".join(room.moves), room.result.winner, room.result.reason))[-KEPT:]


def with_their_starts(games: tuple[PastGame, ...], given: int) -> tuple[PastGame, ...]:
    """The past games, each with its own start written in, for when the room's start is about to change."""
    return tuple(replace(game, given=given) if game.given is None else game for game in games)


def finished_games(room: Room) -> list[FinishedGame]:
    """The room's finished games, oldest first."""
    try:
        return [_finished(room, past) for past in with_this_game(room)]
    except (Unreadable, Impossible):
        raise Refused(Code.UNREADABLE_ROOM, t("The record of this room's earlier games is damaged.")) from None


def _finished(room: Room, past: PastGame) -> FinishedGame:
    moves, swapped = tuple(read_cells(past.moves)), (room.game - past.game) % 2
    result = Result(past.winner, past.reason, replay(moves)[-1].lines)
    players = {mark: room.player(OTHER[mark] if swapped else mark).name_in(past.game) for mark in MARKS}
    given = room.given if past.given is None else past.given
    link = Game(moves, given, result, players, cause=CUT_SHORT if room.was_cut_short(past.game) else None).link
    return FinishedGame(past.game, moves, given, result, players, link)
