"""A report of a stranger, by anyone who can see their room."""

from noughts.node.handlers.misses import Misses
from noughts.node.live.peer import Peer
from noughts.node.live.room import unknown_room
from noughts.node.live.room_access import RoomAccess
from noughts.node.moderation.moderation import Moderation
from noughts.protocol.invitations import is_code
from noughts.protocol.replies import Reported
from noughts.protocol.requests import ReportPlayer


class Reporting:
    def __init__(self, access: RoomAccess, moderation: Moderation, misses: Misses) -> None:
        self._access, self._moderation, self._misses = access, moderation, misses

    async def report(self, peer: Peer, request: ReportPlayer) -> None:
        with self._misses.counting(peer.address, request.room, "", has_token=False):
            room = await self._access.read(request.room) if is_code(request.room) else None
            if room is None:
                raise unknown_room()
        with self._access.rooms.hold(room.code) as live:
            key = live.audience.players.get(peer, "")
        await self._moderation.reports.add(room, request.seat, await self._moderation.blocks.hash_of(peer.address), key)
        peer.reply(Reported())
