"""The requests of a room: the five ways in, a player's actions, and the way out."""

from collections.abc import Awaitable
from random import Random

from noughts.node.core.live import Job, Live
from noughts.node.core.peer import Peer
from noughts.node.core.registry import unchanged
from noughts.node.core.subscribers import Subscription
from noughts.node.handlers.links import open_link
from noughts.node.handlers.matchmaking import Matchmaker, resuming
from noughts.node.limits import Guesses, PerAddress
from noughts.node.live.room_subscribers import RoomSubscribers
from noughts.node.live.rooms import Rooms, unknown_room
from noughts.node.moderation.blocks import Blocks
from noughts.node.moderation.reports import Reports
from noughts.node.quotas import GAME_BYTES, ROOM_BYTES
from noughts.node.settings import Settings
from noughts.protocol import requests as ask
from noughts.protocol.errors import Code, Refused
from noughts.protocol.invitations import is_code
from noughts.protocol.replies import Games, Left, Reported
from noughts.rooms import decide, history, seats
from noughts.rooms.room import Moment, Room
from noughts.rooms.secrets import codes_for, key_of, new_codes, new_token
from noughts.store.base import StoreDown
from noughts.words import t

LiveRoom = Live[Room, RoomSubscribers]

_TOO_MANY = t("Too many new rooms from your network. Wait a minute.")


class PlayerJob(Job, gc=False):
    """A player's request in their room, such as a move."""

    sender: Peer
    request: ask.Action

    def decide(self, live: LiveRoom, room: Room | None, at: Moment) -> Room | None:
        # The seat is looked up now, as the peer may have lost it while the job waited.
        key = live.subscribers.players.get(self.sender)
        if room is None or key is None:
            raise _no_longer_here()
        after = decide.act(room, key, self.request, at)
        if self.request.type == "rematch" and after is not room and not room.match:
            live.charge(self.sender.quota, GAME_BYTES)
        return after

    def succeed(self, live: LiveRoom, room: Room | None, frame: bytes | None) -> None:
        self.sender.reply(frame or live.subscribers.frame())

    def fail(self, error: Refused | StoreDown) -> None:
        self.sender.refuse(error)


class LeaveJob(Job):
    sender: Peer

    def decide(self, live: LiveRoom, room: Room | None, at: Moment) -> Room | None:
        if room is None or self.sender not in live.subscribers.players:
            raise _no_longer_here()
        return decide.leave(room, live.subscribers.players[self.sender], at)

    def succeed(self, live: LiveRoom, room: Room | None, frame: bytes | None) -> None:
        # A spectator, or a seat that a match keeps, is still counted as here.
        live.disconnect(self.sender)
        self.sender.reply(Left("left"))

    def fail(self, error: Refused | StoreDown) -> None:
        self.sender.refuse(error)


def _no_longer_here() -> Refused:
    return Refused(Code.NOT_IN_ROOM, t("You are no longer in that room."))


class _IsPublic(Refused):
    """A refusal that is never sent: it shows a join that it must first be checked against the blocks."""


