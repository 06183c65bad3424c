"""What `Client` and `Tournament` share: one place, its connection, and the retries that get each request answered.

A request is sent again if its socket or its node fails it, or if it came too soon. The client knows none of the
server's limits. It waits only where a refusal says for how long, so too many wrong codes or spectators raises at once.
"""

import asyncio
import random
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, Self, TypeVar

from noughts.protocol.errors import Code, Refused
from noughts.protocol.invitations import ONE_USE
from noughts.protocol.names import printable
from noughts_cli.address import Address, invitation_in
from noughts_cli.client.connection import TEMPORARY, Connection, Place, Snapshot, new_token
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
    """The view that was on show when it was asked for."""
    before: View
    """The view when the first of its unanswered frames was sent."""
    now: View
    is_inside: bool = True
    in_doubt: bool = False
    """Whether a frame of it may have been stored, or may yet be."""
    has_crossed: bool = False
    """Whether the request went out at once, and another change got to the server first."""


@dataclass(frozen=True, slots=True)
class RetryRule(Generic[View]):
    """What a client must know of a request that changes something, so that it happens once or is named as not done.

    The tables are in `room_changes` and `tournament_changes`. The browser's `net/` has the same ones.
    """

    not_done: str
    maybe_not_done: str
    """Two sentences, whose blanks are the request's fields."""
    took_effect: Callable[[Attempt[View]], bool] | None = None
    """Whether the request worked, asked only while it is in doubt. With none, a repeat must change nothing."""
    obstacles: tuple[Callable[[Attempt[View]], str | None], ...] = ()
    """Checks that each say why the request must not be sent, if what the person saw no longer holds."""
    guards: Callable[[View], Frame] = lambda view: {}
    """The fields that make the server refuse a frame that comes late."""
    is_covered_up: Callable[[Attempt[View]], bool] | None = None
    """Whether what has happened since would have wiped out the signs that it took effect."""
    is_fleeting: bool = False
    """Whether the request is useless if late, and so is never queued or sent again."""


