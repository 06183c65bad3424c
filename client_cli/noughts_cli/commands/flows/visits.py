"""A visit to a room: from the request that enters it to the end of the mode that shows it."""

from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass

from noughts.protocol.errors import Refused
from noughts_cli.address import Address
from noughts_cli.client import Client, State
from noughts_cli.client.connection import new_token
from noughts_cli.commands.flows.exits import last_words
from noughts_cli.lines.game import LineGame
from noughts_cli.present import names
from noughts_cli.present.coach.starts import EXCHANGED, Start
from noughts_cli.present.output import has_a_person
from noughts_cli.present.room import words
from noughts_cli.present.room.one_device import NAMES, OneDevicePresenter, catch_up
from noughts_cli.present.room.presenter import RoomPresenter, patience
from noughts_cli.saved import files, unanswered
from noughts_cli.saved.progress import ProgressFile
from noughts_cli.saved.records import Create, Entry
from noughts_cli.saved.saver import Saver

Enter = Callable[[Client], Awaitable[object]]


@dataclass(frozen=True, slots=True)
class Visit:
    address: Address
    full_screen: bool
    start: Start | None = None
    other_token: str | None = None
    """For the other seat, if two people play on this device."""
    throwaway: bool = False
    """The server ends with the command, so no seat is saved."""
    welcome: str = ""
    hosted_at: Address | None = None
    own_bot: tuple[str, float] | None = None
    """The file and the time limit of a bot that takes the other seat. It ends with the command, so no seat is saved."""

    async def take_seat(self, entry: Entry, token: str | None = None) -> str:
        if self.throwaway or self.own_bot:
            return await self.enter(lambda client: entry.send(client, new_token()))
        saver = Saver(self.address, self.other_token)
        return await self.enter(lambda client: saver.enter(client, entry, token), saver)

    async def enter(self, enter: Enter, saver: Saver | None = None) -> str:
        """Shows a room, and then any game that is chosen in it. Gives the last words."""
        async with AsyncExitStack() as clients:
            if saver:
                clients.callback(saver.close)
            client = await clients.enter_async_context(self._client())
            await enter(client)
            if self.own_bot:
                from noughts_cli.bots.online import own_opponent

                await clients.enter_async_context(own_opponent(*self.own_bot, self.address, client, self.full_screen))
            if self.other_token:
                presenter = await self._seat_both(client, await clients.enter_async_context(self._client()), saver)
            else:
                address, progress = self.hosted_at or self.address, ProgressFile(files.home())
                presenter = RoomPresenter(client, address, saver, progress, throwaway=self.throwaway)
            presenter.is_hosting = self.hosted_at is not None
            presenter.welcome = " ".join(
                filter(
                    None,
                    (
                        unanswered.take_notes(),
                        self.welcome,
                        self._about_the_start(client.state),
                        self._about_strangers(client),
                    ),
                )
            )
            try:
                await presenter.recall_draws()
                said = await last_words(self._mode(presenter), presenter, client)
                name = words.name(client.state, presenter.me) if presenter.me else names.own()
            finally:
                if presenter.is_hosting:
                    # Or else the friend would wait for a game that cannot go on.
                    client.on_change = None
                    with suppress(Refused):
                        await client.leave()
        if not (wanted := presenter.next_game):
            return said
        print(said, end="\n" * bool(said))
        visit = Visit(self.address, self.full_screen, wanted.start, throwaway=self.throwaway)
        patient = has_a_person() and not wanted.bot
        return await visit.take_seat(Create(name, bot=wanted.bot, start=wanted.start.moves, patient=patient))

    def _client(self) -> Client:
        return Client(str(self.address), patience=patience(), pace=False)

    async def _seat_both(self, client: Client, other: Client, saver: Saver | None) -> RoomPresenter:
        if saver and client.ticket:
            # The second token is on disk before it is sent. Sent again, it gives the same seat.
            saver.keep(client.ticket, None)
        await other.join(client.state.room, name=NAMES[1], token=self.other_token)
        await catch_up(client, other)
        return OneDevicePresenter(client, other, self.address, saver, self.throwaway)

    def _about_strangers(self, client: Client) -> str:
        """The full screen covers what was said on the way in."""
        state = client.state
        is_due = self.full_screen and state.status == "waiting" and names.use_in(state) is names.Use.STRANGERS
        return words.seen_as(words.name(state, client.mark)) if is_due and client.mark else ""

    def _about_the_start(self, state: State) -> str:
        if self.start is None or state.sharp:
            return ""
        return EXCHANGED if self.start.moves and self.start.first == "O" else ""

    def _mode(self, presenter: RoomPresenter) -> Awaitable[None]:
        if not self.full_screen:
            return LineGame(presenter).run()
        from noughts_cli.screens.game import show

        return show(presenter)
