"""An app that arranges matches and follows their results, each of which it must get exactly once."""

import asyncio
from collections import Counter

from noughts_cli import Admin
from tests.chaos.disorder import ADMIN_TOKEN
from tests.chaos.players import insist


class App:
    def __init__(self, address):
        """`address` gives the server for each new socket."""
        self._address, self._games, self._results, self._cursor = address, {}, [], None

    async def arrange(self, reference, history, **terms):
        """Gives the room and the two tokens. The results must come to match `history`."""
        self._games[reference] = history

        async def ask():
            async with Admin(self._address(), ADMIN_TOKEN) as admin:
                return await admin.arrange(["A", "B"], reference=reference, **terms)

        match = await insist(ask)
        return match.room, [each.token for each in match.players]

    async def _read_on(self, follow):
        async with Admin(self._address(), ADMIN_TOKEN) as admin:
            async for result in admin.results(self._cursor, follow):
                self._results.append(result)
                self._cursor = result.cursor
                # It goes on through another node.
                if follow and len(self._results) % 3 == 0:
                    return

    async def follow(self):
        while True:
            await insist(lambda: self._read_on(follow=True))

    async def faults(self, following):
        following.cancel()
        await asyncio.wait([following])
        await insist(lambda: self._read_on(follow=False))
        ours = [each for each in self._results if each.reference in self._games]
        got = Counter((each.reference, each.game, each.moves, each.result) for each in ours)
        seen = {
            (reference, state.game, state.moves, state.result)
            for reference, history in self._games.items()
            for states in (*history.seen, history.final)
            for state in states
            if state.result
        }
        found = {"a game's result was lost": seen - got.keys(), "a result was doubled": got - Counter(seen)}
        return len(ours), [fault for fault, cases in found.items() if cases]