class RoomRequests:
    def __init__(
        self,
        rooms: Rooms,
        matchmaker: Matchmaker,
        blocks: Blocks,
        reports: Reports,
        guesses: Guesses,
        settings: Settings,
        rng: Random,
    ) -> None:
        self._rooms, self._matchmaker, self._blocks, self._reports = rooms, matchmaker, blocks, reports
        self._guesses, self._rng = guesses, rng
        self._new_rooms, self._strangers = PerAddress(settings.limits.rooms_per_minute), settings.strangers

    def act(self, peer: Peer, request: ask.Action) -> None:
        live = self._rooms.of(peer)
        if peer in live.subscribers.watchers:
            raise Refused(Code.NOT_A_PLAYER, t("You are watching this room. Only its players can do that."))
        live.add(PlayerJob(event=request.type, arrived=peer.arrived, sender=peer, renews=True, request=request))

    def rematch(self, peer: Peer, request: ask.Rematch) -> Awaitable[None] | None:
        room = self._rooms.of(peer).subscribers.shown
        if room and room.has_strangers and not any(seat and seat.bot for seat in room.seats):
            return self._rematch_a_stranger(peer, request, room)
        self.act(peer, request)
        return None

    async def _rematch_a_stranger(self, peer: Peer, request: ask.Rematch, room: Room) -> None:
        """Neither player may have been blocked since they met."""
        await self._blocks.admit(peer.address)
        if not (await self._blocks.blocked()).isdisjoint(seat.address for seat in room.seats if seat):
            raise Refused(Code.OPPONENT_LEFT, t("Your opponent cannot play again."))
        self.act(peer, request)

    def leave(self, peer: Peer, request: ask.Leave) -> None:
        live, job = self._rooms.of(peer), LeaveJob(event=request.type, arrived=peer.arrived, sender=peer, renews=True)
        if peer in live.subscribers.watchers:
            job.succeed(live, None, None)
        else:
            live.add(job)

    def list_games(self, peer: Peer, request: ask.ListGames) -> None:
        """The games are those of the last state that this node's sockets were sent."""
        room = self._rooms.of(peer).subscribers.shown
        assert room
        if request.room not in (None, room.code):
            raise Refused(Code.NOT_IN_ROOM, t("You are not in that room. Watch it to see its games."))
        peer.reply(Games(history.finished_games(room)))

    async def report(self, peer: Peer, request: ask.ReportPlayer) -> None:
        """Anyone who can see a stranger's room may report them."""
        self._guesses.check(peer.address)
        room = await self._rooms.read(request.room) if is_code(request.room) else None
        if room is None:
            raise self._guesses.counted(unknown_room(), peer.address, request.room)
        key = live.subscribers.players.get(peer, "") if (live := self._rooms.find(room.code)) else ""
        await self._reports.add(room, request.seat, await self._blocks.hash_of(peer.address), key)
        await self._reports.follow_an_erasure(room, await self._rooms.read(room.code), request.seat)
        peer.reply(Reported())

    async def enter(self, peer: Peer, request: ask.RoomEntry) -> None:
        wants_strangers = request.type == "quick_match" or (request.type == "create" and request.public)
        if wants_strangers and not self._strangers:
            raise Refused(Code.NO_STRANGERS, t("This server has no public rooms and no quick match. Invite a friend."))
        newcomer = Subscription(peer, address=await self._blocks.admit(peer.address) if wants_strangers else "")
        if request.type != "watch":
            newcomer.token = new_token(self._rng) if request.token is None else request.token
            newcomer.key = key_of(newcomer.token)
        if "room" in peer.subscribed_to:
            if request.type == "join" and request.room == peer.subscribed_to["room"]:
                await open_link(self._rooms, request.room, newcomer, request.nonce)
            await self._enter_again(newcomer, request)
        elif request.type == "create" or request.type == "quick_match":
            self._new_rooms.charge_or_refuse(peer.address, _TOO_MANY)
            peer.quota.charge_bytes(ROOM_BYTES)
            if request.type == "create":
                await self._create(newcomer, request)
            else:
                await self._matchmaker.match(newcomer, request)
        else:
            if request.type != "resume":
                self._guesses.check(peer.address)
            try:
                if request.type != "watch" and request.token:
                    await open_link(self._rooms, request.room, newcomer, request.nonce)
                await self._enter_by_code(newcomer, request)
            except Refused as refusal:
                raise self._guesses.counted(refusal, peer.address, request.room, newcomer.key) from None

    def _create(self, creator: Subscription, request: ask.Create) -> Awaitable[None]:
        def make(code: str, at: Moment) -> Room:
            return seats.create(code, request, creator.key, at, creator.address, creator.peer.language.tag)

        is_blocked = self._rooms.clock.is_blocked
        codes = codes_for(creator.key, is_blocked) if request.token else new_codes(self._rng, is_blocked)
        return self._rooms.create_or_resume(codes, make, creator, resuming(creator))

    def _enter_again(self, player: Subscription, request: ask.RoomEntry) -> Awaitable[object]:
        """The request that gave a socket its seat may be sent again."""
        live = self._rooms.of(player.peer)
        elsewhere = request.type == "resume" or (request.type == "join" and request.room != live.code)
        if elsewhere or live.subscribers.players.get(player.peer) != player.key:
            raise Refused(Code.ALREADY_IN_ROOM, t("You are already in room {code}. Leave it first.", code=live.code))
        if request.type == "quick_match":
            return self._matchmaker.match_again(live, player, request)
        return self._rooms.enter(live.code, "resume", player, resuming(player))

    def _enter_by_code(self, newcomer: Subscription, request: ask.Join | ask.Resume | ask.Watch) -> Awaitable[object]:
        if not is_code(request.room):
            raise unknown_room()
        if request.type == "join":
            return self._join(newcomer, request)
        if request.type == "resume":
            return self._matchmaker.resume(request.room, newcomer)
        return self._rooms.enter(request.room, request.type, newcomer, unchanged)

    async def _join(self, guest: Subscription, request: ask.Join) -> None:
        def join(room: Room, at: Moment) -> Room:
            if room.has_strangers and not (guest.address or room.mark_of(guest.key)):
                raise _IsPublic(Code.BLOCKED, "")
            address = guest.address if room.has_strangers else ""
            return seats.join(room, request.name, guest.key, request.program, address)

        try:
            await self._rooms.enter(request.room, "join", guest, join)
        except _IsPublic:
            guest.address = await self._blocks.admit(guest.peer.address)
            await self._rooms.enter(request.room, "join", guest, join)
