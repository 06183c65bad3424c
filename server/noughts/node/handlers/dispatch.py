"""Which handler answers which request. A request that has a model and no case here is a type error."""

from collections.abc import Callable
from random import Random
from typing import assert_never

from noughts.node import qr
from noughts.node.handlers import coach
from noughts.node.handlers.admin import Admin
from noughts.node.handlers.entering import Entering
from noughts.node.handlers.lobby import Lobby
from noughts.node.handlers.reporting import Reporting
from noughts.node.handlers.tournaments import Tournaments
from noughts.node.handlers.work import WORK
from noughts.node.live.peer import Peer
from noughts.node.live.registry import Registry
from noughts.node.live.room import LiveRoom
from noughts.node.live.stored_copy import Failed
from noughts.node.moderation.words import BlockedWords
from noughts.node.work_queue import HEAVY, WorkQueue
from noughts.protocol import requests as ask
from noughts.protocol.errors import Code, Refused
from noughts.protocol.parsing import Rejected
from noughts.protocol.replies import Error, Pong, QrCode
from noughts.store.base import StoreDown
from noughts.words import t

_NAMING = {"create", "join", "quick_match", "rename", "create_tournament", "enter_tournament", "rename_player"}


class Dispatcher:
    def __init__(
        self,
        rooms: Registry[LiveRoom],
        entering: Entering,
        lobby: Lobby,
        tournaments: Tournaments,
        reporting: Reporting,
        admin: Admin,
        words: BlockedWords,
        queue: WorkQueue,
        is_healthy: Callable[[], bool],
        rng: Random,
    ) -> None:
        self._rooms, self._entering, self._lobby, self._tournaments = rooms, entering, lobby, tournaments
        self._reporting, self._admin, self._words = reporting, admin, words
        self._queue, self._is_healthy, self._rng = queue, is_healthy, rng
        self._log, self._metrics = rooms.services.log, rooms.services.metrics

    async def answer(self, peer: Peer, request: ask.AnyRequest | Rejected) -> None:
        """Sends exactly one reply, unless the peer has gone."""
        try:
            if request.type in WORK:
                await peer.share.turn(WORK[request.type])
            if request.type in _NAMING:
                self._words.check(getattr(request, "name", None), getattr(request, "title", ""))
            match request.type:
                # A game may be waiting for these, so they go straight ahead.
                case (
                    "move"
                    | "offer_draw"
                    | "accept_draw"
                    | "decline_draw"
                    | "resign"
                    | "rematch"
                    | "decline_rematch"
                    | "add_bot"
                    | "claim"
                    | "react"
                ):
                    with self._rooms.hold_for(peer) as room:
                        await room.act(peer, request)
                case "leave":
                    with self._rooms.hold_for(peer) as room:
                        await room.leave(peer)
                case "resume":
                    if not peer.has_gone:
                        await self._entering.enter(peer, request)
                case (
                    "set_entry"
                    | "start_round"
                    | "pair_latecomers"
                    | "end_round"
                    | "rename_player"
                    | "remove_player"
                    | "restore_player"
                    | "finish_tournament"
                ):
                    await self._tournaments.command(peer, request)
                case "new_host_key":
                    await self._tournaments.new_host_key(peer, request)
                case "delete_tournament":
                    await self._tournaments.delete(peer)
                case "leave_tournament":
                    await self._tournaments.leave(peer)
                case "ping":
                    self.pong(peer)
                case "rejected":
                    self._refuse(peer, request)
                # An admin is needed most when the queue is long.
                case (
                    "admin_status"
                    | "admin_rooms"
                    | "admin_reports"
                    | "admin_blocks"
                    | "admin_close"
                    | "admin_block"
                    | "admin_unblock"
                    | "admin_erase"
                    | "admin_host"
                ):
                    await self._admin.answer(peer, request)
                # These wait their turn.
                case "rename":
                    await self._turn(peer)
                    with self._rooms.hold_for(peer) as room:
                        await room.act(peer, request)
                case "create_tournament" | "enter_tournament" | "watch_tournament":
                    if await self._turn(peer):
                        await self._tournaments.enter(peer, request)
                case "tournament_report":
                    if await self._turn(peer):
                        await self._tournaments.report(peer)
                case "create" | "join" | "watch" | "quick_match":
                    if await self._turn(peer):
                        await self._entering.enter(peer, request)
                case "report_player":
                    if await self._turn(peer, HEAVY):
                        await self._reporting.report(peer, request)
                case "list_rooms":
                    if await self._turn(peer):
                        peer.reply(await self._lobby.listing())
                case "list_seats":
                    if await self._turn(peer, len(request.seats)):
                        peer.reply(await self._lobby.seats(request.seats))
                case "list_games":
                    if await self._turn(peer, HEAVY):
                        with self._rooms.hold_for(peer) as room:
                            peer.reply(room.games())
                case "analyze" | "review" | "practice" | "answer":
                    if await self._turn(peer, HEAVY):
                        peer.reply(coach.answer(request, self._rng, peer.language.say))
                case "qr_code":
                    if await self._turn(peer, HEAVY):
                        peer.reply(QrCode(qr.rows(request.text)))
                case _:
                    assert_never(request)
        except Refused as refusal:
            self._refuse(peer, refusal)
        except StoreDown:
            self._refuse(peer, Refused(Code.UNAVAILABLE, t("The server cannot save just now. Try again shortly.")))
        except Exception as bug:
            self._log.error("request_failed", exc_info=bug)
            self._metrics.bugs.labels("request").inc()
            self._refuse(peer, Failed())

    def pong(self, peer: Peer) -> None:
        peer.reply(Pong(self._is_healthy()))

    def _refuse(self, peer: Peer, refusal: Refused) -> None:
        # A bug can come after the reply.
        if peer.is_waiting:
            self._metrics.refusals.labels(refusal.code).inc()
            peer.reply(Error(refusal.code, peer.language.say(refusal.message), refusal.retry_after))

    async def _turn(self, peer: Peer, cost: int = 1) -> bool:
        """False if the peer has gone meanwhile."""
        await self._queue.turn(peer.arrived, cost)
        return not peer.has_gone
