"""An admin's arranged matches: making one, keeping its time while nobody is there, and reading the results."""

import asyncio
from functools import partial
from random import Random

from noughts.batcher import together
from noughts.game.analysis import Result
from noughts.node.live.rooms import Rooms
from noughts.node.moderation.stored_list import in_words
from noughts.node.settings import Settings
from noughts.protocol import admin
from noughts.protocol.games import Game
from noughts.protocol.invitations import personal_link
from noughts.rooms import arranged
from noughts.rooms.secrets import codes_for, key_of, new_token
from noughts.store.base import RESULTS_KEPT_FOR_MS, Store

_MOST_RESULTS, _MOST_KEPT_IN_TIME = 500, 1000


class Arranger:
    def __init__(self, rooms: Rooms, store: Store, settings: Settings, rng: Random) -> None:
        self._rooms, self._store, self._settings, self._rng = rooms, store, settings, rng
        self._added = asyncio.Event()
        store.on_result = self._wake

    async def arrange(self, request: admin.AdminArrange, host: str) -> admin.Arranged:
        """The tokens, and from them the code, follow from the reference. So a repeat finds the room that is there."""
        tokens = arranged.tokens_for(self._settings.admin_token, request.reference or new_token(self._rng))
        keys = [key_of(each) for each in tokens]
        for code in codes_for(keys[0], self._rooms.clock.is_blocked):
            room = await self._rooms.find_or_create(code, partial(arranged.create, code, request, keys))
            if room and room.arranged and room.arranged.key == keys[0]:
                break
        assert room
        assert room.arranged
        seats = zip(room.arranged.ids, room.seats, tokens, strict=True)
        link = (self._settings.public_url or f"http://{host}") + f"/r/{code}"
        players = [admin.Invited(id_, seat.name, it, personal_link(link, it)) for id_, seat, it in seats if seat]
        return admin.Arranged(code, players)

    async def results(self, request: admin.AdminResults) -> admin.Results:
        """The results of arranged matches. While there are none, it waits for an update, and asks the store nothing."""
        cursor, give_up_at = request.after, asyncio.get_running_loop().time() + request.wait
        while True:
            added, asked_after = self._added, cursor
            cursor, records = await self._store.results(cursor, _MOST_RESULTS)
            readable = {number: it for number, each in records.items() if (it := arranged.read_result(each.data))}
            if results := [_shown(*each) for each in readable.items()]:
                return admin.Results(results, cursor)
            if cursor == asked_after:
                try:
                    async with asyncio.timeout_at(give_up_at):
                        await added.wait()
                except TimeoutError:
                    return admin.Results([], cursor)

    def _wake(self) -> None:
        self._added.set()
        self._added = asyncio.Event()

    async def keep_time(self) -> None:
        """Makes deadlines fall in empty rooms. Any other room's can wait until someone looks, but a result cannot."""
        codes = await self._store.listed("timed", _MOST_KEPT_IN_TIME)
        await together(self._catch_up(code) for code in codes if not self._rooms.find(code))

    async def _catch_up(self, code: str) -> None:
        if room := await self._rooms.read(code):
            await self._rooms.caught_up(room)


def _shown(number: int, it: arranged.GameRecord) -> admin.MatchResult:
    result = Result(it.result.winner, it.result.reason, it.result.lines)
    link = Game(it.moves, it.given, result, {mark: each.name for mark, each in it.players.items()}).link
    players = {mark: admin.Contestant(each.id, each.name) for mark, each in it.players.items()}
    ended = in_words(number // 1000 - RESULTS_KEPT_FOR_MS)
    return admin.MatchResult(number, it.room, it.reference, it.game, players, it.moves, it.given, result, ended, link)
