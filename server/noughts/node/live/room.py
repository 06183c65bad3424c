"""One room as a node holds it: everything that a peer can do there, each with its reply."""

from collections.abc import Callable
from functools import partial
from operator import attrgetter

from msgspec.structs import replace

from noughts.node.live.audience import Entry
from noughts.node.live.kind import Kind
from noughts.node.live.live_value import LiveValue, Owner
from noughts.node.live.peer import Peer
from noughts.node.live.room_audience import RoomAudience
from noughts.node.shares import GAME_BYTES
from noughts.node.telemetry.changes import ChangeLog
from noughts.protocol import requests as ask
from noughts.protocol.errors import Code, OtherKind, Refused
from noughts.protocol.replies import Games, Left
from noughts.rooms import deadlines, decide, history, matches, record, seats
from noughts.rooms.room import Moment, Room
from noughts.store.base import Index
from noughts.words import t

# Times as long as any other room.
PATIENT_LASTS = 14


def index_of(room: Room) -> Index | None:
    if room.quick:
        return ("behind" if room.waits_behind else "seek") if seats.is_seeking(room) else None
    if room.public and any(seat and seat.nodes for seat in room.seats):
        return "open" if room.status == "waiting" else "busy"
    return None


def unknown_room() -> Refused:
    return Refused(Code.UNKNOWN_ROOM, t("No room has that code. Check the code, or start a new room."))


def _ttl(usual: int, room: Room) -> int:
    if room.match:
        return matches.KEPT_FOR_MS
    return usual * PATIENT_LASTS if room.patient and not any(seat and seat.bot for seat in room.seats) else usual


def room_kind(ttl: int, changes: ChangeLog, note_quick_match: Callable[[Room, Room | None], None]) -> Kind[Room]:
    def committed(event: str, code: str, before: Room | None, after: Room | None) -> None:
        changes.room(event, code, before, after)
        if before and before.quick:
            note_quick_match(before, after)

    return Kind(
        name="room",
        encode=record.encode,
        decode=record.decode,
        missing=unknown_room,
        ttl=partial(_ttl, ttl),
        writes=attrgetter("writes"),
        nodes=attrgetter("nodes"),
        index=index_of,
        next_due=deadlines.next_due,
        catch_up=decide.catch_up,
        finalize=decide.finalize,
        committed=committed,
    )


class LiveRoom(LiveValue[Room, RoomAudience]):
    def __init__(self, code: str, owner: Owner) -> None:
        super().__init__(code, owner, RoomAudience)

    async def act(self, peer: Peer, request: ask.Action) -> None:
        if peer in self.audience.watchers:
            raise Refused(Code.NOT_A_PLAYER, t("You are watching this room. Only its players can do that."))

        def rule(room: Room, at: Moment) -> Room | None:
            after = decide.act(room, self._key_of(peer), request, at)
            is_free = request.type != "rematch" or room.match
            return after if is_free else peer.share.pay_for_change(GAME_BYTES, room, after)

        try:
            frame = await self.change(request.type, rule, peer.arrived, peer)
        except Refused as refusal:
            raise _not_in_room() if refusal.code == Code.UNKNOWN_ROOM else refusal from None
        peer.reply(frame or self.audience.frame())

    async def leave(self, peer: Peer) -> None:
        if peer in self.audience.players:
            await self.change("leave", lambda room, at: decide.leave(room, self._key_of(peer), at), peer.arrived, peer)
        # A spectator, or a seat that a match keeps, is still counted as here.
        self.disconnect(peer)
        peer.reply(Left("left"))

    async def resume(self, entry: Entry, event: str = "resume") -> None:
        await self.admit(event, entry, lambda room: seats.resume(room, entry.key))

    async def withdraw(self, entry: Entry) -> None:
        """Closes a peer's own seek, with no reply. If an opponent has come, the peer stays in the room."""
        try:
            await self.change("leave", lambda it, _: seats.withdraw(it, entry.key), entry.peer.arrived, entry.peer)
        except Refused as refusal:
            if refusal.code != Code.UNKNOWN_ROOM:
                raise
        if self.copy.value is None:
            self.audience.remove(entry.peer)

    async def close(self) -> None:
        """For an admin. Every node first hears why, so that the players are not told that they have left."""
        await self.change("close", lambda room, at: replace(room, is_closing=True), self._loop.time())
        await self.change("close", lambda room, at: None, self._loop.time())

    def games(self) -> Games:
        """As of the last state that this node's sockets were sent."""
        assert self.audience.shown
        return Games(history.finished_games(self.audience.shown))

    async def find_or_create(self, make: Callable[[Moment], Room]) -> Room | None:
        """Makes the room unless its code is in use. Gives the room that is there, or None for anything else."""
        while not await self.create(lambda code, at: make(at)):
            try:
                await self.change("presence", lambda room, at: room, self._loop.time())
                break
            except Refused as refusal:
                if isinstance(refusal, OtherKind) or refusal.code == Code.UNREADABLE_ROOM:
                    return None
                if refusal.code != Code.UNKNOWN_ROOM:
                    raise
        return self.copy.value

    def _key_of(self, peer: Peer) -> str:
        """Asked at the moment of deciding, as the peer may have lost its seat while it waited."""
        key = self.audience.players.get(peer)
        if key is None:
            raise _not_in_room()
        return key


def _not_in_room() -> Refused:
    return Refused(Code.NOT_IN_ROOM, t("You are no longer in that room."))
