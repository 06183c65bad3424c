"""A real host and real players, who arrive late, play at random, stay away, leave and are removed."""

import asyncio
from contextlib import suppress

from noughts_cli import Refused, Unreachable
from tests.chaos.ledger import Ledger
from tests.chaos.players import RACES, act, insist, record

# One who leaves or is removed may be put out of their room with a request on its way.
_RACES = (*RACES, "not_in_room", "bad_token")


class Cup:
    def __init__(self, new_tournament, new_client, rng, tally, *, think, absent=0.0, note=lambda *facts: None):
        """A turn takes up to `think` seconds, and `absent` is the chance that a player stays out of their rooms."""
        self.ledger, self._members = Ledger(), []
        self._new_tournament, self._new_client, self._rng, self._tally = new_tournament, new_client, rng, tally
        self._think, self._absent, self._note = think, absent, note

    async def hold(self, size, wants_another_round):
        """Returns once everyone has seen it finish, and the rooms have been read."""
        try:
            async with asyncio.TaskGroup() as group:
                await self._host(group, size, wants_another_round)
            await self._audit()
        except* (Refused, Unreachable) as errors:
            self.ledger.trouble.append(f"a tournament could not finish: {errors.exceptions[0]!r}")
        finally:
            await asyncio.gather(*(member.close() for member in self._members))

    def _member(self):
        member, seen = self._new_tournament(), []

        def on_change():
            if not (seen and seen[-1] is member.standing):
                seen.append(standing := member.standing)
                self._note("entrant", "sees", (standing.code, member.player, standing.version, standing.status))

        member.on_change = on_change
        self._members.append(member)
        self.ledger.seen.append(seen)
        return member

    async def _host(self, group, size, wants_another_round):
        host, rng = self._member(), self._rng
        code = (await insist(lambda: host.create(clock=(5, 0.5)))).code

        async def enter(name):
            player = self._member()
            await insist(lambda: player.enter(code, name=name))
            group.create_task(self._play(player))
            return player

        players = [await each for each in [group.create_task(enter(f"Pupil {n}")) for n in range(size - 1)]]
        latecomer = group.create_task(enter("Late"))
        while not self.ledger.rounds_started or wants_another_round(self.ledger.rounds_started):
            await self._start_round(host)
            await asyncio.sleep(rng.random() * 10 * self._think)
            roll = rng.random()
            if roll < 0.2:
                self._tally["rounds ended early"] += 1
                await host.end_round()
            elif roll < 0.4 and players:
                self._tally["players gone in mid-round"] += 1
                going = players.pop(rng.randrange(len(players)))
                await (going.leave() if roll < 0.3 else host.remove_player(going.player))
            async for standing in host.standings():
                if standing.status == "between":
                    break
        await latecomer
        if players and rng.random() < 0.3:
            await host.rename_player(players[0].player, name="Renamed")
        await host.finish()
        self.ledger.report = await host.report()

    async def _start_round(self, host):
        start = self._rng.choice([None, None, ["b2"], ["a3", "b3"]])
        while True:
            try:
                await host.start_round(start)
                break
            except Refused as refusal:
                # Every player is between two nodes.
                if refusal.code != "not_started":
                    raise
            await asyncio.sleep(0.2)
        self.ledger.rounds_started += 1
        if self._rng.random() < 0.2:
            # As from a second tab that has yet to hear of the round.
            with suppress(Refused, Unreachable):
                await host._query("start_round", round=self.ledger.rounds_started)
        self._tally["rounds"] += 1

    async def _play(self, player):
        if self._rng.random() < self._absent:
            async for _ in player.standings():
                pass
        async for client in player.rooms():
            history = self.ledger.rooms[client.state.room]
            seen = history.seen[client.ticket.seat]

            def on_change(client=client, seen=seen):
                record(client, seen)
                self._note("player", "sees", (client.state.room, client.mark, client.state.version))

            client.on_change = on_change
            on_change()
            async for state in client.states():
                await asyncio.sleep(self._rng.random() * self._think)
                if client.state is state and client.mark and not (state.result and state.game == 2):
                    await self._act(client, state, history)

    async def _act(self, client, state, history):
        try:
            await act(client, state, self._rng, history)
        except Refused as refusal:
            if refusal.code not in _RACES:
                raise

    async def _audit(self):
        async def games_in(room):
            client = self._new_client()
            try:
                await insist(lambda: client.watch(room))
                return await insist(client.list_games)
            finally:
                await client.close()

        rooms = [pairing.room for pairings in self.ledger.rounds.values() for pairing in pairings]
        self.ledger.games = dict(zip(rooms, await asyncio.gather(*map(games_in, rooms)), strict=True))
        self._tally["tournaments"] += 1
        self._tally["tournament games"] += 2 * len(rooms)
