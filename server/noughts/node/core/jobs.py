"""The jobs that a coroutine can await: changing a value, entering one, and making one."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any, ClassVar

from msgspec import field

from noughts.node.core.copy import Value
from noughts.node.core.live import Job, Live
from noughts.node.core.subscribers import Subscription
from noughts.node.quotas import PLACE_BYTES
from noughts.node.settings import Limits
from noughts.protocol.errors import Code, Refused
from noughts.rooms.room import Moment
from noughts.store.base import StoreDown
from noughts.words import t

# Gives the value after a change, the same one if nothing changes, or None to delete it. May raise Refused.
Rule = Callable[[Value, Moment], Value | None]


class RuleJob(Job, kw_only=True):
    """A job that applies a rule to a value. Its future gets the value as this job left it."""

    rule: Rule[Any]
    future: asyncio.Future[Any] = field(default_factory=asyncio.Future)
    price: Callable[[Any, Any], int] | None = None
    """The bytes for which the sender is charged, from the value before and after."""
    then: Callable[[], None] | None = None
    """Runs as soon as the change is confirmed, before any later one is published."""
    subscribes: ClassVar[bool] = False

    def decide(self, live: Live[Any, Any], value: Any, at: Moment) -> Any:
        if value is None and live.kind.missing:
            raise live.kind.missing()
        after = self.rule(value, at)
        if self.price and self.sender and after is not value and (size := self.price(value, after)):
            live.charge(self.sender.quota, size)
        return after

    def succeed(self, live: Live[Any, Any], value: Any, frame: bytes | None) -> None:
        if frame and self.sender and self.sender in live.subscribers.players and not self.subscribes:
            self.sender.send(frame)
        if self.then:
            self.then()
        if not self.future.done():
            self.future.set_result(value)

    def fail(self, error: Refused | StoreDown) -> None:
        if not self.future.done():
            self.future.set_exception(error)


class Enter(RuleJob, kw_only=True):
    """Subscribes a peer, and replies to it. Its rule takes the place, such as a free seat."""

    newcomer: Subscription
    limits: Limits
    subscribes: ClassVar[bool] = True

    def decide(self, live: Live[Any, Any], value: Any, at: Moment) -> Any:
        subscribers, key = live.subscribers, self.newcomer.key
        if not key and value and subscribers.watching(value) >= self.limits.max_spectators:
            raise Refused(Code.RATE_LIMITED, t("Too many people are watching. Try again later."))
        is_another_socket = key and self.sender not in subscribers.players
        sockets = (*subscribers.players.values(), *subscribers.arriving) if is_another_socket else ()
        if sockets.count(key) >= self.limits.sockets_per_seat:
            raise Refused(Code.RATE_LIMITED, t("You have this open in too many places. Close some of them."))
        after = super().decide(live, value, at)
        if after is not value:
            live.charge(self.newcomer.peer.quota, PLACE_BYTES)
        if self.newcomer.spend_link:
            after = self.newcomer.spend_link(after)
        subscribers.arriving += (key,)
        return subscribers.with_presence(after, at.node)

    def succeed(self, live: Live[Any, Any], value: Any, frame: bytes | None) -> None:
        live.subscribers.welcome(self.newcomer)
        super().succeed(live, value, frame)


class Create(RuleJob, kw_only=True):
    """A job that makes a value. Its future gets None if the store would not take it, as when the code is in use."""

    subscriptions: Sequence[Subscription]
    is_folded_again: ClassVar[bool] = False
    has_made: bool = False

    def decide(self, live: Live[Any, Any], value: Any, at: Moment) -> Any:
        # A value that this same fold has deleted still has its subscribers.
        self.has_made = value is None and live.copy.value is None and not live.subscribers.arriving
        if not self.has_made:
            return value
        made = self.rule(live.code, at)
        live.subscribers.arriving = tuple(each.key for each in self.subscriptions)
        return live.subscribers.with_presence(made, at.node)

    def succeed(self, live: Live[Any, Any], value: Any, frame: bytes | None) -> None:
        made = value if self.has_made else None
        for each in self.subscriptions if made else ():
            live.subscribers.welcome(each)
        super().succeed(live, made, frame)
