"""Moves, by people and by bots."""

from msgspec.structs import replace

from noughts.game.board import INDEX, Cell, Mark
from noughts.game.bots import choose
from noughts.protocol.errors import Code, Refused
from noughts.rooms import clocks, draws, endings
from noughts.rooms.room import Ending, Moment, Room
from noughts.words import t


def play(room: Room, mark: Mark, cell: Cell, at: Moment) -> Room:
    board = room.board
    if board.turn != mark:
        raise Refused(Code.NOT_YOUR_TURN, t("It is {mark}'s turn. Wait for their move.", mark=board.turn))
    if board.text[INDEX[cell]] != ".":
        raise Refused(Code.CELL_TAKEN, t("{cell} already holds {mark}.", cell=cell, mark=board[cell]))
    board = board.play(cell)
    if room.draw_offer and room.draw_offer != mark:
        room = draws.decline(room, mark, at)
    if room.player(mark).draw_declined:
        room = room.with_player(mark, draw_declined=False)
    if room.timing or room.move_due:
        room = replace(room, move_due=None, timing=clocks.pressed(room, mark, at))
    room = replace(room, moves=(*room.moves, cell), marks=board.text)
    if board.turn is None:
        return endings.finish(room, Ending(board.winner, "line" if board.winner else "full_board", board.lines), at.now)
    return let_bot_move(room, at)


def let_bot_move(room: Room, at: Moment) -> Room:
    """A bot moves in the step that gives it the turn, so no crash can leave one thinking."""
    first, second = room.seats
    if first and second and (first.bot or second.bot) and (turn := room.board.turn) and (bot := room.player(turn).bot):
        return play(room, turn, choose(room.board, bot, at.rng), at)
    return room
