"""Gets each request answered: sends it again if its socket or its node fails it, or if it came too soon.

The client knows none of the server's limits. It waits only where a refusal says for how long, so too many wrong
codes, or a full gallery, is raised at once.
"""

import asyncio
import random
from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from noughts.protocol.errors import Code, Refused
from noughts.protocol.names import printable
from noughts_cli.client.connection import TEMPORARY, Connection, Place
from noughts_cli.client.phases import Phase
from noughts_cli.client.socket import Frame
from noughts_cli.errors import Unreachable

View = TypeVar("View")

_ANSWER_WITHIN = 8.0
# Even a client that does not wait for the store tries this many nodes, and gives each switch so many seconds.
_MAX_UNAVAILABLE, _SWITCH_WITHIN = 4, 4.0
# An opponent who keeps changing the room must not hold a request up for ever.
_MAX_RACES = 5
# These say nothing of what became of an earlier frame.
_INCONCLUSIVE = (*TEMPORARY, Code.NOT_IN_ROOM)
_NO_CONNECTION = "The connection was down."


@dataclass(slots=True)
class Attempt(Generic[View]):
    """One request, from when it is asked for until it has ended."""

    request: Frame
    seen: View
    """What was on show when it was asked for."""
    before: View
    """What was so when the first of its unanswered frames was sent."""
    now: View
    is_inside: bool = True
    in_doubt: bool = False
    """A frame of it may have been stored, or may yet be."""
    has_crossed: bool = False
    """The request went out at once, and another change got to the server first."""


@dataclass(frozen=True, slots=True)
class Change(Generic[View]):
    """What a client must know of a request that changes something, so that it happens once or is named as not done.

    The tables are in `room_changes` and `tournament_changes`. The browser's `net/` has the same ones.
    """

    not_done: str
    maybe_not_done: str
    """These two are sentences, whose blanks are the request's fields."""
    took_effect: Callable[[Attempt[View]], bool]
    """Whether the request worked. This is asked only while it is in doubt."""
    obstacles: tuple[Callable[[Attempt[View]], str | None], ...]
    """Checks that each say why the request must not be sent, if what the person saw no longer holds."""
    guards: Callable[[View], Frame]
    """The fields that make the server refuse a frame that comes late."""
    is_covered_up: Callable[[Attempt[View]], bool] | None = None
    """Whether what has happened since would have wiped out the signs that it took effect."""
    is_fleeting: bool = False
    """Whether it is worthless later: then it waits for nothing, nothing waits for it, and it is never sent twice."""


