"""A person's time in a tournament, as both terminal modes see it: their rooms, their games and what is saved."""

import asyncio
import re
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass

from msgspec.structs import replace

from noughts.protocol.errors import Code, Refused
from noughts.protocol.invitations import personal_link
from noughts.protocol.replies import FinishedGame
from noughts_cli.address import Address
from noughts_cli.client import Client, Tournament
from noughts_cli.client.tournament import GAMES, GONE, pairing_of
from noughts_cli.present import names
from noughts_cli.present.room.games import game_of
from noughts_cli.present.room.presenter import RoomPresenter
from noughts_cli.present.tournament import words
from noughts_cli.saved.progress import ProgressFile
from noughts_cli.saved.records import SavedPlace
from noughts_cli.saved.saver import Saver
from noughts_cli.saved.unanswered import Unanswered

NO_GAMES = "You have no finished game here yet."


@dataclass(eq=False, repr=False)
class TournamentPresenter:
    tournament: Tournament
    address: Address
    place: SavedPlace | None = None
    """The player's place as it is saved. A watcher has none."""
    saver: Saver | None = None
    progress: ProgressFile | None = None
    leaving: bool = False
    on_change: Callable[[], object] = lambda: None

    def __post_init__(self) -> None:
        self._games: dict[str, list[FinishedGame]] = {}
        self._names: dict[int, str] = {}
        self._player, self._public = self.tournament.player, self.address
        self._known_as = words.own_row(self.tournament.standing, self._player)
        self.unanswered = Unanswered(self.tournament)
        self.tournament.on_change = self._changed
        self._save()

    def take_update(self) -> str | None:
        """What the host has done to the player's name or place, since this was last asked."""
        before, self._known_as = self._known_as, words.own_row(self.tournament.standing, self.tournament.player)
        return words.new_identity(before, self._known_as) if before and self._known_as else None

    async def rooms(self) -> AsyncIterator[RoomPresenter]:
        """A presenter for each of the player's rooms."""
        async for client in self.tournament.rooms():
            room = RoomPresenter(client, self.address, progress=self.progress)
            room.unanswered, self.unanswered.clients = self.unanswered, [self.tournament, client]
            yield room

    async def own_games(self) -> dict[str, FinishedGame]:
        """The player's finished games by their labels, oldest first."""
        shown = {each.player: each.name for each in self.tournament.standing.players}
        if shown != self._names:
            # A name that the host has taken away must not live on in a game that was fetched before.
            self._names, self._games = shown, {}
        rooms = self.place.rooms if self.place else ()
        found = await asyncio.gather(*(self._games_in(room) for _, room in rooms))
        both = zip(rooms, found, strict=True)
        return {f"Round {number}, game {game.game}": game for (number, _), games in both for game in games}

    def link_to(self, game: FinishedGame) -> str:
        return self._public.site + game_of(game).link

    async def personal_link(self) -> str:
        key = await self.tournament.create_link()
        return personal_link(f"{self._public.site}/t/{self.tournament.standing.code}", key)

    async def leave(self) -> None:
        self.leaving = True
        try:
            # Leaving ends the game, whose screen then closes and cancels its requests. This one must see its answer.
            await asyncio.shield(self.tournament.leave())
        except Exception:
            self.leaving = False
            raise

    def exit_message(self) -> str | None:
        tournament = self.tournament
        if tournament.ended or tournament.token is None or tournament.standing.status == "finished":
            return tournament.ended
        return f"You are still in the tournament. To go back: noughts resume {tournament.standing.code}"

    async def _games_in(self, room: str) -> list[FinishedGame]:
        token = self.tournament.token
        if token and len(self._games.get(room, ())) < GAMES:
            async with Client(str(self.address), patience=0, pace=False) as client:
                try:
                    await client.resume(room, token)
                    self._games[room] = await client.list_games()
                    self._public = self.address.in_public(client.site)
                except Refused as refusal:
                    # A token that was given another place has no seat in the rooms of its first.
                    if refusal.code not in (Code.UNKNOWN_ROOM, Code.BAD_TOKEN):
                        raise
        return self._games.get(room, [])

    def _save(self) -> None:
        standing = self.tournament.standing
        before, self._player = self._player, self.tournament.player
        if self.place:
            rooms = dict(self.place.rooms) if self._player == before else {}
            if pairing := pairing_of(standing, self._player):
                rooms[standing.round] = pairing.room
            is_over = standing.status == "finished"
            self.place = replace(self.place, rooms=tuple(rooms.items()), is_over=is_over, is_hidden=False)
            # A link's key gives way to the real token.
            self.place = replace(self.place, token=self.tournament.token or self.place.token, nonce=None)
            if self._has_lost_name(self.place.name):
                names.forget(self.place.name)
        if self.saver and self.place and self.tournament.token:
            self.saver.keep_only(self.place)
        elif self.saver:
            self.saver.let_go(for_good=self.leaving)

    def _has_lost_name(self, name: str) -> bool:
        """Whether the host has replaced the name that the player typed, or has removed the player."""
        if self.tournament.ended:
            return self.tournament.ended != GONE and not self.leaving
        standing = self.tournament.standing
        row = words.own_row(standing, self._player)
        return bool(row and not standing.nicknames and name not in (row.name, re.sub(r" \(\d+\)$", "", row.name)))

    def _changed(self) -> None:
        self._save()
        self.on_change()
