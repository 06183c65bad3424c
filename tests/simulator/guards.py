"""Each of the node's guards, and a function that stands in for it and does without it.

The simulator must then find a fault. A stand-in is given the real function first, and then that function's arguments.
"""

from collections.abc import Callable
from dataclasses import dataclass
from unittest.mock import patch

from msgspec.structs import replace

from noughts.node.core.clock import ServiceClock
from noughts.node.core.copy import Copy
from noughts.node.core.live import Live
from noughts.node.core.peer import Peer
from noughts.node.core.registry import Registries, Registry
from noughts.node.handlers.matchmaking import Matchmaker
from noughts.node.live.room_subscribers import RoomSubscribers
from noughts.node.live.rooms import Rooms
from noughts.protocol.replies import Left
from noughts.protocol.tournament_replies import LeftTournament
from noughts.rooms import arranged, decide, excuses
from noughts.store.base import Check, Conflict, Verified, Write
from noughts.store.replicas import Replicas
from noughts.tournaments import revisions, rounds


@dataclass
class Guard:
    owner: object
    function: str
    stand_in: Callable
    play: str
    fault: str
    """Some seed that does `play` must find a fault that has these words."""

    def is_missed_in(self, found):
        return any(self.fault in each for each in found)


GUARDS = {}


def instead_of(owner, function, play="rooms", fault=""):
    """Names the guard after its stand-in."""

    def register(stand_in):
        GUARDS[stand_in.__name__.replace("_", "-")] = Guard(owner, function, stand_in, play, fault)

    return register


def without(name):
    guard = GUARDS[name]
    real = getattr(guard.owner, guard.function)
    return patch.object(guard.owner, guard.function, lambda *args, **options: guard.stand_in(real, *args, **options))


# The store.


@instead_of(Replicas, "count", fault="was lost")
def wait_for_the_replicas(real, replicas, kept, online):
    pass


@instead_of(Replicas, "count", fault="was lost")
def remember_the_replicas(real, replicas, kept, online):
    real(replicas, 0, online)


@instead_of(Replicas, "__init__", fault="was lost")
def confirm_the_master(real, replicas, floor, is_master_confirmed):
    real(replicas, floor, lambda: True)


@instead_of(Copy, "change_to", fault="result was lost")
def store_each_result(real, copy, *args):
    return replace(change, results=()) if isinstance(change := real(copy, *args), Write) else change


@instead_of(arranged, "games_finished", fault="doubled")
def store_each_result_once(real, room):
    return real(room) + bool(room.rematch_offer)


# The core.


@instead_of(Live, "fold")
def store_then_publish(real, live, start):
    change = real(live, start)
    if isinstance(change, Write) and change.record:
        live.subscribers.publish(live.kind.decode(change.record.data))
    return change


@instead_of(Live, "settle")
def fold_again(real, live, outcome):
    is_lost_race = isinstance(outcome, Conflict) and isinstance(live._change, Write) and live.copy.value
    real(live, None if is_lost_race else outcome)


@instead_of(Live, "settle")
def verify_a_refusal(real, live, outcome):
    is_old_copy = isinstance(outcome, Conflict) and isinstance(live._change, Check) and live.copy.value
    real(live, Verified(60_000) if is_old_copy else outcome)


@instead_of(Live, "fold")
def rewrite_in_doubt(real, live, tick):
    live.copy.in_doubt = False
    return real(live, tick)


@instead_of(Copy, "receive")
def newer_updates_only(real, copy, stored):
    if copy.value:
        copy.value = replace(copy.value, writes=-1)
    return real(copy, stored)


@instead_of(Live, "receive")
def updates_wait_for_the_commit(real, live, stored):
    with patch.object(live, "_change", None):
        real(live, stored)


@instead_of(Live, "add")
def one_commit_at_a_time(real, live, job):
    live._is_scheduled &= not live._change
    real(live, job)


@instead_of(Registries, "resync")
def read_again_after_a_gap(real, registries):
    pass


@instead_of(Registry, "release", "disorder", "held on to")
def let_go(real, registry, live):
    pass


@instead_of(Peer, "reply", "disorder", "two replies")
def reply_once(real, peer, frame):
    for _ in range(1 + isinstance(frame, LeftTournament)):
        real(peer, frame)


@instead_of(Peer, "reply", "disorder", "leave got no reply")
def reply_at_all(real, peer, frame):
    if isinstance(frame, Left):
        peer.request = peer.request.model_copy(update={"id": None})
    real(peer, frame)


# Time.


@instead_of(ServiceClock, "knows")
def know_the_nodes(real, clock, nodes, beats_sent):
    return real(clock, (), beats_sent)


@instead_of(decide, "catch_up")
def catch_up(real, room, *args):
    return room


@instead_of(excuses, "begin")
def excuse(real, room, at):
    return room


@instead_of(RoomSubscribers, "fair_time")
def refund_lag(real, subscribers, room, arrived, sender):
    return arrived


# Quick matches and tournaments.


@instead_of(Matchmaker, "_join", "disorder", "taken out")
async def unlist_only_the_gone(real, matchmaker, code, *args):
    if not (joined := await real(matchmaker, code, *args)):
        await matchmaker._store.unlist("seek", code)
    return joined


@instead_of(RoomSubscribers, "seek_again", "disorder", "left waiting")
def merge_the_seeks(real, subscribers):
    pass


@instead_of(Rooms, "find_or_create", "tournament", "a room was made twice")
async def keep_a_room_that_is_there(real, rooms, code, make):
    return await rooms.create(code, lambda code, at: make(at))


@instead_of(Rooms, "caught_up", "tournament", "a round never ended")
async def keep_time_in_empty_rooms(real, rooms, room):
    return room


@instead_of(rounds, "start", "tournament", "a round was made twice")
def number_the_rounds(real, tournament, number, *args):
    return real(replace(tournament, rounds=tournament.rounds[: number - 1]), number, *args)


@instead_of(rounds, "collect", "tournament", "the points were not")
def score_each_game_once(real, tournament, games):
    if real(tournament, games) is tournament:
        return tournament
    pairings = tournament.rounds[-1].pairings
    forgotten = tuple(replace(each, games=()) if each.room in games else each for each in pairings)
    return real(tournament.with_last_round(pairings=forgotten), games)


@instead_of(rounds, "games_of", "tournament", "a result was lost")
def collect_the_true_result(real, room, last):
    return real(None if room and room.result else room, last)


@instead_of(rounds, "collect", "disorder", "tournament_failed: IndexError")
def collect_only_from_a_round(real, tournament, games):
    return real(tournament, games) if tournament.rounds[-1] else tournament


@instead_of(revisions, "revise", "tournament", "old name")
def revise_every_round(real, tournament, room, at):
    return real(tournament, room, at) if room.match.round == len(tournament.rounds) else room
