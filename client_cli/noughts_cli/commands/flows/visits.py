"""A visit to a room, from the request that enters it to the exit message, which a tournament has too."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass

from noughts.protocol.errors import Refused
from noughts_cli.address import Address
from noughts_cli.client import Client, Tournament
from noughts_cli.client.connection import new_token
from noughts_cli.errors import INTERRUPTED, Problem
from noughts_cli.plain.game import PlainGame
from noughts_cli.present import names
from noughts_cli.present.output import STOPPED, has_a_person
from noughts_cli.present.room import words
from noughts_cli.present.room.one_device import NAMES, OneDevicePresenter, catch_up
from noughts_cli.present.room.presenter import RoomPresenter, patience
from noughts_cli.present.tournament.presenter import TournamentPresenter
from noughts_cli.saved import files, unanswered
from noughts_cli.saved.progress import ProgressFile
from noughts_cli.saved.records import Create, SeatRequest
from noughts_cli.saved.saver import Saver

_MISTAKES_KEPT = "Your mistakes are saved as puzzles: noughts practice mistakes"


@dataclass(frozen=True, slots=True)
class Visit:
    address: Address
    full_screen: bool
    other_token: str | None = None
    """The other seat's token, if two people play on this device."""
    throwaway: bool = False
    """Whether the server ends with the command, so that no seat is saved."""
    welcome: str = ""
    hosted_at: Address | None = None
    own_bot: tuple[str, float] | None = None
    """The file and the time limit of a bot that takes the other seat. It ends with the command, so no seat is saved."""

    async def take_seat(self, request: SeatRequest, token: str | None = None) -> str:
        if self.throwaway or self.own_bot:
            return await self.enter(lambda client: request.send(client, new_token()))
        saver = Saver(self.address, self.other_token)
        return await self.enter(lambda client: saver.enter(client, request, token), saver)

    async def enter(self, enter: Callable[[Client], Awaitable[object]], saver: Saver | None = None) -> str:
        """Shows a room, and then any game that is chosen in it. Gives the exit message."""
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
                presenter = RoomPresenter(client, address, saver, progress, self.throwaway, bool(self.hosted_at))
            welcome = unanswered.take_notes(), self.welcome, self._about_strangers(client)
            presenter.welcome = " ".join(filter(None, welcome))
            try:
                await presenter.recall_draws()
                said = await run_until_exit(self._mode(presenter), presenter, client)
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
        visit = Visit(self.address, self.full_screen, throwaway=self.throwaway, welcome=wanted.start.notice)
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
        return OneDevicePresenter(client, self.address, saver, throwaway=self.throwaway, other=other)

    def _about_strangers(self, client: Client) -> str:
        """The name that strangers see, said again because the full screen covers what was said on the way in."""
        state = client.state
        is_due = self.full_screen and state.status == "waiting" and names.use_in(state) is names.Use.STRANGERS
        return words.seen_as(words.name(state, client.mark)) if is_due and client.mark else ""

    def _mode(self, presenter: RoomPresenter) -> Awaitable[None]:
        if not self.full_screen:
            return PlainGame(presenter).run()
        from noughts_cli.screens.game import show_room

        return show_room(presenter)


async def run_until_exit(
    mode: Awaitable[None], presenter: RoomPresenter | TournamentPresenter, client: Client | Tournament
) -> str:
    """Runs a mode, and gives what to say after it. Raises Problem for Ctrl+C, a broken screen or a lost place."""
    stop = None
    try:
        await mode
    except asyncio.CancelledError:
        stop = Problem(STOPPED, INTERRUPTED)
    except Problem as failure:
        stop = failure
    notes, way_back = presenter.unanswered.exit_notes(), presenter.exit_message() or ""
    # Once the place is gone, that says it all.
    notes = [] if client.ended else notes
    if stop and stop.status == INTERRUPTED:
        raise Problem(" ".join([*notes, f"Stopped. {way_back}" if way_back else STOPPED]), INTERRUPTED)
    if stop:
        raise Problem(" ".join([*notes, str(stop), way_back + " --plain" * ("noughts resume" in way_back)]).rstrip())
    if client.ended and not presenter.leaving:
        raise Problem(client.ended)
    puzzles = [_MISTAKES_KEPT] if presenter.progress and presenter.progress.has_new_mistakes else []
    return "\n".join(filter(None, [*notes, *puzzles, way_back]))
