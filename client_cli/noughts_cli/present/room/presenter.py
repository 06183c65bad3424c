"""A person's time in a room, as both terminal modes see it: the news, the links and what is saved."""

import math
import sys
import time
from collections.abc import Callable

from noughts.protocol.replies import FinishedGame, State
from noughts_cli.address import Address
from noughts_cli.client import Client
from noughts_cli.client.room_changes import ROOM_CHANGES
from noughts_cli.present import names
from noughts_cli.present.room import words
from noughts_cli.present.room.bell import Bell
from noughts_cli.present.room.choices import Choices
from noughts_cli.present.room.games import game_of, mistakes_of
from noughts_cli.present.room.news import news
from noughts_cli.present.unanswered import Unanswered
from noughts_cli.saved.entries import QuickMatch
from noughts_cli.saved.progress import ProgressFile
from noughts_cli.saved.saver import Saver


def patience() -> float:
    """A person can see "reconnecting" and quit. A script must not hang for ever."""
    return math.inf if sys.stdin.isatty() else 120


class RoomPresenter:
    def __init__(
        self,
        client: Client,
        address: Address,
        saver: Saver | None = None,
        progress: ProgressFile | None = None,
        *,
        throwaway: bool = False,
    ) -> None:
        """A `throwaway` server ends with the command, so its seat has no `saver` and its games have no links."""
        self.client, self._address = client, address.in_public(client.site)
        self.leaving = self.goes_elsewhere = self.is_hosting = False
        self.who: words.Who = words.who
        self.welcome = ""
        """Something to say once, on the way in."""
        self.has_kept_mistakes = False
        self.unanswered = Unanswered()
        self.on_change: Callable[[State, list[str]], None] = lambda before, said: None
        self.on_bell: Callable[[], None] = lambda: None
        self._saver, self._progress, self._throwaway = saver, progress, throwaway
        self._bell = Bell(time.monotonic)
        self._state, self._connected = client.state, True
        client.on_change = self._changed
        self._save()

    @property
    def join_command(self) -> str:
        return f"noughts join {self.client.state.room}{self._address.option}"

    @property
    def link(self) -> str:
        return self._address.link(self.client.state.room)

    def link_to(self, game: State | FinishedGame) -> str | None:
        return None if self._throwaway else self._address.site + game_of(game).link

    @property
    def is_playing(self) -> bool:
        return bool(self.client.mark and self.client.state.turn)

    @property
    def choices(self) -> Choices:
        return Choices(self.client.state, self.client.mark, self.client.time_until)

    async def accept(self) -> None:
        await (self.client.rematch() if self.client.state.result else self.client.accept_draw())

    async def decline(self) -> None:
        await (self.client.decline_rematch() if self.client.state.result else self.client.decline_draw())

    async def rename(self, name: str) -> None:
        await self.client.rename(name)
        names.remember(name)

    async def leave(self) -> None:
        self.leaving = True
        try:
            await self.client.leave()
        except Exception:
            self.leaving = False
            raise

    def exit_message(self) -> str | None:
        client = self.client
        if client.ended:
            return client.ended
        if self._saver and client.ticket:
            may_have = any(ROOM_CHANGES[kind].maybe_not_done in self.unanswered.notes for kind in ("resign", "leave"))
            still = "" if client.state.result or may_have else "You have not resigned. "
            room = client.state.room
            return f"{still}To go back to room {room}: noughts resume{f' {room}' if self.goes_elsewhere else ''}"
        return None

    def _save(self) -> None:
        state, me = self.client.state, self.client.mark
        if self._saver:
            # A client that finds itself seeking tells us first, and then asks again with the same token.
            seek = QuickMatch(words.name(state, me)) if me and state.quick and state.status == "waiting" else None
            self._saver.keep(self.client.ticket, seek)
        if self._progress and me and state.result:
            boards = mistakes_of(game_of(state), me)
            self.has_kept_mistakes |= self._progress.note_mistakes(f"{state.room}.{state.game}.{me}", boards)

    def _changed(self) -> None:
        client = self.client
        before, self._state = self._state, client.state
        said = news(before, client.state, client.mark, self.who)
        if client.connected != self._connected and not client.ended:
            self._connected = client.connected
            said.insert(0, "Reconnected." if client.connected else words.reconnecting(client.state, client.mark))
        self._save()
        if self._bell.rings(before, client.state, client.mark):
            self.on_bell()
        self.on_change(before, said)