class Requester:
    def __init__(self, connection: Connection, place: Place[Any], longest_wait: float) -> None:
        self._connection, self._place, self._longest_wait = connection, place, longest_wait
        self.waiting: list[str] = []
        """A sentence for each change that has not yet ended, saying that it may not have happened."""
        self._closed = asyncio.Event()
        # Sent all at once, a thousand queries would be a flood, for which the server hangs up.
        self._one_query = asyncio.Lock()
        self._one_change = asyncio.Lock()

    async def enter(self, request: Frame) -> None:
        began = _now()
        while True:
            try:
                return await self._connection.enter(request, max(self._longest_wait, _SWITCH_WITHIN))
            except Refused as refusal:
                if not await self._waits_out(refusal, began):
                    raise

    async def query(self, request: Frame) -> Frame:
        """Sends a request that is harmless to repeat. It gets a second try, as an idle socket may have died."""
        async with self._one_query:
            began, failures = _now(), 0
            while failures < 2:
                socket = await self._connection.socket()
                try:
                    async with asyncio.timeout(_ANSWER_WITHIN):
                        return await socket.ask(request)
                except (TimeoutError, Unreachable):
                    socket.abort()
                    failures += 1
                except Refused as refusal:
                    if not await self._waits_out(refusal, began):
                        raise
        raise Unreachable("The connection broke before the server answered. Try again.")

    async def change(
        self, change: Change[View], request: Frame, seen: View, look: Callable[[View], Awaitable[View]]
    ) -> Frame | None:
        """Sees a request through, after those that were asked for before it. A failure begins with what was not done.

        `look` gives what is so now, for comparison with an earlier view. The result is the reply, or None if that was
        lost and the request is seen to have worked.
        """
        attempt = Attempt(request, seen, seen, seen)

        def not_done(is_certain: bool) -> str:
            is_certain = is_certain and not (change.is_covered_up and change.is_covered_up(attempt))
            sentence = change.not_done if is_certain or not attempt.in_doubt else change.maybe_not_done
            return printable(sentence.format_map(request))

        self.waiting.append(doubt := printable(change.maybe_not_done.format_map(request)))
        try:
            async with nullcontext() if change.is_fleeting else self._one_change:
                return await self._retry(change, attempt, look)
        except Refused as refusal:
            message = f"{not_done(refusal.code not in _INCONCLUSIVE)} {refusal.message}"
            raise Refused(refusal.code, message, refusal.retry_after) from None
        except Unreachable as error:
            raise Unreachable(f"{not_done(False)} {error}") from None
        except asyncio.CancelledError as error:
            error.add_note(not_done(False))
            raise
        finally:
            self.waiting.remove(doubt)

    async def _retry(
        self, change: Change[View], attempt: Attempt[View], look: Callable[[View], Awaitable[View]]
    ) -> Frame | None:
        """Sends a request again whenever its socket or its node fails it, and waits for a store that is down."""
        connection, began, outages, races = self._connection, _now(), 0, 0
        refusal: Refused | None = None
        guards: Frame = {}
        if change.is_fleeting and connection.is_inside and not connection.is_connected:
            raise Refused(Code.UNAVAILABLE, _NO_CONNECTION)
        while True:
            while connection.is_inside and not connection.is_connected:
                await connection.next_change()
            self.check_not_given_up()
            attempt.now = await look(attempt.before if attempt.in_doubt else attempt.seen)
            attempt.is_inside = connection.is_inside
            if attempt.in_doubt and change.took_effect(attempt):
                return None
            # The server sends its state before a refusal, so a guard that has changed shows a race that was lost.
            if refusal and (refusal.code != Code.STALE or guards == change.guards(attempt.now) or races > _MAX_RACES):
                raise refusal
            if not attempt.is_inside:
                raise Refused(Code.NOT_IN_ROOM, self._place.ended or self._place.NOT_INSIDE)
            if change.is_fleeting and attempt.in_doubt:
                raise Refused(Code.UNAVAILABLE, _NO_CONNECTION)
            attempt.has_crossed = refusal is not None and not attempt.in_doubt
            for obstacle in change.obstacles:
                if why := obstacle(attempt):
                    raise Refused(Code.STALE, why)
            if not attempt.in_doubt:
                attempt.before = attempt.now
            socket, guards, refusal = await connection.socket(), change.guards(attempt.now), None
            was_in_doubt, attempt.in_doubt = attempt.in_doubt, True
            try:
                async with asyncio.timeout(_ANSWER_WITHIN):
                    return await socket.ask({**attempt.request, **guards})
            except (TimeoutError, Unreachable):
                socket.abort()
            except Refused as error:
                if error.code == Code.UNAVAILABLE:
                    outages += 1
                    refusal = None if await self._outlasts_outage(began, outages) else error
                else:
                    attempt.in_doubt, races = was_in_doubt, races + (error.code == Code.STALE)
                    refusal = None if not change.is_fleeting and await self._waits_out(error, began) else error

    async def _outlasts_outage(self, began: float, outages: int) -> bool:
        left = began + self._longest_wait - _now()
        may_go_on = left > 0 or outages < _MAX_UNAVAILABLE
        return may_go_on and not await self._connection.finds_no_working_node(max(left, _SWITCH_WITHIN))

    def check_not_given_up(self) -> None:
        if self._connection.phase is Phase.GAVE_UP:
            raise Unreachable(self._place.ended)

    def stop_waiting(self) -> None:
        """Ends each request's wait for the rate limit, or it would open a closed client again."""
        self._closed.set()
        self._closed = asyncio.Event()

    async def _waits_out(self, refusal: Refused, began: float) -> bool:
        """Waits as long as a refusal asks. Gives False if that would not help, or would take too long."""
        if (
            refusal.code == Code.BLOCKED
            or refusal.retry_after is None
            or _now() + refusal.retry_after / 1000 > began + self._longest_wait
        ):
            return False
        try:
            # Clients behind one address are all given the same moment, and the nearest must not always win.
            async with asyncio.timeout(refusal.retry_after / 1000 + random.uniform(0, 0.05)):
                await self._closed.wait()
        except TimeoutError:
            return True
        raise Unreachable("The client was closed before the server answered.")


def _now() -> float:
    return asyncio.get_running_loop().time()
