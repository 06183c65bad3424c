"""Decide, store, tell: the one way in which a stored value changes, whatever its kind.

The caller holds the value's lock (see `live_value`), so the copy changes only here, and versions go out in order.
"""

import asyncio
from collections.abc import Callable
from time import perf_counter
from typing import Generic, Protocol, TypeVar

from noughts.node.live.clock import ServiceClock
from noughts.node.live.stored_copy import Kind, StoredCopy, Value
from noughts.node.work_queue import check_deadline, too_busy
from noughts.protocol.errors import Refused
from noughts.rooms.room import Moment

# Gives the value after a request, the same one if nothing changes, or None to delete it. May raise Refused.
Rule = Callable[[Value, Moment], Value | None]
Noted = TypeVar("Noted", contravariant=True)

_ATTEMPTS = 100


class Audience(Protocol[Value]):
    """This node's sockets for one value."""

    def attend(self, value: Value, node: str) -> Value:
        """The value in which this node has just these sockets."""

    def lag(self, sender: object) -> float:
        """The seconds that are allowed for the network, before any deadline falls or any clock is charged."""

    def tell(self, value: Value | None, but: object = None) -> None:
        """Sends whatever they have not been shown, except to `but`, who is owed a reply."""


class Notes(Protocol[Noted]):
    def stored(self, event: str, code: str, before: Noted | None, after: Noted | None, seconds: float) -> None: ...

    def conflict(self) -> None: ...


class CommitLoop(Generic[Value]):
    def __init__(
        self,
        copy: StoredCopy[Value],
        kind: Kind[Value],
        clock: ServiceClock,
        audience: Audience[Value],
        notes: Notes[Value],
    ) -> None:
        self._copy, self._kind, self._clock, self._audience, self._notes = copy, kind, clock, audience, notes
        self._loop = asyncio.get_running_loop()

    async def change(self, event: str, decide: Rule[Value], arrived: float, sender: object = None) -> None:
        """Raises Refused or StoreDown. There are no locks between nodes: the one that loses a race decides again."""
        copy = self._copy
        check_deadline(arrived, self._loop.time())
        # All who were waiting when a read was sent share it.
        proved = copy.proved_at > arrived
        for _ in range(_ATTEMPTS):
            if not self._clock.knows(copy.nodes):
                await self._clock.refresh()
            before = copy.value
            at = self._clock.moment(arrived if copy.due is None else arrived - self._audience.lag(sender))
            if before is not None and self._is_behind(at) and (after := self._caught_up(before, at)) is not before:
                # What time alone has changed is stored by itself, whatever then becomes of the request.
                await self._store_then_tell("catch_up", after, at, None)
            elif (after := self._tried(decide, before, at, proved)) is before and not (copy.in_doubt and proved):
                if proved:
                    return
                # Nothing is written, so only a read can show that the answer did not come from an old copy.
                await copy.read()
                self._audience.tell(copy.value)
            # When in doubt, write anyway: the new stamp stops a lost write from landing late.
            elif await self._store_then_tell(event, after, at, sender):
                return
            proved = True
        raise too_busy()

    async def _store_then_tell(self, event: str, after: Value | None, at: Moment, sender: object) -> bool:
        copy, before, started = self._copy, self._copy.value, perf_counter()
        if after is not None:
            after = self._kind.seal(before, after, at)
        stored = await copy.commit(after, at.node)
        # After a conflict, the copy is what another node has stored.
        self._audience.tell(copy.value, but=sender if stored else None)
        if stored:
            self._notes.stored(event, copy.code, before, after, perf_counter() - started)
        else:
            self._notes.conflict()
        return stored

    async def create(self, make: Callable[[Moment], Value]) -> bool:
        """False if the store would not take it, as when its code is in use."""
        if not self._clock.knows():
            await self._clock.refresh()
        if self._copy.value is not None or self._copy.in_doubt:
            return False
        at = self._clock.moment(self._loop.time())
        value = make(at)
        try:
            return await self._store_then_tell("create", value, at, None)
        except Refused:
            # What is there cannot be read as this kind.
            return False

    def _is_behind(self, at: Moment) -> bool:
        """Whether a deadline has passed, or a node has stopped."""
        copy = self._copy
        return (copy.due is not None and at.arrived >= copy.due) or not self._clock.working.issuperset(copy.nodes)

    def _caught_up(self, value: Value, at: Moment) -> Value | None:
        return self._kind.catch_up(value, at, lambda each: self._audience.attend(each, at.node))

    def _tried(self, decide: Rule[Value], before: Value | None, at: Moment, proved: bool) -> Value | None:
        """A refusal counts only if it comes from a proved copy. Until then it changes nothing."""
        try:
            if before is None:
                raise self._kind.missing()
            return decide(before, at)
        except Refused:
            if proved:
                raise
            return before
