"""A caller's arguments, in the protocol's terms. One that has no meaning is refused as the server would refuse it."""

import json
import re
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

import msgspec

from noughts.game.board import Cell
from noughts.game.notation import Unreadable
from noughts.protocol.errors import Code, Refused
from noughts.protocol.invitations import find_invitation
from noughts.protocol.replies import Terms, TimeControl
from noughts_cli.client.socket import Frame

Moves = str | Sequence[Cell]
Position = Mapping[str, object] | Sequence[Cell] | str
Clock = tuple[float, float] | float | str

_CLOCK = re.compile(r"\s*(\d{1,6}(?:\.\d+)?)s?\s*(?:[+|]\s*(\d{1,6}(?:\.\d+)?)s?\s*)?")


def read_clock(text: str) -> tuple[float, float] | None:
    """The initial time and the increment, from text such as 60+2."""
    match = _CLOCK.fullmatch(text)
    return (float(match[1]), float(match[2] or 0)) if match else None


def control_of(clock: object) -> Frame | None:
    if not clock:
        return None
    match read_clock(clock) if isinstance(clock, str) else clock:
        case (initial, increment) | TimeControl(initial, increment) | {"initial": initial, "increment": increment}:
            return {"initial": initial, "increment": increment}
        case (int() | float() as initial) | {"initial": initial}:
            return {"initial": initial, "increment": 0}
    raise _not_a("clock", clock, 'Give the seconds for each side and for each move, as (60, 2) or "60+2".')


def terms_of(terms: object) -> Frame | None:
    if terms is None:
        return None
    fields = msgspec.structs.asdict(terms) if isinstance(terms, Terms) else terms
    if isinstance(fields, Mapping) and set(fields) <= {"clock", "sharp"}:
        asked = {"clock": control_of(fields.get("clock")), "sharp": fields.get("sharp", False)}
        with suppress(msgspec.ValidationError):
            return dict(msgspec.to_builtins(msgspec.convert(asked, Terms)))
    raise _not_a("set of terms", terms, 'Give a clock, `sharp` or both, as in {"clock": (15, 1), "sharp": True}.')


def cell_of(cell: object) -> Cell:
    if not isinstance(cell, str):
        raise _not_a("cell", cell, 'Cells have names, such as "b2": state.empty_cells lists those that are free.')
    return cell


def text_of_board(board: object) -> str | None:
    if board is None or isinstance(board, str):
        return board
    if not isinstance(board, Sequence):
        raise _not_a("board", board, 'Give its nine cells, top row first, as in "XO..X....".')
    return json.dumps(list(board), ensure_ascii=False, default=str)


def moves_of(moves: Moves | None) -> str | list[Cell] | None:
    if moves is None or isinstance(moves, str):
        return moves
    if not isinstance(moves, Iterable):
        raise _not_a("list of moves", moves, 'Give one such as ["a3", "c1"], or text such as "a3 c1".')
    return [cell_of(move) for move in moves]


def position_of(start: Position | None) -> Frame | None:
    if isinstance(start, str):
        return {"position": start}
    return None if start is None else dict(start) if isinstance(start, Mapping) else {"moves": moves_of(start)}


def _not_a(noun: str, value: object, advice: str) -> Refused:
    return Refused(Code.BAD_REQUEST, f"{reprlib.repr(value)} is not a {noun}. {advice}")


def key_in(room: object) -> str | None:
    """The key in a personal link. Text that names no one room is for the server to refuse."""
    with suppress(Unreadable):
        invitation = find_invitation(room) if isinstance(room, str) else None
        return invitation.key if invitation else None
    return None
