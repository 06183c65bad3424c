"""Gets each request answered: sends it again if its socket or its node fails it, or if it came too soon.

The client knows none of the server's limits. It waits only where a refusal says for how long, so too many wrong
codes, or a full gallery, is raised at once.
"""

import asyncio
import random
from collections.abc import Callable

from noughts.protocol.errors import Code, Refused
from noughts_cli.client.connection import Connection
from noughts_cli.client.phases import Phase
from noughts_cli.client.place import Place
from noughts_cli.client.socket import Frame
from noughts_cli.errors import Unreachable

_ANSWER_WITHIN = 8.0
# Even a client that does not wait for the store tries this many nodes, and gives each move so many seconds.
_MAX_UNAVAILABLE, _MOVE_WITHIN = 4, 4.0


class Requester:
    def __init__(self, connection: Connection, place: Place, longest_wait: float) -> None:
        self._connection, self._place, self._longest_wait = connection, place, longest_wait
        self._closed = asyncio.Event()
        # Sent all at once, a thousand queries would be a flood, for which the server hangs up.
        self._one_query = asyncio.Lock()

    async def enter(self, request: Frame) -> None:
        began = _now()
        while True:
            try:
                return await self._connection.enter(request)
            except Refused as refusal:
                if not await self._waits_out(refusal, began):
                    raise

    async def query(self, request: Frame) -> Frame:
        """For a request that is harmless to repeat. It gets a second try, as an idle socket may have died unnoticed."""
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

    async def retry(self, request: Frame, took_effect: Callable[[], bool]) -> Frame | None:
        """Sends a request again whenever its socket or its node fails it, and waits for a store that is down.

        Gives the reply, or None if that was lost and the request is seen to have worked.
        """
        connection, began, repeated, refusals = self._connection, _now(), False, 0
        while True:
            while connection.is_inside and not connection.can_ask:
                await connection.next_change()
            self.check_not_given_up()
            if repeated and took_effect():
                return None
            if not connection.is_inside:
                raise Refused(Code.NOT_IN_ROOM, self._place.ended or self._place.NOT_INSIDE)
            socket = await connection.socket()
            try:
                async with asyncio.timeout(_ANSWER_WITHIN):
                    return await socket.ask(request)
            except (TimeoutError, Unreachable):
                socket.abort()
            except Refused as refusal:
                if repeated and took_effect():
                    return None
                if await self._waits_out(refusal, began):
                    continue
                refusals += 1
                left = began + self._longest_wait - _now()
                passing = refusal.code == Code.UNAVAILABLE and (left > 0 or refusals < _MAX_UNAVAILABLE)
                if not passing or await connection.finds_no_working_node(max(left, _MOVE_WITHIN)):
                    raise
            repeated = True

    def check_not_given_up(self) -> None:
        if self._connection.phase is Phase.GAVE_UP:
            raise Unreachable(self._place.ended)

    def stop_waiting(self) -> None:
        """A request that is waiting its turn must not open a closed client again."""
        self._closed.set()
        self._closed = asyncio.Event()

    async def _waits_out(self, refusal: Refused, began: float) -> bool:
        """False if waiting would not help, or would take too long."""
        if refusal.retry_after is None or _now() + refusal.retry_after / 1000 > began + self._longest_wait:
            return False
        try:
            # Clients behind one address are all told the same moment, and the nearest must not always win.
            async with asyncio.timeout(refusal.retry_after / 1000 + random.uniform(0, 0.05)):
                await self._closed.wait()
        except TimeoutError:
            return True
        raise Unreachable("The client was closed before the server answered.")


def _now() -> float:
    return asyncio.get_running_loop().time()
