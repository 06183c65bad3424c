"""One room as one node holds it: a cached copy, the sockets in it, a timer, and the commit loop.

Invariants:
- A change is stored before anyone is told of it.
- The copy changes only while no other task holds the table (`async with table`), so versions go out in order.
- The copy is only a guess until a conditional write, or a read, has proved it.
"""

import asyncio
from collections.abc import Callable
from time import perf_counter
from typing import TYPE_CHECKING

from noughts.node import frames
from noughts.node.alarm import Alarm
from noughts.node.audience import Audience, Member
from noughts.node.shelves import shelf_of
from noughts.protocol.errors import Code, Refused
from noughts.protocol.replies import Departure, StateFrame
from noughts.rooms import deadlines, decide, presence, record
from noughts.rooms.room import Moment, Room
from noughts.rooms.view import view
from noughts.store.base import Stored, StoreDown, Write

if TYPE_CHECKING:
    from noughts.node.hall import Hall

Change = Callable[[Room, Moment], Room | None]

_ATTEMPTS = 100
_RECOUNT_AFTER = 1.0


def unknown_room() -> Refused:
    return Refused(Code.UNKNOWN_ROOM, "No room has that code. Check the code, or start a new room.")


def unchanged(room: Room, at: Moment) -> Room:
    return room


