"""Two real clients in one room, who think, play, offer and drop their sockets, and keep account of their own time."""

import asyncio

from noughts_cli import Client, Refused, Unreachable
from noughts_cli.client.phases import Phase
from tests.chaos.history import History
from tests.chaos.players import RACES, act, insist, record, seat_both

ROOMS = {
    "untimed": {},
    "public": {"public": True},
    "timed": {"clock": (5, 0)},
    "timed with an increment": {"clock": (5, 0.5)},
    "quick": None,
    "arranged": None,
}
# An excuse lasts 10 s from the fault, which a client takes up to 4.5 s to notice.
EXCUSED_AFTER_NOTICING = 5.5


class Player:
    def __init__(self, stage, history, seen, is_impatient, after_acting):
        self.client, self._stage, self._history, self._seen = Client(), stage, history, seen
        self.own_time = []
        """The spans of time for which this player is charged."""
        self.is_waiting_to_settle = False
        self._is_impatient, self._dropped_it, self._after_acting = is_impatient, False, after_acting

    @property
    def is_inside(self):
        return self.client._connection.phase is Phase.INSIDE

    def _on_change(self):
        client = self.client
        record(client, self._seen)
        self._stage.note(
            "player", "sees", (client.state.room, client.mark, client.state.version, client._connection.phase)
        )

    async def keep_account_of_absences(self):
        connection, world = self.client._connection, self._stage.world
        while True:
            while self.is_inside:
                await connection.next_change()
            since = world.now
            while not self.is_inside:
                await connection.next_change()
            self.own_time.append((since + (0 if self._dropped_it else EXCUSED_AFTER_NOTICING), world.now))
            self._dropped_it = False

    async def play(self):
        client, stage = self.client, self._stage
        client.on_change = self._on_change
        self._on_change()
        async for state in client.states():
            # Once the faults are over, no new rematch is asked for.
            self.is_waiting_to_settle = bool(state.result and stage.is_calm and state.rematch_offer is None)
            if self.is_waiting_to_settle:
                continue
            self.own_time.append((stage.world.now, stage.world.now + (thought := stage.rng.random() * 0.7)))
            await asyncio.sleep(thought)
            if state.moves and not stage.is_calm and self.is_inside and stage.rng.random() < 0.01:
                stage.tally["dropped sockets"] += 1
                self._dropped_it = True
                asyncio.get_running_loop().call_later(stage.rng.random() * 0.05, client._connection._socket.abort)
            if client.state is state:
                await self._act(state)
        self._history.trouble.append(f"a player lost the room: {client.ended}")

    async def _act(self, state):
        acting = asyncio.create_task(self._insist(state))
        # An impatient player gives a request up at the first sign of trouble, and waits for the true state.
        while self._is_impatient and not (acting.done() or self._stage.is_calm):
            await asyncio.wait([acting], timeout=0.02)
            if not (self.is_inside or acting.done()):
                acting.cancel()
                self.is_waiting_to_settle, since = True, self._stage.world.now
                await self._stage.settled.wait()
                self.own_time.append((since, self._stage.world.now))
                self.is_waiting_to_settle = False
                acting = asyncio.create_task(self._insist(self.client.state))
        await acting

    async def _insist(self, state):
        while self.client.state.version == state.version and not (state.result and self._stage.settled.is_set()):
            sent_at = self._stage.world.now
            try:
                await act(self.client, state, self._stage.rng, self._history)
                return self._after_acting(self.client.state)
            except Refused as refusal:
                self._stage.tally[f"refused as {refusal.code}"] += 1
                if refusal.code not in RACES:
                    raise
                if refusal.code != "unavailable":
                    return None
            finally:
                # Only a move has its lag refunded.
                moved = state.turn == self.client.mark and self.client.state.moves != state.moves
                if self._stage.world.now > sent_at and not moved:
                    self.own_time.append(
                        (sent_at, sent_at + 2 * self._stage.network.latency + self._stage.cost_of_a_turn())
                    )
            await asyncio.sleep(0.1)
        return None


class Table:
    """One room's players, and what they saw."""

    def __init__(self, stage, kind):
        self.kind, self.history, self._stage = kind, History(), stage
        untimed = kind in ("untimed", "public")
        self.players = [
            Player(stage, self.history, seen, untimed and stage.rng.random() < 0.6, self._after_acting)
            for seen in self.history.seen
        ]
        self.spectator, self.code, self._is_watched_late = Client(), None, stage.rng.random() < 0.5

    @property
    def clients(self):
        return [*(player.client for player in self.players), self.spectator]

    async def play(self):
        x, o = (player.client for player in self.players)
        if self.kind == "quick":
            await asyncio.gather(*(self._meet(client) for client in (x, o)))
        elif self.kind == "arranged":
            await seat_both(self._stage.app, "ours", self.history, (x, o), clock=(5, 0.5))
        else:
            await insist(lambda: x.create(**ROOMS[self.kind]))
            await insist(lambda: o.join(x.state.room))
        self.code = x.state.room
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(each) for p in self.players for each in (p.play(), p.keep_account_of_absences())]
            while self._is_watched_late and not self._stage.is_calm:
                await asyncio.sleep(0.25)
            await insist(lambda: self.spectator.watch(self.code))
            await self._stage.settled.wait()
            while not all(client.state.result for client in self.clients):
                await asyncio.sleep(0.25)
            for task in tasks:
                task.cancel()

    def _after_acting(self, state):
        if state.turn and state.moves and self._stage.rng.random() < 0.5:
            client = self._stage.rng.choice(self.players).client
            self._stage.people.create_task(self._ask_over_a_shoulder(client._connection._socket, state))

    async def _ask_over_a_shoulder(self, socket, state):
        """Asks for a taken cell in a position that this socket may not have been sent yet. That is never stale."""
        position = {"game": state.game, "ply": len(state.moves)}
        try:
            if socket:
                await socket.ask({"type": "move", "cell": state.moves[0], **position})
        except Refused as refusal:
            room = self._stage.stored_room(self.code)
            if refusal.code == "stale" and position == {"game": room.game, "ply": len(room.moves)}:
                self.history.trouble.append("a request was refused from an old copy")
        except Unreachable:
            pass

    async def _meet(self, client):
        await asyncio.sleep(self._stage.rng.random() * 0.2)
        await insist(client.quick_match)
        async for state in client.states():
            if state.status != "waiting":
                return
