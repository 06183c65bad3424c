"""The table of requests, and the one place where a request is started and its failure becomes a reply."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from random import Random
from typing import Any, NamedTuple

from structlog.typing import FilteringBoundLogger

from noughts.node.core.peer import Peer, Request
from noughts.node.core.registry import Failed
from noughts.node.fair_queue import GIVE_UP_AFTER, FairQueue, too_busy
from noughts.node.handlers import coach
from noughts.node.handlers.admin import Admin
from noughts.node.handlers.links import LinkRequests
from noughts.node.handlers.lobby import Lobby
from noughts.node.handlers.rooms import RoomRequests
from noughts.node.handlers.status import Status
from noughts.node.handlers.tournaments import TournamentRequests
from noughts.node.moderation.words import BlockedWords
from noughts.node.telemetry.metrics import Metrics
from noughts.protocol.errors import Refused
from noughts.protocol.parsing import REQUESTS
from noughts.store.base import StoreDown


class Route(NamedTuple):
    handler: Callable[[Peer, Any], Awaitable[None] | None]
    """Replies, raises, or adds a job that will reply."""
    cost: int
    """The request's cost in the fair queue. At 0 it goes straight ahead, as a game may be waiting for it."""
    holds_name: bool
    """Whether the request's `name`, `title` or `players` is shown to others, and so must pass the blocked words."""


def routes(
    rooms: RoomRequests,
    tournaments: TournamentRequests,
    links: LinkRequests,
    lobby: Lobby,
    admin: Admin,
    status: Status,
    rng: Random,
) -> dict[str, Route]:
    ask_the_coach = partial(coach.answer, rng)
    return {
        "move": Route(rooms.act, 0, holds_name=False),
        "offer_draw": Route(rooms.act, 0, holds_name=False),
        "accept_draw": Route(rooms.act, 0, holds_name=False),
        "decline_draw": Route(rooms.act, 0, holds_name=False),
        "resign": Route(rooms.act, 0, holds_name=False),
        "claim": Route(rooms.act, 0, holds_name=False),
        "rematch": Route(rooms.rematch, 0, holds_name=False),
        "decline_rematch": Route(rooms.act, 0, holds_name=False),
        "add_bot": Route(rooms.act, 0, holds_name=False),
        "react": Route(rooms.act, 0, holds_name=False),
        # Far more than it takes, as it is a write that nobody needs often.
        "rename": Route(rooms.act, 50, holds_name=True),
        "leave": Route(rooms.leave, 0, holds_name=False),
        "resume": Route(rooms.enter, 0, holds_name=False),
        "create": Route(rooms.enter, 4, holds_name=True),
        "join": Route(rooms.enter, 4, holds_name=True),
        "watch": Route(rooms.enter, 4, holds_name=False),
        "quick_match": Route(rooms.enter, 4, holds_name=True),
        "list_games": Route(rooms.list_games, 15, holds_name=False),
        "report_player": Route(rooms.report, 15, holds_name=False),
        "create_link": Route(links.create, 15, holds_name=False),
        "list_rooms": Route(lobby.list_rooms, 4, holds_name=False),
        "list_seats": Route(lobby.list_seats, 15, holds_name=False),
        "ping": Route(status.pong, 0, holds_name=False),
        "analyze": Route(ask_the_coach, 15, holds_name=False),
        "review": Route(ask_the_coach, 15, holds_name=False),
        "practice": Route(ask_the_coach, 15, holds_name=False),
        "answer": Route(ask_the_coach, 15, holds_name=False),
        "qr_code": Route(coach.draw_qr_code, 100, holds_name=False),
        # These are also charged by the size of their tournament, once that is known.
        "create_tournament": Route(tournaments.enter, 4, holds_name=True),
        "enter_tournament": Route(tournaments.enter, 4, holds_name=True),
        "watch_tournament": Route(tournaments.enter, 4, holds_name=False),
        "leave_tournament": Route(tournaments.leave, 0, holds_name=False),
        "set_entry": Route(tournaments.command, 10, holds_name=False),
        "start_round": Route(tournaments.command, 10, holds_name=False),
        "pair_latecomers": Route(tournaments.command, 10, holds_name=False),
        "end_round": Route(tournaments.command, 10, holds_name=False),
        "rename_player": Route(tournaments.command, 10, holds_name=True),
        "remove_player": Route(tournaments.command, 10, holds_name=False),
        "restore_player": Route(tournaments.command, 10, holds_name=False),
        "finish_tournament": Route(tournaments.command, 10, holds_name=False),
        "new_host_key": Route(tournaments.new_host_key, 10, holds_name=False),
        "delete_tournament": Route(tournaments.delete, 10, holds_name=False),
        "tournament_report": Route(tournaments.report, 10, holds_name=False),
        # An admin is needed most when the queue is long, and looks names up without showing them.
        **{kind: Route(admin.answer, 0, holds_name=False) for kind in REQUESTS if kind.startswith("admin_")},
        "admin_arrange": Route(admin.answer, 0, holds_name=True),
        "rejected": Route(Peer.refuse, 0, holds_name=False),
    }


class Dispatcher:
    def __init__(
        self,
        table: dict[str, Route],
        queue: FairQueue,
        words: BlockedWords,
        log: FilteringBoundLogger,
        metrics: Metrics,
    ) -> None:
        assert not (missing := REQUESTS.keys() - table.keys()), f"The table of requests has no row for {missing}."
        self.table, self._queue, self._words, self._log, self._metrics = table, queue, words, log, metrics
        self._loop = asyncio.get_running_loop()
        self._busy: dict[Peer, None] = {}

    def answer(self, peer: Peer, request: Request, has_queued: bool = False) -> None:
        """Leads to exactly one reply, unless the peer has gone."""
        handler, cost, holds_name = self.table[request.type]
        try:
            if cost and not has_queued:
                self._queue.admit(peer.quota, cost, peer.arrived)
                self._queue.put(peer.quota.book(cost, self._loop.time()), cost, partial(self._dequeue, peer, request))
                return
            if holds_name:
                self._words.check(vars(request).get("name"), vars(request).get("title", ""))
                for player in vars(request).get("players", ()):
                    self._words.check(player.name)
            if work := handler(peer, request):
                peer.task = self._loop.create_task(self._finish(peer, work))
                self._busy[peer] = None
        except Exception as error:
            self._refuse(peer, error)

    def _dequeue(self, peer: Peer, request: Request) -> None:
        if peer.has_gone:
            peer.end_request()
        elif self._loop.time() - peer.arrived > GIVE_UP_AFTER:
            peer.refuse(too_busy())
        else:
            self.answer(peer, request, has_queued=True)

    async def _finish(self, peer: Peer, work: Awaitable[None]) -> None:
        try:
            await work
        except Exception as error:
            self._refuse(peer, error)
        peer.task = None
        del self._busy[peer]
        # The work may have ended by adding a job, whose reply then ends the request.
        if not peer.needs_reply or peer.has_gone:
            peer.end_request()

    async def stop(self) -> None:
        """Ends the requests that are still waiting for something."""
        tasks = [peer.task for peer in self._busy if peer.task and peer.task.cancel()]
        await asyncio.gather(*tasks, return_exceptions=True)

    def _refuse(self, peer: Peer, error: Exception) -> None:
        if not isinstance(error, Refused | StoreDown):
            self._log.error("request_failed", exc_info=error)
            self._metrics.bugs.labels("request").inc()
            error = Failed()
        peer.refuse(error)
