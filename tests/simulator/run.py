"""One seed: a few real nodes and clients, the faults that the seed picks, and the verdict."""

import asyncio
import gc
import hashlib
import random
from collections import Counter, defaultdict
from dataclasses import dataclass
from random import Random
from unittest.mock import patch

from noughts.node.live.rooms import index_of
from noughts.protocol.invitations import is_code
from noughts.rooms import record
from tests.chaos import history
from tests.chaos.results import App
from tests.simulator import checks, disorder, faults, tournaments
from tests.simulator.machines import Machine
from tests.simulator.network import Network
from tests.simulator.players import ROOMS, Table
from tests.simulator.store import Cluster
from tests.simulator.world import Process, World

FAULTS_BEGIN_WITHIN = 6
SETTLE_WITHIN = 40
# What the seeds do, in turn.
PLAYS = ("rooms", "disorder", "rooms", "tournament")


def seeds_of(play, most=5000):
    return [seed for seed in range(most) if PLAYS[seed % len(PLAYS)] == play]


@dataclass
class Outcome:
    seed: int
    found: Counter
    tally: Counter
    digest: str
    """Of everything that the nodes logged and the players saw, with its time."""


class Stage:
    def __init__(self, seed, show, kill_at_write):
        self._play, self._kill_at_write, self.has_gone_back = PLAYS[seed % len(PLAYS)], kill_at_write, False
        self.rng = rng = Random(seed)
        self.world, self.found, self.tally = World(), Counter(), Counter()
        self.network = Network(rng, rng.choice([0.001, 0.01, 0.04, 0.15]), self._is_ready, addresses=20)
        self.people = Process(self.world, "people", self.network)
        self.cluster = Cluster(Process(self.world, "store"), rng.randrange(2), rng.choice([0.001, 0.02]))
        self.cluster.on_write = self._on_write
        self.cluster.on_own_conflict, self.cluster.on_unlist = self._on_own_conflict, self._on_unlist
        self.cluster.on_late_write = lambda code: self.found.update(["a lost write landed after its node had checked"])
        latency = rng.choice([0.0002, 0.001, 0.01])
        self.machines = [
            Machine(self, f"node {n}", latency * (1 + rng.random())) for n in range(rng.choice([1, 2, 3, 3]))
        ]
        self.tables, self.fault_spans, self.is_calm, self.settled = [], [], False, asyncio.Event()
        self._slowest_route = 2 * latency
        self.writes = defaultdict(dict)
        self._digest, self.show = hashlib.sha256(), show

    def note(self, who, event, facts):
        line = f"{self.world.now - 1000:9.4f}  {who:7}  {event}  {facts}"
        self._digest.update(line.encode())
        self.show(line)

    def cost_of_a_turn(self):
        """The store's part in getting a change to its player. Their own lag is refunded, so it has no part."""
        return 4 * (self._slowest_route + self.cluster.replica_lag) + 0.05

    def stored_room(self, code):
        stored = self.cluster.master.data.read(code, self.cluster.wall())
        return stored and record.decode(stored.data)

    def _is_ready(self, process):
        node = next(machine.node for machine in self.machines if machine.process is process)
        return process.paused_at is not None or bool(node and node.is_ready())

    def _on_own_conflict(self, code):
        self.found["a node raced itself"] += 1

    def _on_unlist(self, code):
        if (room := self.stored_room(code)) and index_of(room):
            self.found["a room that belongs in an index was taken out"] += 1

    def _on_write(self, node, write, before, data):
        self.tally["writes"] += 1
        if self.tally["writes"] == self._kill_at_write:
            self._kill_the_writer(node)
        if write.record is None or not is_code(write.code) or tournaments.is_tournament(write.record):
            return
        room = record.decode(write.record.data)
        # After a failover, a number that was lost is used again.
        self.writes[write.code][room.writes] = self.world.now, room
        before = before and record.decode(before.data)
        if before and checks.buries_the_living(node, before, room, data):
            self.found["a working node was taken for dead"] += 1
        if before and checks.backdates_a_clock(before, room, data):
            self.found["a move started the opponent's clock in the past"] += 1

    def _kill_the_writer(self, node):
        """Its write is stored, and it never learns that."""
        route = next(link.route for link in self.cluster.master.links if link.name == node)
        machine = next(machine for machine in self.machines if machine.route is route)
        self.note("fault", "killed at its write", machine.name)
        self.tally["node kills"] += 1
        machine.kill()
        self.people.call_later(1, machine.start)

    async def _inflict(self, after):
        await asyncio.sleep(after)
        rng, kinds = self.rng, dict(faults.OF_A_NODE)
        kinds |= faults.OF_THE_STORE | (faults.OF_REPLICATION if self.cluster.replicas else {})
        name = rng.choice([*kinds, "late writes", "stalls"])
        victim = rng.choice(self.machines) if name in faults.OF_A_NODE else self.cluster
        if victim in self._afflicted:
            return
        seconds = rng.choice([0.3, 1.5, 5, 14]) * rng.random()
        self.tally[name] += 1
        self.note("fault", name, (getattr(victim, "name", "store"), seconds))
        self.fault_spans.append(span := [self.world.now, float("inf")])
        self._afflicted.append(victim)
        self._slowest_route += faults.LONGEST_DELAY * (name == "delays")
        await kinds[name](self, victim, seconds)
        self._afflicted.remove(victim)
        # A connection that has lost something takes a while to be given up.
        span[1] = self.world.now + 3
        self.note("fault", "mended", name)

    async def until_none(self, problem):
        """Gives the problem, if it lasts."""
        give_up_at = self.world.now + SETTLE_WITHIN
        while (found := problem()) and self.world.now < give_up_at:
            await asyncio.sleep(0.25)
        return found

    async def suffer(self):
        """Returns once the seed's faults have all been mended."""
        count = 0 if self._kill_at_write is not None else self.rng.randint(1, 4)
        await asyncio.gather(*(self._inflict(self.rng.random() ** 2 * FAULTS_BEGIN_WITHIN) for _ in range(count)))
        self.is_calm = True

    async def play(self):
        self._afflicted = []
        for machine in self.machines:
            machine.start()
        await self.until_none(lambda: not all(machine.node for machine in self.machines))
        if self._play == "rooms":
            await self.play_tables([Table(self, kind) for kind in self.rng.sample(list(ROOMS), 2)])
        else:
            await (tournaments.hold if self._play == "tournament" else disorder.riot)(self)
        if not self.found and (problem := await self.until_none(lambda: checks.left_behind(self))):
            self.found[problem] += 1

    async def play_tables(self, tables):
        self.tables, self.app = tables, App(lambda: "127.0.0.1:1")
        following = any(table.kind == "arranged" for table in tables) and asyncio.create_task(self.app.follow())
        playing = asyncio.gather(*(table.play() for table in self.tables), return_exceptions=True)
        await self.suffer()
        problem = await self.until_none(lambda: checks.unsettled(self))
        self.settled.set()
        problem = problem or await self.until_none(lambda: not playing.done() and "a game never ended")
        problem = problem or await self.until_none(lambda: checks.unsettled(self))
        self.found.update([problem] if problem else [])
        if playing.done():
            self.found.update(f"a room could not finish: {error!r}" for error in playing.result() if error)
        for table in self.tables:
            self._judge(table, finished=not self.found)
        if following:
            self.tally["results"], wrong = await self.app.faults(following)
            self.found.update(wrong)
        await asyncio.gather(*(client.close() for table in self.tables for client in table.clients))

    def _judge(self, table, finished):
        if finished:
            table.history.final = [client.state for client in table.clients]
            self.tally["games"] += table.spectator.state.game
        self.found.update(set(history.faults(table.history)))
        if all(player.client.ticket for player in table.players):
            self.found.update(set(checks.unfair_charges(self, table)))
        self.tally["acknowledged moves"] += len(table.history.acknowledged)


def run(seed, *, show=lambda line: None, kill_at_write=None):
    """The same seed always gives the same outcome.

    With `kill_at_write`, the only fault is the death of the node that makes the write of that number, counted from 1.
    """
    stage, tokens, kept_state = Stage(seed, show, kill_at_write), Random(f"tokens {seed}"), random.getstate()
    random.seed(seed)
    gc.disable()
    try:
        with patch("secrets.token_urlsafe", lambda size: tokens.randbytes(size).hex()):
            stage.world.run(main := stage.people.create_task(stage.play()))
            main.result()
            stage.tally["virtual seconds"] = round(stage.world.now - 1000)
            outcome = Outcome(seed, stage.found + Counter(stage.world.errors), +stage.tally, stage._digest.hexdigest())
            stage.show = lambda line: None
            stage.world.end()
    finally:
        gc.enable()
        random.setstate(kept_state)
    return outcome
