"""Which handler answers which request. A request that has a model and no case here is a type error."""

from collections.abc import Callable
from random import Random
from typing import assert_never

from structlog.typing import FilteringBoundLogger

from noughts.node.handlers import coach
from noughts.node.handlers.caller import Caller
from noughts.node.handlers.entering import Entering
from noughts.node.handlers.lobby import Lobby
from noughts.node.handlers.tournaments import Tournaments
from noughts.node.live.room import LiveRoom, not_in_room
from noughts.node.work_queue import HEAVY, WorkQueue
from noughts.protocol import requests as ask
from noughts.protocol.encoding import with_id
from noughts.protocol.errors import Code, Refused
from noughts.protocol.parsing import Rejected
from noughts.protocol.replies import Pong
from noughts.store.base import StoreDown


class Dispatcher:
    def __init__(
        self,
        entering: Entering,
        lobby: Lobby,
        tournaments: Tournaments,
        queue: WorkQueue,
        is_healthy: Callable[[], bool],
        rng: Random,
        log: FilteringBoundLogger,
    ) -> None:
        self._entering, self._lobby, self._tournaments, self._queue = entering, lobby, tournaments, queue
        self._is_healthy, self._rng, self._log = is_healthy, rng, log

    async def answer(self, caller: Caller, request: ask.AnyRequest | Rejected, arrived: float) -> None:
        """Sends exactly one reply, unless the caller has gone."""
        try:
            match request:
                # A game may be waiting for these, so they go straight ahead.
                case (
                    ask.Move()
                    | ask.OfferDraw()
                    | ask.AcceptDraw()
                    | ask.DeclineDraw()
                    | ask.Resign()
                    | ask.Rematch()
                    | ask.DeclineRematch()
                    | ask.AddBot()
                    | ask.Rename()
                ):
                    await _room_of(caller).act(caller, request, arrived)
                case ask.Ping():
                    caller.reply(Pong(self._is_healthy()), request.id)
                case ask.Leave():
                    await _room_of(caller).leave(caller, request, arrived)
                case ask.Resume():
                    if not caller.has_gone:
                        await self._entering.enter(caller, request, arrived)
                case Rejected():
                    caller.refuse(request, request.id)
                case ask.SetEntry() | ask.StartRound() | ask.EndRound() | ask.RemovePlayer() | ask.FinishTournament():
                    await self._tournaments.direct(caller, request, arrived)
                case ask.LeaveTournament():
                    await self._tournaments.leave(caller, request, arrived)
                # These wait their turn.
                case ask.CreateTournament() | ask.EnterTournament() | ask.WatchTournament():
                    if await self._turn(caller, arrived):
                        await self._tournaments.enter(caller, request, arrived)
                case ask.TournamentReport():
                    if await self._turn(caller, arrived):
                        await self._tournaments.report(caller, request)
                case ask.Create() | ask.Join() | ask.Watch() | ask.QuickMatch():
                    if await self._turn(caller, arrived):
                        await self._entering.enter(caller, request, arrived)
                case ask.ListRooms():
                    if await self._turn(caller, arrived):
                        caller.send(with_id(await self._lobby.listing(), request.id))
                case ask.ListSeats():
                    if await self._turn(caller, arrived, len(request.seats)):
                        caller.reply(await self._lobby.seats(request.seats), request.id)
                case ask.ListGames():
                    if await self._turn(caller, arrived, HEAVY):
                        caller.reply(_room_of(caller).games(), request.id)
                case ask.Analyze() | ask.ReviewGame() | ask.Practice() | ask.Answer():
                    if await self._turn(caller, arrived, HEAVY):
                        caller.reply(coach.answer(request, self._rng), request.id)
                case _:
                    assert_never(request)
        except Exception as error:
            caller.refuse(self._refusal(error), request.id)

    def _refusal(self, error: Exception) -> Refused:
        if isinstance(error, Refused):
            return error
        if isinstance(error, StoreDown):
            return Refused(Code.UNAVAILABLE, "The server cannot save just now. Try again shortly.")
        self._log.error("request_failed", exc_info=error)
        return Refused(Code.UNAVAILABLE, "The server failed on that request.")

    async def _turn(self, caller: Caller, arrived: float, cost: int = 1) -> bool:
        """False if the caller has gone meanwhile."""
        await self._queue.turn(arrived, cost)
        return not caller.has_gone


def _room_of(caller: Caller) -> LiveRoom:
    if caller.room is None:
        raise not_in_room()
    return caller.room
