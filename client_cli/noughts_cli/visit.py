"""A person's time in a room, as both terminal modes see it: the news, the invitation and the saved seat."""

from collections.abc import Callable

from noughts.protocol.replies import State
from noughts_cli import words
from noughts_cli.address import Address
from noughts_cli.choices import Choices
from noughts_cli.client import Client
from noughts_cli.news import news
from noughts_cli.saved.entries import QuickMatch
from noughts_cli.saved.keeper import Keeper


class Visit:
    def __init__(self, client: Client, address: Address, keeper: Keeper | None = None) -> None:
        """A seat on a throwaway server is not worth saving, and has no `keeper`."""
        self.client, self.address = client, address
        self.leaving = False
        self.on_change: Callable[[State, list[str]], None] = lambda before, said: None
        self._keeper = keeper
        self._state, self._connected = client.state, True
        client.on_change = self._changed
        self._save()

    @property
    def join_command(self) -> str:
        return f"noughts join {self.client.state.room}{self.address.option}"

    @property
    def link(self) -> str:
        return self.address.link(self.client.state.room)

    @property
    def choices(self) -> Choices:
        return Choices(self.client.state, self.client.mark, self.client.time_until)

    async def accept(self) -> None:
        await (self.client.rematch() if self.client.state.result else self.client.accept_draw())

    async def decline(self) -> None:
        await (self.client.decline_rematch() if self.client.state.result else self.client.decline_draw())

    async def leave(self) -> None:
        self.leaving = True
        try:
            await self.client.leave()
        except Exception:
            self.leaving = False
            raise

    def parting(self) -> str | None:
        client = self.client
        if client.ended:
            return client.ended
        if self._keeper and client.ticket:
            still = "" if client.state.result else "You have not resigned. "
            return f"{still}To go back to room {client.state.room}: noughts resume"
        return None

    def _save(self) -> None:
        state, me = self.client.state, self.client.mark
        if self._keeper:
            # A client that finds itself seeking tells us first, and then asks again with the same token.
            seek = QuickMatch(words.name(state, me)) if me and state.quick and state.status == "waiting" else None
            self._keeper.keep(self.client.ticket, seek)

    def _changed(self) -> None:
        client = self.client
        before, self._state = self._state, client.state
        said = news(before, client.state, client.mark)
        if client.connected != self._connected and not client.ended:
            self._connected = client.connected
            said.insert(0, "Reconnected." if client.connected else words.reconnecting(client.state, client.mark))
        self._save()
        self.on_change(before, said)
