"""Opening a room, and taking and giving up its seats. A rule that returns None has closed the room."""

from collections.abc import Callable

from msgspec.structs import replace

from noughts.game.board import MARKS, OTHER, Cell, Impossible, Mark
from noughts.game.bots import Level
from noughts.game.starts import moves_to
from noughts.protocol.errors import Code, Refused
from noughts.protocol.fields import Start
from noughts.protocol.names import ANONYMOUS
from noughts.protocol.requests import Create
from noughts.rooms import clocks, endings, history, reactions, terms
from noughts.rooms.moves import let_bot_move
from noughts.rooms.room import Moment, Room, Seat
from noughts.words import ENGLISH, t, words_of

_SPENT_KEYS_KEPT = 16
_OPEN_TO_IDLERS_AFTER = 7000


def create(code: str, request: Create, key: str, at: Moment, address: str = "", language: str = ENGLISH) -> Room:
    start = start_moves(request.start)
    seat = Seat(request.name, key, program=request.program, host=True, address=address)
    room = Room(code, (seat, None), 0, moves=start, given=len(start), public=request.public, patient=request.patient)
    if start or request.sharp or request.clock:
        room = terms.set_up(replace(room, sharp=request.sharp, timing=terms.timing_of(request.clock)), None, at)
    mark = at.rng.choice(MARKS) if request.mark == "random" else request.mark or MARKS[room.given % 2]
    room = replace(room, x_seat=MARKS.index(mark), language=language, created=at.now if request.token else 0)
    return add_bot(room, mark, request.bot, at) if request.bot else room


def start_moves(start: Start | None) -> tuple[Cell, ...]:
    if start is None:
        return ()
    try:
        board = start.reached()
    except Impossible as error:
        raise Refused(Code.IMPOSSIBLE_BOARD, words_of(error)) from None
    if board.turn is None:
        raise Refused(Code.GAME_OVER, t("The game is over in that position. Start from an earlier one."))
    return moves_to(board) if start.board else tuple(start.moves or ())


def seek(code: str, name: str, key: str, at: Moment, program: bool = False, address: str = "") -> Room:
    """A room in which to wait for a stranger."""
    seats = (Seat(name, key, program=program, address=address), None)
    return Room(code, seats, at.rng.randrange(2), created=at.now, timing=clocks.fresh(60_000, 2_000), quick=True)


def is_seeking(room: Room) -> bool:
    return room.quick and room.status == "waiting" and any(seat and seat.nodes for seat in room.seats)


def is_open_to(seek: Room, is_idler: bool, now: int) -> bool:
    """Idlers meet each other at once, and anyone else only once nobody else has come for a while."""
    is_open_to_them = is_idler == seek.waits_behind or (is_idler and now - seek.seeking_since >= _OPEN_TO_IDLERS_AFTER)
    return is_seeking(seek) and is_open_to_them


def withdraw(room: Room, key: str) -> Room | None:
    """Closes one's own seek, unless someone has just come."""
    return None if room.quick and room.status == "waiting" and room.mark_of(key) else room


def join(room: Room, name: str, key: str, program: bool = False, address: str = "") -> Room:
    if room.mark_of(key):
        return room
    if key in room.spent_keys:
        # Translators: a seat is a player's place in a room, and a token is the secret that owns it.
        raise Refused(Code.BAD_TOKEN, t("That token's seat was given up. Join with a new token."))
    for mark in MARKS:
        if room.seats[room.index_of(mark)] is None:
            return room.with_seat(mark, Seat(name, key, program=program, address=address))
    raise Refused(Code.ROOM_FULL, t("Room {code} already has two players. You can watch it instead.", code=room.code))


def resume(room: Room, key: str) -> Room:
    if room.mark_of(key) is None:
        raise Refused(
            Code.BAD_TOKEN, t("That seat in room {code} is not yours any more, or the link is wrong.", code=room.code)
        )
    return room


def rename(room: Room, mark: Mark, name: str) -> Room:
    if room.match:
        raise Refused(Code.BAD_REQUEST, t("In a tournament, only the host can change your name."))
    seat, finished = room.player(mark), room.game - (room.result is None)
    if seat.name == name:
        return room
    former = seat.former_names
    if finished > (former[-1][0] if former else 0):
        former = (*former, (finished, seat.name))[-history.KEPT :]
    return room.with_player(mark, name=name, former_names=former)


def erase(room: Room, is_the_name: Callable[[str], bool]) -> Room:
    """Makes a name Anonymous, in past games too. An id that is the name is dropped."""

    def erased(name: str) -> str:
        return ANONYMOUS if is_the_name(name) else name

    first, second = (
        replace(seat, name=erased(seat.name), former_names=tuple((last, erased(it)) for last, it in seat.former_names))
        if seat and not seat.bot
        else seat
        for seat in room.seats
    )
    if room.arranged and any(map(is_the_name, filter(None, ids := room.arranged.ids))):
        one, other = (None if it and is_the_name(it) else it for it in ids)
        room = replace(room, arranged=replace(room.arranged, ids=(one, other)))
    return room if (first, second) == room.seats else replace(room, seats=(first, second))


def add_bot(room: Room, mark: Mark, level: Level, at: Moment) -> Room:
    if room.quick:
        room = replace(room.with_player(mark, address=""), quick=False, timing=None)
    return let_bot_move(room.with_seat(OTHER[mark], Seat(f"{level.title()} bot", bot=level)), at)


def leave(room: Room, mark: Mark, at: Moment) -> Room | None:
    room = replace(room, spent_keys=(*room.spent_keys, room.player(mark).key)[-_SPENT_KEYS_KEPT:])
    if room.untouched and not room.arranged:
        return free(room, mark)
    if room.result is None:
        room = endings.forfeit(room, mark, "resignation", at.now)
    return _unless_deserted(replace(room.with_player(mark, key=None, nodes=()), rematch_offer=None, rematch_terms=None))


def free(room: Room, mark: Mark) -> Room | None:
    """Empties a seat before the room's first move."""
    if room.status == "playing":
        room = room.with_player(OTHER[mark], draw_declined=False)
    room = reactions.withdraw(room, mark).with_seat(mark, None)
    return _unless_deserted(replace(room, draw_offer=None, waits_behind=False))


def _unless_deserted(room: Room) -> Room | None:
    return room if any(seat and seat.key for seat in room.seats) else None