class Table:
    def __init__(self, hall: "Hall", code: str) -> None:
        self.code = code
        self.room: Room | None = None
        self.audience = Audience()
        self.alarm = Alarm()
        # Worked out once for each copy: the other nodes with sockets here, and the next deadline.
        self.others: tuple[str, ...] = ()
        self._due: int | None = None
        self._hall = hall
        self._stamp: str | None = None
        self._body: bytes | None = None
        self._expires_at = 0.0
        self._held = False
        self._waiting: list[asyncio.Future[None]] = []
        self._heard: Stored | None = None
        self._sync_due = self._resync_due = self._closed_elsewhere = False
        # The store failed us, so it may hold a write that we never saw, or lack one that we owe it.
        self._doubt = False

    async def __aenter__(self) -> None:
        # Much cheaper than an asyncio.Lock, as no task that uses a table is ever cancelled.
        if self._held:
            self._waiting.append(self._hall.loop.create_future())
            await self._waiting[-1]
        self._held = True

    async def __aexit__(self, *error: object) -> None:
        if self._heard:
            self._take_news()
        self._body = None
        if self._waiting:
            self._waiting.pop(0).set_result(None)
            return
        self._held = False
        if not (self.audience.members or self._doubt or self._sync_due):
            self.alarm.cancel()
            del self._hall.tables[self.code]

    def body(self) -> bytes:
        """The `state` frame of the copy, encoded once for all who get it."""
        if self._body is None:
            assert self.room
            now = self._hall.pulse.now()
            self._body = frames.encode(StateFrame(view(self.room, now), now))
        return self._body

    async def create(self, room: Room, creator: Member) -> bool:
        """False if the code is taken, or if the room is a seek and someone else is seeking already."""
        if self.room or self._doubt:
            return False
        return await self._write("create", None, self._attended(room, creator), self._hall.moment(), creator)

    async def change(self, event: str, change: Change, sender: Member | None = None, entering: bool = False) -> None:
        """Decides, stores and tells everyone but `sender`, who is owed a reply. Raises Refused or StoreDown."""
        hall, proved = self._hall, self.room is None
        if proved:
            await self._read()
        for _ in range(_ATTEMPTS):
            before = self.room
            if before is None:
                raise unknown_room()
            if strangers := not hall.pulse.live.issuperset(self.others):
                await hall.pulse.refresh()
            at = hall.moment()
            overdue = strangers or (self._due is not None and at.now >= self._due)
            if overdue and (after := decide.catch_up(before, at)) is not before:
                # What time alone has changed is stored by itself, whatever then becomes of the request.
                await self._write("catch_up", before, after, at, None)
                proved = True
                continue
            try:
                after = change(before, at)
            except Refused:
                if proved:
                    raise
            else:
                if after and (entering or sender is None):
                    after = self._attended(after, sender)
                # When in doubt, write anyway: the new stamp stops a lost write from landing late.
                if after is not before or self._doubt:
                    if await self._write(event, before, after, at, sender):
                        return
                    proved = True
                    continue
            if proved:
                return
            await self._read()
            proved = True
        raise Refused(Code.UNAVAILABLE, "The room is too busy just now. Try again.")

    def _attended(self, room: Room, newcomer: Member | None) -> Room:
        return presence.attend(room, self._hall.pulse.node, *self.audience.presence(newcomer))

    async def _read(self) -> None:
        self._load(await self._hall.store.read(self.code))

    async def _write(self, event: str, before: Room | None, after: Room | None, at: Moment, by: Member | None) -> bool:
        """False if the store held something else, which is then the copy."""
        hall, stored = self._hall, None
        if not hall.store.up:
            raise StoreDown("nothing was sent")
        if after:
            after = decide.seal(before, after, at)
            stored = Stored(next(hall.stamps), record.encode(after), hall.ttl)
        started, doubt, self._doubt = perf_counter(), self._doubt, True
        # Only this node's own presence can be new in `after`, so the copy names every node to tell.
        write = Write(self.code, self._stamp, stored, shelf_of(after), shelf_of(before), self.others)
        if conflict := await hall.store.write(write):
            self._doubt = doubt
            hall.metrics.conflicts.inc()
            if before:
                self._load(conflict.current)
            return False
        self._doubt = False
        hall.journal.note(event, self.code, before, after, perf_counter() - started)
        if after and stored:
            self._adopt(after, stored, by)
        else:
            self._lose("left", "closed", by)
        return True

    def _load(self, stored: Stored | None) -> None:
        """Takes the store's word, even for a lower version: it may have failed over."""
        if stored is None:
            if self._closed_elsewhere:
                self._lose("left", "closed", None)
            else:
                reason: Departure = "expired" if self._hall.loop.time() >= self._expires_at - 1 else "closed"
                self._lose(reason, reason, None)
        elif stored.stamp == self._stamp:
            self._set_alarm(stored)
        else:
            try:
                room = record.decode(stored.data)
            except Refused:
                self._hall.log.error("unreadable_room", room=self.code)
                self._forget()
                raise
            self._adopt(room, stored, None)

    def _adopt(self, room: Room, stored: Stored, sender: Member | None) -> None:
        old, audience = self.room, self.audience
        self.room, self._stamp, self._body, self._due = (
            room,
            stored.stamp,
            None,
            deadlines.next_due(room, self._hall.pulse.node),
        )
        self._set_alarm(stored)
        if old is None or old.seats is not room.seats or old.spectators is not room.spectators:
            self.others = tuple(room.nodes - {self._hall.pulse.node})
            for member in [each for each in audience.players if each.key and not room.mark_of(each.key)]:
                if member is not sender:
                    audience.evict(member, "left")
        if not audience.members:
            return
        if old is None or old.version != room.version or (old.spectators != room.spectators and audience.is_small):
            audience.tell(self.body(), sender)
        elif old.spectators != room.spectators and audience.recount is None:
            audience.recount = self._hall.loop.call_later(_RECOUNT_AFTER, self._retell)

    def _retell(self) -> None:
        self.audience.recount = self._body = None
        if self.room:
            self.audience.tell(self.body(), None)
            self._body = None

    def _forget(self) -> None:
        self.room = self._stamp = self._heard = None
        self.others, self._doubt = (), False

    def _lose(self, players: Departure, spectators: Departure, sender: Member | None) -> None:
        self._forget()
        for member in list(self.audience.members):
            if member is not sender:
                self.audience.evict(member, players if member.key else spectators)

    def _set_alarm(self, stored: Stored) -> None:
        hall = self._hall
        clock = hall.loop.time()
        # Someone may have taken the expiry off the record.
        at = self._expires_at = clock + (stored.ttl if stored.ttl >= 0 else hall.ttl) / 1000
        if self._due is not None:
            at = min(at, clock + (self._due - hall.pulse.now()) / 1000)
        self.alarm.ring_by(at, self.sync)

    def hear(self, stored: Stored | None) -> None:
        """News of another node's write."""
        if stored is None:
            # A room is deleted when its last player leaves, so any player here is a socket of that seat.
            self._closed_elsewhere = True
            self.sync()
            return
        self._heard = stored
        if not self._held:
            self._take_news()
            self._body = None

    def _take_news(self) -> None:
        stored, self._heard = self._heard, None
        if stored is None or self.room is None:
            return
        try:
            room = record.decode(stored.data)
        except Refused:
            self.sync()
            return
        if room.writes > self.room.writes:
            self._adopt(room, stored, None)
            # Another node may have taken this one for dead, or this socket may have been the last.
            if self._attended(room, None) is not room or not self.audience.members:
                self.sync()

    def sync(self, *, after_gap: bool = False) -> None:
        """Brings the copy and the stored presence up to date, soon. Calls that come together share the work.

        After a gap in the news, it reads the room again and tells everyone, changed or not.
        """
        self._resync_due |= after_gap
        if not self._sync_due:
            self._sync_due = True
            self._hall.spawn(self._sync())

    async def _sync(self) -> None:
        async with self:
            after_gap, self._sync_due, self._resync_due = self._resync_due, False, False
            try:
                if after_gap:
                    self._heard = None
                    await self._read()
                    self._retell()
                await self.change("presence", unchanged)
            except StoreDown:
                self._doubt = True
            except Refused as refusal:
                if refusal.code == Code.UNAVAILABLE:
                    self.sync()
