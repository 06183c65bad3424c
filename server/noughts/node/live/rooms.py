"""A node's live rooms, and the way to read and change a room without entering it, as the lobby and a round do."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from operator import attrgetter

from msgspec.structs import replace

from noughts.node.core.copy import Copy, Kind
from noughts.node.core.jobs import Rule
from noughts.node.core.registry import Registries, Registry, unchanged
from noughts.node.core.subscribers import Later
from noughts.node.live.room_subscribers import RoomSubscribers
from noughts.node.telemetry.changes import ChangeLog
from noughts.protocol.errors import Code, Missing, OtherKind, Refused
from noughts.protocol.replies import State
from noughts.rooms import arranged, deadlines, decide, matches, record, seats
from noughts.rooms.room import Moment, Room
from noughts.rooms.view import view
from noughts.store.base import Index
from noughts.words import t

# A patient room lasts this many times as long as any other.
PATIENT_LASTS = 14


def index_of(room: Room) -> Index | None:
    if room.quick:
        return ("behind" if room.waits_behind else "seek") if seats.is_seeking(room) else None
    if room.public and any(seat and seat.nodes for seat in room.seats):
        return "open" if room.status == "waiting" else "busy"
    return "timed" if room.arranged and deadlines.next_due(room, "") is not None else None


def unknown_room() -> Missing:
    return Missing(Code.UNKNOWN_ROOM, t("No room has that code. Check the code, or start a new room."))


class Rooms(Registry[Room, RoomSubscribers]):
    def __init__(
        self,
        registries: Registries,
        ttl: int,
        site: str,
        changes: ChangeLog,
        on_quick_match: Callable[[Room, Room | None], None],
    ) -> None:
        kind = Kind[Room](
            name="room",
            encode=record.encode,
            decode=record.decode,
            ttl=self._ttl,
            missing=unknown_room,
            writes=attrgetter("writes"),
            nodes=attrgetter("nodes"),
            index=index_of,
            next_due=deadlines.next_due,
            catch_up=decide.catch_up,
            finalize=decide.finalize,
            results=arranged.new_results,
        )
        super().__init__(kind, registries)
        self._site, self._usual_ttl = site, ttl
        self._changes, self._on_quick_match = changes, on_quick_match
        self._seeks: dict[str, None] = {}
        self.listing_changes = 0
        """How often this node has opened, filled or closed a public room."""

    def _ttl(self, room: Room) -> int:
        if room.match:
            return matches.KEPT_FOR_MS
        is_patient = room.patient and not any(seat and seat.bot for seat in room.seats)
        return self._usual_ttl * PATIENT_LASTS if is_patient else self._usual_ttl

    def _subscribers(self, code: str, copy: Copy[Room], later: Later) -> RoomSubscribers:
        return RoomSubscribers(code, copy, later, self.clock, self._site, self._seeks)

    def seeks(self) -> list[RoomSubscribers]:
        """The subscribers of each seek whose player is on this node."""
        found = [it.subscribers for code in self._seeks if (it := self.find(code)) and it.subscribers.is_seeking]
        self._seeks.clear()
        self._seeks |= dict.fromkeys(each.shown.code for each in found if each.shown)
        return found

    def on_stored(self, event: str, code: str, before: Room | None, after: Room | None) -> None:
        self._changes.room(event, code, before, after)
        if before and before.quick:
            self._on_quick_match(before, after)
        elif (before and before.public) or (after and after.public):
            self.listing_changes += (before and index_of(before)) != (after and index_of(after))

    def view(self, room: Room) -> State:
        with self.isolating_bugs(room.code):
            return view(room, self.clock.now())

    def views(self, rooms: Iterable[Room]) -> list[State]:
        """The states of these rooms, less any that meets a bug."""
        states = []
        for room in rooms:
            with suppress(Refused):
                states.append(self.view(room))
        return states

    async def caught_up(self, room: Room) -> Room | None:
        """The room as it is now: nobody may have been there to store a passed deadline, or a node's death."""
        if not (self.clock.is_fresh() and self.clock.knows(room.nodes, self.clock.beats_sent)):
            await self.clock.await_beat()
        if deadlines.next_due(room, self.clock.node) is None and self.clock.working.issuperset(room.nodes):
            return room
        return await self.apply("catch_up", room, decide.catch_up)

    async def apply(self, event: str, room: Room, rule: Rule[Room]) -> Room | None:
        """The room after a rule, or None if it has gone. It is given a job only if the rule has work to do."""
        with self.isolating_bugs(room.code):
            if rule(room, self.clock.moment()) is room:
                return room
        return await self.change_if_there(room.code, event, rule)

    async def find_or_create(self, code: str, make: Callable[[Moment], Room]) -> Room | None:
        """Makes the room unless its code is in use. Gives the room that is there, or None for anything else."""
        while not (room := await self.create(code, lambda code, at: make(at))):
            try:
                return await self.change(code, "presence", unchanged)
            except Refused as refusal:
                if isinstance(refusal, OtherKind) or refusal.code == Code.UNREADABLE_ROOM:
                    return None
                if not isinstance(refusal, Missing):
                    raise
        return room

    async def close(self, code: str, blocked: tuple[str, int] | None = None) -> None:
        """Closes a room for an admin. Every node first receives the reason, so no player is told that they left."""
        await self.change(code, "close", lambda room, at: replace(room, is_closing=True, blocked=blocked))
        await self.change(code, "close", lambda room, at: None)