class BaseClient(ABC, Generic[Snapshot, View]):
    _changes: Mapping[str, RetryRule[View]]

    def __init__(self, place: Place[Snapshot], server: str | None, patience: float, pace: bool) -> None:
        self.on_change: Callable[[], None] | None = None
        """A function to call for every snapshot, and whenever `connected` or `ended` changes."""
        self._place, self._longest_wait = place, patience if pace else 0
        self._connection = Connection(Address.read(server), patience, place, self._on_update)
        # The last request to enter, with its token, for as long as it may have been stored unanswered.
        self._unanswered: tuple[Frame, str] | None = None
        self._shown: tuple[object, bool, str | None] = (None, False, None)
        self._waiting: list[str] = []
        self._closed = asyncio.Event()
        # Sent all at once, a thousand queries would be a flood, for which the server hangs up.
        self._one_query = asyncio.Lock()
        self._one_change = asyncio.Lock()

    async def __aenter__(self) -> Self:
        await self._connection.socket()
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Disconnects. This is not leaving: the token still leads back."""
        self.on_change = None
        # Each wait for the rate limit must end, or its request would open a closed client again.
        self._closed.set()
        self._closed = asyncio.Event()
        await self._connection.close()

    @property
    def connected(self) -> bool:
        return self._connection.is_connected

    @property
    def ended(self) -> str | None:
        """A sentence that says why the place is lost, or None."""
        return self._place.ended

    @property
    def waiting(self) -> list[str]:
        """A sentence for each change that the server has not yet answered, saying that it may not have happened."""
        return list(self._waiting)

    @abstractmethod
    async def _look(self, before: View | None = None) -> View:
        """The view just now, with whatever it takes to compare it with an earlier one."""

    async def _snapshots(self, is_last: Callable[[Snapshot], bool]) -> AsyncIterator[Snapshot]:
        seen = None
        while self._connection.is_inside:
            if self._place.current is not seen and self.connected:
                seen = self._place.current
                yield seen
                if is_last(seen):
                    return
            else:
                await self._connection.next_change()
        self._check_not_given_up()

    async def _enter(self, request: Frame) -> Snapshot:
        began = _now()
        while True:
            try:
                await self._connection.enter(request, max(self._longest_wait, _SWITCH_WITHIN))
                return self._place.current
            except Refused as refusal:
                if not await self._waits_out(refusal, began):
                    raise

    async def _enter_with_token(self, request: Frame, token: str | None, nonce: str | None = None) -> Snapshot:
        """Enters. A retry is safe, as the same request brings the same token and cannot take two places."""
        if token is None and self._unanswered and self._unanswered[0] == request:
            token = self._unanswered[1]
        token = new_token() if token is None else token
        self._unanswered = request, token
        if str(token).startswith(ONE_USE):
            request = {**request, "nonce": nonce or self._nonce}
        snapshot = await self._enter({**request, "token": token})
        self._unanswered = None
        return snapshot

    @cached_property
    def _nonce(self) -> str:
        """The secret that lets this client, and no other, retry a link that it has spent."""
        return new_token()

    async def _create_link(self, code: str, token: str | None) -> str:
        if token is None:
            raise Refused(Code.NOT_A_PLAYER, self.ended or "Only someone who has a seat or a place gets a link to it.")
        return str((await self._query("create_link", code=code, token=token))["key"])

    async def link_works(self, link: str) -> bool:
        """Whether a personal link to this server still leads to a seat or a place. Asking does not spend it."""
        invitation = invitation_in(link)
        held = await self._query("list_seats", seats=[{"room": invitation.code, "token": invitation.key or ""}])
        return any(held["seats"] + held["places"])

    async def _leave(self, kind: str) -> None:
        self._place.is_leaving = True
        try:
            await self._change(kind)
        finally:
            self._place.is_leaving = False

    async def _query(self, kind: str, **fields: object) -> Frame:
        """Sends a request that is harmless to repeat. It gets a second try, as an idle socket may have died."""
        async with self._one_query:
            began, has_failed = _now(), False
            while True:
                socket = await self._connection.socket()
                try:
                    return await socket.ask({"type": kind, **fields}, _ANSWER_WITHIN)
                except Unreachable:
                    if has_failed:
                        raise
                    has_failed = True
                except Refused as refusal:
                    if not await self._waits_out(refusal, began):
                        raise

    async def _change(self, kind: str, **fields: object) -> Snapshot:
        await self._send_in_order({"type": kind, **fields})
        return self._place.current

    async def _send_in_order(self, request: Frame) -> Frame | None:
        """Sees a request through, after those that were asked for before it. A failure begins with what was not done.

        The result is the reply, or None if that was lost and the request is seen to have worked.
        """
        change, seen = self._changes[request["type"]], await self._look()
        attempt = Attempt(request, seen, seen, seen)

        def not_done(is_certain: bool) -> str:
            is_certain = is_certain and not (change.is_covered_up and change.is_covered_up(attempt))
            sentence = change.not_done if is_certain or not attempt.in_doubt else change.maybe_not_done
            return printable(sentence.format_map(request))

        self._waiting.append(doubt := printable(change.maybe_not_done.format_map(request)))
        try:
            async with nullcontext() if change.is_fleeting else self._one_change:
                return await self._retry(change, attempt)
        except Refused as refusal:
            message = f"{not_done(refusal.code not in _INCONCLUSIVE)} {refusal.message}"
            raise Refused(refusal.code, message, refusal.retry_after) from None
        except Unreachable as error:
            raise Unreachable(f"{not_done(False)} {error}") from None
        except asyncio.CancelledError as error:
            error.add_note(not_done(False))
            raise
        finally:
            self._waiting.remove(doubt)

    async def _retry(self, change: RetryRule[View], attempt: Attempt[View]) -> Frame | None:
        """Sends a request again whenever its socket or its node fails it, and waits for a store that is down."""
        connection, began, outages, races = self._connection, _now(), 0, 0
        refusal: Refused | None = None
        guards: Frame = {}
        if change.is_fleeting and connection.is_inside and not connection.is_connected:
            raise Refused(Code.UNAVAILABLE, _NO_CONNECTION)
        while True:
            while connection.is_inside and not connection.is_connected:
                await connection.next_change()
            self._check_not_given_up()
            attempt.now = await self._look(attempt.before if attempt.in_doubt else attempt.seen)
            attempt.is_inside = connection.is_inside
            if attempt.in_doubt and change.took_effect and change.took_effect(attempt):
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
                return await socket.ask({**attempt.request, **guards}, _ANSWER_WITHIN)
            except Unreachable:
                continue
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

    def _check_not_given_up(self) -> None:
        if self._connection.phase is Phase.GAVE_UP:
            raise Unreachable(self._place.ended)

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

    def _on_update(self) -> None:
        before, self._shown = self._shown, (self._place.latest, self.connected, self.ended)
        if self._shown[0] is before[0] and (before[0] is None or self._shown == before):
            return
        if self.on_change:
            # A fault in the caller's code is reported by the event loop, and does not break the connection.
            try:
                self.on_change()
            except Exception as error:
                asyncio.get_running_loop().call_exception_handler({"message": "on_change failed", "exception": error})


def _now() -> float:
    return asyncio.get_running_loop().time()
