"""A tournament on the full screen: the standings, with each of the player's rooms shown over them."""

import asyncio
import time
from contextlib import suppress

from noughts.game.board import Mark
from noughts.protocol.errors import Refused
from noughts.protocol.replies import State
from noughts_cli.errors import Unreachable, for_a_command
from noughts_cli.present.room import words as room_words
from noughts_cli.present.room.presenter import RoomPresenter
from noughts_cli.present.tournament import words
from noughts_cli.present.tournament.presenter import NO_GAMES, TournamentPresenter
from noughts_cli.screens.app import show
from noughts_cli.screens.game import GameScreen
from noughts_cli.screens.page import Key, OnlinePage, cut_to
from noughts_cli.screens.picture import FAINT
from noughts_cli.screens.review import PastGamesScreen

# How long the last board of a pairing stays up, in seconds.
_LINGER = 3.0
_ROWS_ABOVE_THE_TABLE, _WIDTH = 5, 75
_LEAVE = "Leave the tournament for good? You lose any games left in this round."


async def show_tournament(presenter: TournamentPresenter) -> None:
    await show(TournamentScreen(presenter))
    tournament = presenter.tournament
    if not tournament.ended:
        print(words.summary(tournament.standing, tournament.player))


def _without_names(state: State, mark: Mark, me: Mark | None) -> str:
    """A player in words that can stay up, although the host may take a name away."""
    return "You" if mark == me else "your opponent"


class PairingScreen(GameScreen):
    """A tournament's room, which the tournament's screen opens and closes."""

    def __init__(self, room: RoomPresenter, presenter: TournamentPresenter) -> None:
        super().__init__(room)
        self._tournament_presenter = presenter

    def _on_room_lost(self) -> None:
        self.redraw()

    def _ask_to_leave(self) -> None:
        self._confirm(_LEAVE, self._tournament_presenter.leave)


class TournamentScreen(OnlinePage):
    def __init__(self, presenter: TournamentPresenter) -> None:
        super().__init__(presenter.unanswered)
        self._presenter, self._tournament = presenter, presenter.tournament
        # The first row that is shown. Until the reader scrolls, it follows their own.
        self._top: int | None = None
        self._is_in_a_room = False

    def on_mount(self) -> None:
        self._presenter.on_change = lambda: self.call_later(self._on_change)
        self.run_worker(self._play())

    def _on_change(self) -> None:
        if self._tournament.ended:
            self.app.exit()
        else:
            # An update that came during a game is shown after it.
            self._show_notice((not self._is_in_a_room and self._presenter.take_update()) or self._notice)

    async def _play(self) -> None:
        try:
            async for room in self._presenter.rooms():
                await self._play_room(room)
        except (Refused, Unreachable) as error:
            self._show_notice(for_a_command(error))

    async def _play_room(self, room: RoomPresenter) -> None:
        number, screen, client = self._tournament.standing.round, PairingScreen(room, self._presenter), room.client
        self._is_in_a_room = True
        # Nothing may hide a game whose clock is running.
        await self._come_forward()
        await self.app.push_screen(screen)
        self.app.bell()
        with suppress(Unreachable):
            async for _ in client.states():
                pass
        # Only a new round takes someone out of a review.
        until = time.monotonic() + (0 if client.ended else _LINGER)
        while self._tournament.standing.round == number and (time.monotonic() < until or self.app.screen is not screen):
            await asyncio.sleep(0.1)
        await self._come_forward()
        self._top, self._failure, self._is_in_a_room = None, "", False
        outcome = room_words.status(client.state, client.mark, _without_names)
        self._show_notice(self._presenter.take_update() or client.ended or f"Your last game: {outcome}")

    async def _come_forward(self) -> None:
        while self.app.screen is not self:
            await self.app.pop_screen()

    async def _list_games(self) -> None:
        games = await self._presenter.own_games()
        if not games:
            self._show_notice(NO_GAMES)
        elif self.app.screen is self:
            where = f"tournament {self._tournament.standing.code}"
            self.app.push_screen(PastGamesScreen(where, games, self._presenter.link_to, lambda: False))

    @property
    def _rows(self) -> int:
        return self.board.scale.height - _ROWS_ABOVE_THE_TABLE

    @property
    def _first_row(self) -> int:
        players, me = self._tournament.standing.players, self._tournament.player
        own = next((at for at, each in enumerate(players) if each.player == me), 0)
        top = (0 if own < self._rows else own - self._rows // 2) if self._top is None else self._top
        return max(0, min(top, len(players) - self._rows))

    def _scroll(self, pages: int) -> None:
        self._top = self._first_row + pages * self._rows

    def keys(self) -> dict[str, Key]:
        standing, me = self._tournament.standing, self._tournament.player
        keys: dict[str, Key] = {}
        if len(standing.players) > self._rows:
            keys |= {"up": Key("higher", lambda: self._scroll(-1)), "down": Key("lower", lambda: self._scroll(1))}
        if me and standing.round:
            keys["g"] = Key("your games", lambda: self._send(self._list_games))
        if me and standing.status != "finished":
            create, tournament = self._presenter.personal_link, self._presenter.tournament
            keys["o"] = Key("another device", lambda: self._show_personal_link(create, tournament))
            keys["l"] = Key("leave", lambda: self._confirm(_LEAVE, self._presenter.leave))
        return {**keys, "q": Key("quit", self.app.exit)}

    def redraw(self) -> None:
        standing, me = self._tournament.standing, self._tournament.player
        own = words.own_standing(standing, me) or ""
        nickname = (standing.round and words.nickname(standing, me)) or ""
        rows = [(words.status(standing, me), "bold"), (own, ""), (nickname, ""), (words.HEADING, FAINT)]
        for entrant in standing.players[self._first_row :][: self._rows]:
            style = "bold reverse" if entrant.player == me else "" if entrant.online else FAINT
            rows.append((words.row(standing, entrant, me), style))
        how = "You are watching." if me is None else "Each game opens by itself." * (standing.status != "finished")
        notices = "\n".join(filter(None, (self._notice, words.unplayed(standing, me))))
        notice = self._failure or (notices if self._tournament.connected else words.RECONNECTING)
        self.fill(words.title(standing), [cut_to(_WIDTH, text, style) for text, style in rows], notice, how)
