"""What everyone in a room is shown. No key gets through here."""

from typing import Any

from noughts.game.analysis import Result
from noughts.game.board import MARKS, Mark
from noughts.protocol.replies import CUT_SHORT, Clock, Deadline, Match, Player, Reaction, State, Terms, TimeControl
from noughts.rooms import clocks
from noughts.rooms import room as stored
from noughts.rooms.room import Room


def players(room: Room) -> dict[Mark, Player | None]:
    return {"X": _player(room, room.x_seat), "O": _player(room, 1 - room.x_seat)}


def view(room: Room, now: int, known_players: Any = None) -> State:
    """Few changes touch the players, so a caller may keep them from an earlier state, even as encoded JSON."""
    status, ending = room.status, room.result
    turn = MARKS[len(room.moves) % 2] if status == "playing" else None
    waiting, reaction = room.waits_for_a_claim if room.patient else None, room.reaction
    clock = time_control = None
    if timing := room.timing:
        left = clocks.time_left(timing, turn, now)
        running, held = (None, 0) if timing.since is None else (turn, max(0, timing.since - now))
        clock = Clock(left["X"], left["O"], running, held)
        time_control = TimeControl(timing.initial / 1000, timing.increment / 1000)
    # In the order of its fields: Python would pass this many keywords through a dict.
    return State(
        room.code,
        room.version,
        status,
        room.game,
        room.marks,
        room.moves,
        turn,
        known_players or players(room),
        room.draw_offer,
        room.rematch_offer,
        clock,
        Result(ending.winner, ending.reason, ending.lines) if ending else None,
        room.draws,
        room.watching if room.spectators else 0,
        room.public,
        room.quick,
        time_control,
        tuple(map(_deadline, room.deadlines)) if room.deadlines and not waiting else (),
        room.move_due,
        room.given,
        _match(room, room.match) if room.match else None,
        room.patient,
        waiting.at if waiting else None,
        room.sharp,
        _terms(room.rematch_terms) if room.rematch_terms else None,
        Reaction(reaction.seat, reaction.name, reaction.number) if reaction else None,
        room.arranged is not None,
        _awaited(room, room.arranged) if room.arranged else (),
    )


def _awaited(room: Room, arranged: stored.Arranged) -> tuple[Mark, ...]:
    return tuple(mark for mark in MARKS if room.index_of(mark) in arranged.awaited)


def _terms(terms: stored.Terms) -> Terms:
    return Terms(TimeControl(terms.clock[0] / 1000, terms.clock[1] / 1000) if terms.clock else None, terms.sharp)


def _match(room: Room, match: stored.Match) -> Match:
    cause = CUT_SHORT if room.was_cut_short(room.game) else None
    return Match(match.tournament, match.round, room.next_game_at, cause)


def _deadline(deadline: stored.Deadline) -> Deadline:
    return Deadline(deadline.mark, deadline.kind, deadline.at)


def _player(room: Room, index: int) -> Player | None:
    seat = room.seats[index]
    if seat is None:
        return None
    online = bool(seat.nodes or seat.bot)
    return Player(
        index,
        seat.name,
        seat.bot,
        online,
        seat.score,
        seat.left,
        not seat.draw_declined,
        seat.rematch_after,
        seat.program,
    )
