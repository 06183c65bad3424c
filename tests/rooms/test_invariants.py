"""Random requests, disconnects, dying nodes and passing time: no sequence may break a room."""

from collections import Counter
from random import Random

import pytest
from msgspec.structs import replace

from noughts.protocol.errors import Refused
from noughts.rooms import draws, excuses
from noughts.rooms.decide import ALLOWED
from tests.harness import plain_game as plain
from tests.harness.simulation import GRACE, Simulation

PEOPLE = ["ann", "bo", "cy"]
ENDINGS = ["closed", "line", "full_board", "agreement", "resignation", "timeout", "abandoned"]
ACTIONS = sorted(model.model_fields["type"].default for rules in ALLOWED.values() for model in rules)
TERMS = [None, None, {}, {"sharp": True}, {"clock": {"initial": 10, "increment": 1}}]
STEPS = [*ACTIONS, "leave", "join", "connect", "watch", "wait"]
REFUSALS_OF_THE_RULES = """not_in_room stale not_started game_over game_in_progress not_your_turn cell_taken room_full
    bad_token no_draw_offer draw_offer_too_soon no_rematch_offer opponent_left
    too_early not_here rate_limited""".split()  # noqa: SIM905


def claim(room, who):
    """A request comes over a socket, so nobody wins by a claim while away."""
    if any(seat and seat.key == who and not room.live.intersection(seat.nodes) for seat in room.room.seats):
        room.connect(who, who in room.live)
        return "connect"
    room.do(who, "claim")
    return "claim"


