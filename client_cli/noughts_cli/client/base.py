"""What a client of a room and a client of a tournament share: one place, and the connection that keeps them in it."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, Generic, Self, TypeVar

from noughts.protocol.errors import Code, Refused
from noughts.protocol.invitations import ONE_USE
from noughts_cli.address import Address
from noughts_cli.client.connection import Connection, Place, new_token
from noughts_cli.client.requester import Requester
from noughts_cli.client.socket import Frame

P = TypeVar("P", bound=Place[Any])
T = TypeVar("T")


class BaseClient(Generic[P]):
    def __init__(self, place: P, server: str | None, patience: float, pace: bool) -> None:
        self.on_change: Callable[[], None] | None = None
        """A function to call for every snapshot, and whenever `connected` or `ended` changes."""
        self._place = place
        self._connection = Connection(Address.read(server), patience, place, self._changed)
        self._requester = Requester(self._connection, place, patience if pace else 0)
        # The last request to enter, with its token, for as long as it may have been stored unanswered.
        self._unanswered: tuple[Frame, str] | None = None
        self._shown: tuple[object, bool, str | None] = (None, False, None)

    async def __aenter__(self) -> Self:
        await self._connection.socket()
        return self

    async def __aexit__(self, *error: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Disconnects. This is not leaving: the token still leads back."""
        self.on_change = None
        self._requester.stop_waiting()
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
        return list(self._requester.waiting)

    async def _snapshots(self, latest: Callable[[], T], is_last: Callable[[T], bool]) -> AsyncIterator[T]:
        seen = None
        while self._connection.is_inside:
            if latest() is not seen and self.connected:
                seen = latest()
                yield seen
                if is_last(seen):
                    return
            else:
                await self._connection.next_change()
        self._requester.check_not_given_up()

    async def _enter_with_token(self, request: Frame, token: str | None, nonce: str | None = None) -> None:
        """Enters. A retry is safe, as the same request brings the same token and cannot take two places."""
        if token is None and self._unanswered and self._unanswered[0] == request:
            token = self._unanswered[1]
        token = new_token() if token is None else token
        self._unanswered = request, token
        if str(token).startswith(ONE_USE):
            request = {**request, "nonce": nonce or self._nonce}
        await self._requester.enter({**request, "token": token})
        self._unanswered = None

    @cached_property
    def _nonce(self) -> str:
        """The secret that lets this client, and no other, retry a link that it has spent."""
        return new_token()

    async def _create_link(self, code: str, token: str | None) -> str:
        if token is None:
            raise Refused(Code.NOT_A_PLAYER, self.ended or "Only someone who has a seat or a place gets a link to it.")
        return str((await self._requester.query({"type": "create_link", "code": code, "token": token}))["key"])

    @contextmanager
    def _leaving(self) -> Iterator[None]:
        self._place.is_leaving = True
        try:
            yield
        finally:
            self._place.is_leaving = False

    def _changed(self) -> None:
        before, self._shown = self._shown, (self._place.latest, self.connected, self.ended)
        if self._shown[0] is before[0] and (before[0] is None or self._shown == before):
            return
        if self.on_change:
            # A fault in the caller's code is reported by the event loop, and does not break the connection.
            try:
                self.on_change()
            except Exception as error:
                asyncio.get_running_loop().call_exception_handler({"message": "on_change failed", "exception": error})
