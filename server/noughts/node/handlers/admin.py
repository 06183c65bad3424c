"""What whoever runs the site can do, through any node. Each request is checked for the token, and logged."""

from collections.abc import Awaitable
from typing import assert_never
from weakref import WeakKeyDictionary

from structlog.typing import FilteringBoundLogger

from noughts.node.core.peer import Peer
from noughts.node.handlers.arranging import Arranger
from noughts.node.handlers.erasing import Eraser
from noughts.node.handlers.links import LinkRequests
from noughts.node.handlers.moderating import Moderator
from noughts.node.handlers.status import Status
from noughts.node.moderation.admin_token import AdminToken
from noughts.protocol import admin
from noughts.protocol.errors import Refused


class Admin:
    def __init__(
        self,
        token: AdminToken,
        log: FilteringBoundLogger,
        status: Status,
        moderator: Moderator,
        eraser: Eraser,
        arranger: Arranger,
        links: LinkRequests,
    ) -> None:
        self._token, self._logger, self._queries_logged = token, log, WeakKeyDictionary[Peer, set[str]]()
        self._status, self._moderator, self._eraser = status, moderator, eraser
        self._arranger, self._links = arranger, links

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

    def _do(self, peer: Peer, request: admin.AdminRequest) -> Awaitable[object]:
        match request.type:
            case "admin_status":
                return self._status.of_site()
            case "admin_rooms":
                return self._moderator.rooms()
            case "admin_reports":
                return self._moderator.reports()
            case "admin_blocks":
                return self._moderator.blocks()
            case "admin_block":
                return self._moderator.block(request)
            case "admin_unblock":
                return self._moderator.unblock(request)
            case "admin_close":
                return self._eraser.close(request.code)
            case "admin_erase":
                return self._eraser.erase(request)
            case "admin_arrange":
                return self._arranger.arrange(request, peer.socket.host)
            case "admin_results":
                return self._arranger.results(request)
            case "admin_host":
                return self._links.new_host_key(request.code)
        assert_never(request)