def step(room, rng):
    """Gives the name of what was tried."""
    who, roll = rng.choice(PEOPLE), rng.random()
    # Chance alone seldom answers an offer or sits out an absence.
    if room.room.draw_offer and rng.random() < 0.2:
        room.do(who, kind := rng.choice(["accept_draw", "decline_draw"]))
        return kind
    if (absence := room.room.waits_for_a_claim) and rng.random() < 0.5:
        if room.now < absence.at:
            room.wait(absence.at - room.now)
            return "wait"
        return claim(room, who)
    if roll < 0.5:
        room.do(who, "move", cell=rng.choice(plain.NAMES), ply=rng.choice([None] * 5 + [rng.randrange(9)]))
        return "move"
    if roll < 0.71:
        kind = rng.choice(ACTIONS) if roll < 0.7 else "leave"
        if kind == "claim":
            return claim(room, who)
        room.do(
            who,
            kind,
            cell="b2",
            level="easy",
            name=rng.choice(PEOPLE),
            game=rng.choice([None, None, 1, 2]),
            reaction="oops",
            terms=rng.choice(TERMS),
        )
        return kind
    if roll < 0.8:
        room.live.add(who)
        room.join(who)
        return "join"
    if roll < 0.88:
        room.connect(who, who in room.live and rng.random() < 0.5)
        return "connect"
    if roll < 0.9:
        room.watch(rng.randrange(3))
        return "watch"
    if roll < 0.91:
        room.live.discard(who)
    room.wait(rng.choice([1, 900, 6000, GRACE // 2, GRACE]))
    return "wait"


def check_state(state, now):
    board, players, result = plain.after(state.moves), state.players, state.result
    assert state.board == board
    assert state.status == ("finished" if result else "playing" if all(players.values()) else "waiting")
    assert state.turn == (plain.turn(board) if state.status == "playing" else None)
    assert (not plain.legal(board)) == (result is not None and result.reason in ("line", "full_board"))
    assert not plain.winner(board) or result.winner == plain.winner(board)
    assert not (state.turn and players[state.turn].bot)
    assert state.draw_offer is None or state.status == "playing"
    assert state.rematch_offer is None or state.status == "finished"
    seated = [player for player in players.values() if player]
    assert len({player.seat for player in seated}) == len(seated)
    assert any(not (player.bot or player.left) for player in seated)
    assert not any(player.left and (player.online or not result) for player in seated)
    assert sum(player.score for player in seated) + state.draws == state.game - (result is None)
    assert all(state.turn and deadline.at <= now + GRACE + excuses.LONGEST_MS for deadline in state.deadlines)
    assert all(deadline.mark == state.turn for deadline in state.deadlines if deadline.kind != "seat_freed")
    assert state.rematch_offer is None or players[state.rematch_offer].online or state.patient
    assert state.rematch_offer or state.rematch_terms is None
    is_waited_for = state.patient and not state.clock
    assert not (state.deadlines if is_waited_for else state.claim_at)
    assert not state.sharp or state.given in (1, 3)
    waited_for = state.turn and state.public and not state.clock and not players[plain.other(state.turn)].bot
    assert bool(state.move_due) == bool(waited_for)
    if state.clock:
        assert min(state.clock.X, state.clock.O) >= 0
        assert state.clock.running == (state.turn if len(state.moves) >= state.given + 2 else None)


def check_step(before, after):
    same = replace(before, clock=None, spectators=0, version=0) == replace(after, clock=None, spectators=0, version=0)
    assert after.version == before.version + (not same)
    assert not after.reaction or after.reaction.seat in [player.seat for player in after.players.values() if player]
    if after.game == before.game:
        assert after.moves[: len(before.moves)] == before.moves
        assert not before.result or (after.result, after.moves) == (before.result, before.moves)
    else:
        assert (after.game, before.status) == (before.game + 1, "finished")
        assert after.players["X"].seat == before.players["O"].seat


def check_fairness(before, after, now):
    """For a step in which no node stopped, and nobody was excused."""
    if (before.game, before.moves, before.turn) == (after.game, after.moves, after.turn):
        assert after.move_due == before.move_due
        kept = {(each.mark, each.kind): each.at for each in after.deadlines}
        for each in (each for each in before.deadlines if each.at > now):
            came_back = each.kind != "first_move" and after.players[each.mark].online
            assert came_back or kept[each.mark, each.kind] == each.at
    if after.result and not before.result and after.result.reason in ("abandoned", "timeout"):
        assert before.turn != after.result.winner
        winner = after.players[after.result.winner]
        assert winner.online or (
            after.result.reason == "timeout" and after.clock and (after.moves[after.given :] or after.game > 1)
        )
    if after.rematch_offer and not before.rematch_offer:
        assert now >= (before.players[after.rematch_offer].rematch_after or 0)


def has_excuses(room):
    return any(seat and (seat.excused_until or set(seat.nodes) - room.live) for seat in room.room.seats)


def things_seen_in(seed):
    """The steps that took effect, and the ways in which games ended."""
    rng, seen = Random(seed), set()
    clock = rng.choice([None, {"initial": 10, "increment": 1}])
    start = rng.choice([None, None, {"moves": ["b2"]}, {"board": "XO.XO...."}])
    kind = {rng.choice(["public", "patient"]): rng.random() < 0.7, "sharp": not start and rng.random() < 0.3}
    room = Simulation(guest=None, mark=rng.choice("XO"), clock=clock, start=start, **kind)
    for _ in range(200):
        before, untroubled = room.state, not has_excuses(room)
        try:
            stored, tried = room.room, step(room, rng)
            seen.update([tried] if room.room is not stored else [])
        except Refused as refusal:
            if refusal.code not in REFUSALS_OF_THE_RULES:
                raise
        if room.room is None:
            return seen | {"closed"}
        check_state(after := room.state, room.now)
        check_step(before, after)
        if untroubled and not has_excuses(room):
            check_fairness(before, after, room.now)
        if after.result:
            seen.add(after.result.reason)
    return seen


def test_no_sequence_breaks_a_room():
    # A new request type changes what every seed does, so this goes on until it has met each step and each ending.
    missing = Counter(dict.fromkeys(ENDINGS + STEPS, 3))
    for seed in range(10_000):
        missing -= Counter(things_seen_in(seed))
        if seed >= 300 and not missing:
            break
    assert not missing


def test_a_rule_that_writes_an_unreadable_record_is_caught(monkeypatch):
    monkeypatch.setattr(draws, "offer", lambda room, mark, at: replace(room, given=10))
    with pytest.raises(Refused, match="damaged"):
        test_no_sequence_breaks_a_room()
