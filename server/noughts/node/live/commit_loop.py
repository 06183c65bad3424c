"""Catch up, decide, verify, commit, tell: the one way in which a stored value changes, whatever its kind.

Nobody is told of a change before it is stored, and nobody is refused on the word of an old copy. The caller holds this
node's lock on the value, so versions go out in order. Between nodes there is none: the loser of a race decides again.
"""

import asyncio
from collections.abc import Callable
from time import perf_counter
from typing import Generic

from noughts.node.live.audience import Audience
from noughts.node.live.kind import Rule, Services, Value
from noughts.node.live.peer import Peer
from noughts.node.live.stored_copy import StoredCopy
from noughts.node.work_queue import check_deadline, too_busy
from noughts.protocol.errors import Refused
from noughts.rooms.room import Moment

_ATTEMPTS = 100


class CommitLoop(Generic[Value]):
    def __init__(self, copy: StoredCopy[Value], audience: Audience[Value], services: Services) -> None:
        self._copy, self._audience, self._clock, self._metrics = copy, audience, services.clock, services.metrics
        self._loop = asyncio.get_running_loop()

    async def change(self, event: str, rule: Rule[Value], arrived: float, sender: Peer | None = None) -> bytes | None:
        """Gives the frame that all but `sender` were sent, if any was sent. Raises Refused or StoreDown."""
        copy = self._copy
        check_deadline(arrived, self._loop.time())
        for attempt in range(_ATTEMPTS):
            # Each further attempt follows an answer from the store. All who were waiting when a read was sent share it.
            verified = attempt > 0 or copy.verified_at > arrived
            if not self._clock.knows(copy.nodes):
                await self._clock.refresh()
            at = self._moment(arrived, sender)
            if self._is_behind(at) and await self._catch_up(at):
                continue
            after = self._decide(rule, at, verified)
            if self._has_nothing_to_write(after, verified):
                if verified:
                    return None
                await self._verify()
            elif await self._commit(event, after, at):
                return self._audience.tell(copy.value, but=sender)
        raise too_busy()

    async def create(self, make: Callable[[Moment], Value]) -> bool:
        """False if the store would not take it, as when its code is in use."""
        if not self._clock.knows():
            await self._clock.refresh()
        if self._copy.value is not None or self._copy.in_doubt:
            return False
        at = self._clock.moment(self._loop.time())
        value = make(at)
        try:
            made = await self._commit("create", value, at)
        except Refused:
            # What is there cannot be read as this kind.
            return False
        if made:
            self._audience.tell(self._copy.value)
        return made

    def _moment(self, arrived: float, sender: Peer | None) -> Moment:
        """Where there is a deadline, a player pays neither for the network nor for the wait in this node."""
        return self._clock.moment(arrived if self._copy.due is None else self._audience.fair_time(arrived, sender))

    def _is_behind(self, at: Moment) -> bool:
        """Whether a deadline has passed, or a node has stopped."""
        copy = self._copy
        return (copy.due is not None and at.arrived >= copy.due) or not self._clock.working.issuperset(copy.nodes)

    async def _catch_up(self, at: Moment) -> bool:
        """What time has changed is stored by itself, whatever then becomes of the request. False if nothing has."""
        before = self._copy.value
        assert before is not None
        after = self._copy.kind.catch_up(before, at, lambda value: self._audience.with_presence(value, at.node))
        if after is not before and await self._commit("catch_up", after, at):
            self._audience.tell(self._copy.value)
        return after is not before

    def _decide(self, rule: Rule[Value], at: Moment, verified: bool) -> Value | None:
        """A refusal counts only if it comes from a verified copy. Until then it is a rule that changed nothing."""
        before = self._copy.value
        try:
            if before is None:
                raise self._copy.kind.missing()
            return rule(before, at)
        except Refused:
            if verified:
                raise
            return before

    def _has_nothing_to_write(self, after: Value | None, verified: bool) -> bool:
        """A copy in doubt is written even unchanged: its new stamp stops the unanswered write from landing late."""
        return after is self._copy.value and not (self._copy.in_doubt and verified)

    async def _verify(self) -> None:
        """A write verifies the copy by itself. With nothing to write, only a read shows that the copy is current."""
        await self._copy.read()
        self._audience.tell(self._copy.value)

    async def _commit(self, event: str, after: Value | None, at: Moment) -> bool:
        """False if another node was quicker. The copy is then what that node stored, and the audience is told that."""
        copy, before, started = self._copy, self._copy.value, perf_counter()
        if after is not None:
            after = copy.kind.finalize(before, after, at)
        if not await copy.compare_and_set(after, at.node):
            self._metrics.conflicts.inc()
            self._audience.tell(copy.value)
            return False
        self._metrics.commits.observe(perf_counter() - started)
        copy.kind.committed(event, copy.code, before, after)
        return True
