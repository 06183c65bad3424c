"""What the simulator checks on top of the chaos run's checker."""

from itertools import pairwise

from noughts.game.board import OTHER
from noughts.protocol.invitations import is_code
from noughts.protocol.names import ANONYMOUS
from noughts.rooms import record
from noughts.rooms.view import view
from noughts.tournaments import record as tournament_record
from tests.chaos.history import essence
from tests.simulator.machines import GRACE
from tests.simulator.tournaments import is_tournament

# The most that the manual says one fault can take off a clock.
COST_OF_A_FAULT = 1.0


def unfair_charges(stage, table):
    """For each move a player is charged their own thinking, lag and dropped sockets, and under a second for a fault."""
    turns = {}
    for _, (at, room) in sorted(stage.writes[table.code].items()):
        if room.status != "waiting":
            turns.setdefault((room.game, len(room.moves), bool(room.result)), (at, room))
    for (began, before), (ended, after) in pairwise(turns.values()):
        if before.result or (after.result and after.result.reason in ("resignation", "agreement")):
            continue
        lost = after.result and after.result.reason in ("timeout", "abandoned")
        mark = OTHER[after.result.winner] if lost else before.board.turn
        charged = _charged(before, after, mark) or (GRACE if lost else 0)
        player = next(each for each in table.players if each.client.ticket.seat == before.index_of(mark))
        fair = sum(max(0, min(end, ended) - max(start, began)) for start, end in player.own_time)
        fair += COST_OF_A_FAULT * sum(start < ended and began < end for start, end in stage.fault_spans)
        fair += stage.cost_of_a_turn()
        stage.tally["games lost on the player's own time"] += bool(lost)
        stage.tally["timed turns checked"] += bool(charged)
        if charged > fair:
            stage.note("check", "unfair", (table.code, before.game, before.moves, mark, charged, fair))
            yield "a game was lost to our fault" if lost else "a clock was charged for our fault"


def _charged(before, after, mark):
    if before.timing is None or before.timing.since is None or before.board.turn != mark:
        return 0
    increment = before.timing.increment if after.moves != before.moves else 0
    return (before.timing.left[mark] + increment - after.timing.left[mark]) / 1000


def buries_the_living(writer, before, after, data):
    """Whether a write takes a seat from another node that works."""
    return any(
        node not in kept.nodes and node != writer and data.is_working(node)
        for held, kept in zip(before.seats, after.seats, strict=True)
        if held and kept and held.key == kept.key
        for node in held.nodes
    )


def backdates_a_clock(before, after, data):
    """Whether a move lands so late that the opponent's clock has been running before they could know."""
    since = after.timing and after.moves != before.moves and after.timing.since
    return bool(since) and data.now - since > COST_OF_A_FAULT * 1000


def unsettled(stage):
    """What is still out of step. Nothing may be, soon after the faults have stopped."""
    if not all(machine.node and machine.node.is_ready() for machine in stage.machines):
        return "a node never became healthy"
    for table in stage.tables:
        room = stage.stored_room(table.code)
        if not (room and all(client.connected and client._connection.is_inside for client in table.clients)):
            return "a client never got into its room"
        truth = view(room, 0)
        if any(essence(client.state) != essence(truth) for client in table.clients):
            return "a client was left with a state that is not the store's"
        if truth.spectators != 1 or not all(player and player.online for player in truth.players.values()):
            return "the room is wrong about who is there"
        waiting = any(each.is_waiting_to_settle for each in table.players) and (truth.result or not truth.clock)
        if not (waiting or stage.settled.is_set()):
            return "a game stood still"
    return None


def left_behind(stage):
    """What there still is of the users. Nothing may be, soon after they have all gone."""
    for machine in stage.machines:
        if not machine.node:
            return "a node never started"
        if held := machine.holds():
            return f"a node held on to its {held}"
    # A store that has gone back may have lost any write, such as the one that said that someone had gone.
    if stage.has_gone_back:
        return None
    data = stage.cluster.master.data
    values = {
        code: (tournament_record if is_tournament(stored) else record).decode(stored.data)
        for code, (stored, _) in data.records.items()
        if stored and is_code(code)
    }
    if any(any(map(data.is_working, value.nodes)) for value in values.values()):
        return "the store says that someone is still there"
    matches = [value for value in values.values() if getattr(value, "match", None)]
    return next(filter(None, (_out_of_line(room, values.get(room.match.tournament)) for room in matches)), None)


def _out_of_line(room, tournament):
    rounds = tournament.rounds[room.match.round - 1 :] if tournament else ()
    pairing = next((each for it in rounds[:1] for each in it.pairings + it.late if each.room == room.code), None)
    if pairing is None:
        return "a deleted tournament left a room behind"
    for seat, number in zip(room.seats, pairing.players, strict=True):
        if number and number not in tournament.unrevised:
            player = tournament.by_number[number]
            # An admin may have erased the name in this room alone.
            if seat.name not in (player.name, ANONYMOUS) or seat.key not in (None, player.key):
                return "a room kept an old name or key"
    return None
