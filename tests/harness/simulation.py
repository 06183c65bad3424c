"""A room with no node around it, in which time passes when the test says so."""

import json
from random import Random

import pytest

from noughts.protocol.errors import Refused
from noughts.protocol.requests import Create
from noughts.rooms import deadlines, decide, presence, record, seats
from noughts.rooms.room import Moment
from noughts.rooms.view import view
from tests.harness.parsing import parse

GRACE = 60_000


class Simulation:
    """People are known by their keys. Each is on a node of the same name."""

    def __init__(self, guest="bo", **options):
        self.now, self.rng, self.live, self.room = 0, Random(0), {"ann", "bo", "cy", "spectators"}, None
        self.stopped = {}
        self._store(presence.declare(seats.create("K7QF2M", Create(**options), "ann", self.at), "ann", ["ann"], 0))
        if guest and "bot" not in options:
            self.join(guest)

    @property
    def at(self):
        return self.on("spectators")

    def on(self, node, waited=0):
        return Moment(self.now, self.now - waited, GRACE, node, self.live, self.stopped, self.rng)

    @property
    def state(self):
        return view(self.room, self.now)

    def _store(self, after):
        if after is not self.room:
            self.room = after and record.decode(record.encode(decide.finalize(self.room, after, self.at)))

    def wait(self, ms):
        self.now += ms
        working = sorted(self.live - set(self.stopped))
        first_to_act = min(working, key=lambda node: deadlines.next_due(self.room, node) or 0)
        self._store(decide.catch_up(self.room, self.on(first_to_act)))

    def stop_node(self, node):
        self.stopped[node] = self.now

    def move_to(self, node, who):
        self.live.add(node)
        self._store(presence.declare(self.room, node, [who], 0))

    def join(self, who):
        self._store(presence.declare(seats.join(self.room, who, who), who, [who], 0))

    def connect(self, who, online=True):
        self._store(presence.declare(self.room, who, [who] * online, 0))

    def watch(self, count):
        self._store(presence.declare(self.room, "spectators", [], count))

    def do(self, who, kind, **fields):
        if kind == "leave":
            self._store(decide.leave(self.room, who, self.at))
        else:
            self._store(decide.act(self.room, who, parse(json.dumps({"type": kind, **fields}).encode()), self.at))

    def play(self, moves):
        for cell in moves.split():
            self.do(self.room.player(self.state.turn).key, "move", cell=cell)


def refusal(room, who, kind, **fields):
    with pytest.raises(Refused) as refused:
        room.do(who, kind, **fields)
    return refused.value.code


def ending(room):
    return room.state.result and (room.state.result.winner, room.state.result.reason)


def finished(**options):
    room = Simulation(**options)
    room.do("bo", "resign")
    return room
