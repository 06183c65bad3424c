"""What whoever runs the site can do, through any node. Each request is checked for the token, and logged."""

from contextlib import suppress
from random import Random
from typing import assert_never
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from noughts.node.core.peer import Peer
from noughts.node.core.registry import Registries
from noughts.node.handlers.arranging import Arranger
from noughts.node.handlers.erasing import Eraser, unknown_code
from noughts.node.handlers.links import with_link
from noughts.node.handlers.lobby import Lobby
from noughts.node.handlers.status import Status
from noughts.node.live.rooms import Rooms
from noughts.node.live.tournaments import Tournaments
from noughts.node.moderation import reports
from noughts.node.moderation.admin_token import AdminToken
from noughts.node.moderation.blocks import Block, Blocks
from noughts.node.moderation.culprit import culprit
from noughts.node.moderation.stored_list import in_words
from noughts.node.settings import Settings
from noughts.protocol import admin, replies
from noughts.protocol.errors import Code, Refused
from noughts.rooms import links, record
from noughts.rooms.secrets import key_of, new_token
from noughts.tournaments import revisions
from noughts.words import t

_MOST_ROOMS = 500


class Admin:
    def __init__(
        self,
        registries: Registries,
        rooms: Rooms,
        tournaments: Tournaments,
        blocks: Blocks,
        reported: reports.Reports,
        lobby: Lobby,
        status: Status,
        eraser: Eraser,
        token: AdminToken,
        settings: Settings,
        rng: Random,
    ) -> None:
        self._rooms, self._tournaments, self._blocks, self._reports = rooms, tournaments, blocks, reported
        self._lobby, self._status, self._eraser, self._settings, self._rng = lobby, status, eraser, settings, rng
        self._store, self._logger = registries.committer.store, registries.log
        self._token, self.arranger = token, Arranger(rooms, self._store, settings.admin_token, rng)
        self._queries_logged = WeakKeyDictionary[Peer, set[str]]()

    async def answer(self, peer: Peer, request: admin.AdminRequest) -> None:
        self._token.check(peer.address, request.admin_token)
        try:
            reply = await self._do(peer, request)
        except Refused as refusal:
            self._log(peer, request, refused=refusal.code)
            raise
        if isinstance(reply, admin.Erased):
            self._log(peer, request, found=len(reply.found))
        elif isinstance(reply, admin.Arranged):
            self._logger.info(request.type, room=reply.room)
        elif isinstance(reply, admin.Blocks) and request.type != "admin_blocks":
            self._log(peer, request, block=reply.blocks[0].id, seat=reply.blocks[0].seat)
        else:
            self._log(peer, request)
        peer.reply(reply)

    def _log(self, peer: Peer, request: admin.AdminRequest, **outcome: object) -> None:
        """A live view asks again and again, so a socket's query is logged once. No name and no token ever is."""
        if isinstance(request, admin.AdminQuery):
            logged = self._queries_logged.setdefault(peer, set())
            if request.type not in logged:
                logged.add(request.type)
                self._logger.info(request.type, **outcome)
        elif not (request.type == "admin_erase" and request.cursor and outcome == {"found": 0}):
            fields = request.model_dump(include={"code", "seat", "days", "dry_run"}, exclude_none=True)
            self._logger.warning(request.type, **(fields | outcome))

    async def _do(self, peer: Peer, request: admin.AdminRequest) -> object:
        match request.type:
            case "admin_status":
                return await self._status.of_site()
            case "admin_rooms":
                rooms = await self._lobby.public_rooms(_MOST_ROOMS, hides_blocked=False)
                ids = {
                    it.code: [reports.id_of(it.code, n, seat) if seat else None for n, seat in enumerate(it.seats)]
                    for it in rooms
                }
                return replies.Rooms(self._rooms.views(rooms), self._settings.strangers, ids)
            case "admin_reports":
                return admin.Reports([_reported(each) for each in reversed(await self._reports.stored.read())])
            case "admin_blocks":
                return _listed(await self._blocks.stored.read())
            case "admin_close":
                return admin.Closed(request.code, await self._close(request.code))
            case "admin_block":
                return await self._block(request)
            case "admin_unblock":
                return _listed(await self._blocks.lift(request.block))
            case "admin_erase":
                return await self._eraser.erase(request)
            case "admin_arrange":
                return await self.arranger.arrange(request, self._settings.public_url or f"http://{peer.socket.host}")
            case "admin_results":
                return await self.arranger.results(request)
            case "admin_host":
                token = new_token(self._rng)
                renewed = await self._tournaments.change(
                    request.code,
                    "new_host_key",
                    lambda it, at: with_link(revisions.new_host_key(it, key_of(token)), token, at),
                )
                assert renewed
                return admin.HostKey(
                    request.code, token, links.unused_key(renewed.links, token), self._settings.public_url
                )
            case _:
                assert_never(request)

    async def _close(self, code: str) -> str:
        stored = await self._store.read(code)
        if stored is None:
            raise unknown_code()
        kind = record.kind_of(stored.data) or "room"
        try:
            if kind == "tournament":
                await self._tournaments.overrule(code, "close", lambda it, at: replace(it, is_deleting=True))
            else:
                await self._rooms.close(code)
        except Refused as refusal:
            if refusal.code == Code.UNREADABLE_ROOM:
                if await self._eraser.raw.change(code, "close", lambda it, at: None if it == stored.data else it):
                    raise
            elif refusal.code not in (Code.UNKNOWN_ROOM, Code.UNKNOWN_TOURNAMENT):
                raise
        return kind

    async def _block(self, request: admin.AdminBlock) -> admin.Blocks:
        """Closes only rooms in which the player still sits. The reports go last, so that it can be sent again."""
        every_report = await self._reports.stored.read()
        seat, player = culprit(
            request, await self._rooms.read(request.code), [it for it in every_report if it.room == request.code]
        )
        if not player.address:
            raise Refused(
                Code.NOT_HERE, t("An older server gave that seat, and kept no address. Close the room instead.")
            )
        block, closed = await self._blocks.add(player.address, request.code, seat, player.name, request.days), []
        seats = {it.room: it.seat for it in every_report if it.address == block.address} | {request.code: seat}
        for code, index in seats.items():
            room = await self._rooms.read(code)
            if room and (held := room.seats[index]) and held.key and held.address == block.address:
                with suppress(Refused):
                    await self._rooms.close(code, (block.address, block.until))
                    closed.append(code)
        await self._reports.stored.change(lambda every: [each for each in every if each.address != block.address])
        return replace(_listed([block]), closed=closed)


def _reported(report: reports.Report) -> admin.ReportedSeat:
    at = in_words(report.until - reports.KEPT_FOR_MS)
    return admin.ReportedSeat(report.id, report.room, report.seat, report.name, len(report.reporters), at)


def _listed(blocks: list[Block]) -> admin.Blocks:
    return admin.Blocks(
        [admin.Block(each.id, each.room, each.seat, each.name, in_words(each.until)) for each in blocks]
    )
