"""The Python client for a tournament, and what it knows of that tournament."""

import asyncio
import random
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from functools import partial
from typing import ClassVar

import msgspec

from noughts.protocol.errors import Code, Refused
from noughts.protocol.tournament_replies import Pairing, Report, Standing
from noughts_cli.address import Address
from noughts_cli.client.arguments import Clock, Position, control_of, key_in, position_of
from noughts_cli.client.base import BaseClient
from noughts_cli.client.connection import TEMPORARY, Place, new_token
from noughts_cli.client.room import Client
from noughts_cli.client.socket import Frame
from noughts_cli.client.tournament_changes import TOURNAMENT_CHANGES
from noughts_cli.errors import Unreachable

GAMES = 2
# The server gives one reason for all three causes.
GONE = (
    "The tournament is gone: its host has deleted it, whoever runs the site has closed it, or it was too old to keep."
)
_KEY_REPLACED = "The host's link has been replaced, so this device is no longer the host."
# The tournament settles the games of a room that is lost, or whose seat is.
_LOST = (Code.UNKNOWN_ROOM, Code.UNREADABLE_ROOM, Code.BAD_TOKEN)
_LONGEST_PAUSE = 1.0


def pairing_of(standing: Standing, player: int | None) -> Pairing | None:
    """A player's pairing in the last round."""
    return next((each for each in standing.pairings if player is not None and player in each.players), None)


def room_to_play(standing: Standing, player: int | None) -> str | None:
    pairing = pairing_of(standing, player)
    return pairing.room if pairing and pairing.games < GAMES else None


@dataclass
class TournamentPlace(Place[Standing]):
    """What a client knows of its tournament: the latest standing, and who it is there."""

    FRAMES = ("entered", "tournament", "left_tournament")
    DEPARTURES: ClassVar[dict[str, str]] = {
        "left": "You have left the tournament.",
        "removed": (
            "You are no longer in the tournament: the host removed you or moved your place to another device, "
            "or you left it somewhere else."
        ),
        "expired": GONE,
    }
    NOUN = "tournament"
    NOT_INSIDE = "You are not in a tournament. Create one, or enter one."
    HOW_TO_RETURN = "Go back to the tournament when it does."

    token: str | None = field(default=None, repr=False)
    player: int | None = None
    is_host: bool = False
    next_tokens: list[str] = field(default_factory=list, repr=False)
    """Tokens that were sent to replace the host's, and are unanswered. Any may now be the one that works."""

    def receive(self, frame: Frame) -> None:
        self.latest = msgspec.convert(frame["tournament"], Standing)
        if frame["type"] == "entered":
            self.token, self.player, self.ended = frame["token"], frame["player"], None
            self.is_host = frame["host"]
            self.next_tokens = [each for each in self.next_tokens if self.is_host and each != self.token]

    def forget_token(self) -> None:
        self.token, self.next_tokens = None, []

    def may_return_after(self, reason: str) -> bool:
        return reason == "removed" and bool(self.next_tokens)

    def another_way_in(self, refused: Frame, refusal: Refused) -> Frame | None:
        if refusal.code != Code.BAD_TOKEN or not self.next_tokens:
            return None
        self.token = self.next_tokens.pop(0)
        return self.request_to_return()

    def why_shut_out(self, refusal: Refused) -> str:
        if refusal.code == Code.UNKNOWN_TOURNAMENT and not self.is_leaving:
            return GONE
        return _KEY_REPLACED if self.is_host and refusal.code == Code.BAD_TOKEN else super().why_shut_out(refusal)

    def why_out(self, reason: str) -> str:
        return _KEY_REPLACED if self.is_host and reason == "removed" else super().why_out(reason)

    def request_to_return(self) -> Frame:
        """A request with no name, so that a token that has lost its place cannot take a new one."""
        kind = "enter_tournament" if self.token else "watch_tournament"
        return {"type": kind, "tournament": self.current.code, "token": self.token}


class Tournament(BaseClient[Standing, Standing]):
    """A place in one tournament: a player's, the host's or a watcher's. Use it with `async with`.

    It has a socket of its own, and reconnects, waits and raises as a `Client` does.
    """

    _place: TournamentPlace
    _changes = TOURNAMENT_CHANGES

    def __init__(self, server: str | None = None, *, patience: float = 120, pace: bool = True) -> None:
        super().__init__(TournamentPlace(), server, patience, pace)
        self._new_client = partial(Client, server, patience=patience, pace=pace)
        self._client: Client | None = None

    async def close(self) -> None:
        """Disconnects, from the room too. This is not leaving: the token still leads back."""
        await super().close()
        await self._close_room()

    @property
    def standing(self) -> Standing:
        """The latest snapshot of the tournament."""
        return self._place.current

    @property
    def token(self) -> str | None:
        """The place's token: None for a watcher, and once the place is gone. Keep it secret."""
        return self._place.token

    @property
    def player(self) -> int | None:
        """The player's number in the standings. None for the host and for a watcher.

        It changes if the host gives this player another's place.
        """
        return self._place.player

    def standings(self) -> AsyncIterator[Standing]:
        """The current standing, and then the latest at each change, until the last one or until the place is lost."""
        return self._snapshots(lambda standing: standing.status == "finished")

    async def rooms(self) -> AsyncIterator[Client]:
        """A seated client for each of this player's rooms, until the tournament finishes or the place is lost.

        Each is closed when the next is asked for.
        """
        last = None
        async for _ in self.standings():
            room = self._room_to_play
            if room and room != last and (client := await self._sit_down(room)):
                last = room
                yield client
            await self._close_room()

    async def create(
        self,
        *,
        title: str | None = None,
        clock: Clock | None = None,
        nicknames: bool = False,
        untimed: bool = False,
        token: str | None = None,
    ) -> Standing:
        """Opens a tournament, as its host. `clock` is each game's initial time and increment, in seconds.

        With `nicknames` the server names each player, and only the report has what they typed. `untimed` games have
        no clock. It raises rather than give a tournament that lacks either.
        """
        options = {"title": title, "clock": control_of(clock), "nicknames": nicknames, "untimed": untimed}
        await self._enter_with_token({"type": "create_tournament", "date": str(date.today()), **options}, token)
        lacks_nicknames = nicknames and not self.standing.nicknames
        if lacks_nicknames or (untimed and not self.standing.untimed):
            # The token made this one earlier, and it is not what was asked for now.
            with suppress(Refused, Unreachable):
                await self.leave()
            wanted = "tournament with nicknames" if lacks_nicknames else "untimed tournament"
            why = "That token is the host's of one that was made otherwise."
            raise Refused(Code.BAD_REQUEST, f"No {wanted} was opened. {why}")
        return self.standing

    async def enter(
        self,
        code: str,
        *,
        name: str | None = None,
        program: bool = False,
        token: str | None = None,
        nonce: str | None = None,
    ) -> Standing:
        """Enters as a new player, who needs a name. A token that has a place returns to it, even the host's.

        So does a personal link, which never enters a new player. `nonce` is as for `Client.resume`.
        """
        if token is None and (token := key_in(code)) is not None:
            name = None
        request = {"type": "enter_tournament", "tournament": code, "name": name, "program": program or None}
        if name is None and token is None:
            raise Refused(Code.BAD_REQUEST, "Give your name: a tournament needs one for its standings.")
        try:
            return await self._enter_with_token(request, token, nonce)
        except Refused as refusal:
            # The server may have gone away in the middle of `new_host_key`.
            if not (token and token == self.token and self._place.another_way_in(request, refusal)):
                raise
            return await self.enter(code, token=self.token)

    async def watch(self, code: str) -> Standing:
        return await self._enter({"type": "watch_tournament", "tournament": code})

    async def create_link(self) -> str:
        """A key that leads to this place once: as a `token`, or after `#key=` in the tournament's link."""
        return await self._create_link(self.standing.code, self.token)

    async def leave(self) -> None:
        """Gives a player's place up for good, which forfeits the rest of their pairing."""
        await self._leave("leave_tournament")

    async def set_entry(self, is_open: bool) -> Standing:
        return await self._change("set_entry", open=is_open)

    async def start_round(self, start: Position | None = None) -> Standing:
        """Starts the round after that of `standing`, from the empty board or from a position."""
        last = self.standing.round
        try:
            return await self._change("start_round", round=last + 1, start=position_of(start))
        except Refused as refusal:
            if refusal.code == Code.STALE:
                # An earlier try has stored the round, which is shown only once its rooms are made.
                async for standing in self.standings():
                    if standing.round != last:
                        break
                if self.standing.round > last:
                    return self.standing
            raise

    async def end_round(self) -> Standing:
        """Ends the round, and draws its remaining games."""
        return await self._change("end_round", round=self.standing.round)

    async def pair_latecomers(self) -> Standing:
        """Adds pairings to the running round, for those who are online and have none."""
        return await self._change("pair_latecomers", round=self.standing.round)

    async def remove_player(self, player: int) -> Standing:
        """Removes a player. Their name goes too, even if they have left already."""
        return await self._change("remove_player", player=player)

    async def rename_player(self, player: int, name: str | None = None) -> Standing:
        """Gives a player a new name, or with none a nickname."""
        return await self._change("rename_player", player=player, name=name)

    async def restore_player(self, player: int, newcomer: int) -> Standing:
        """Gives a player's place, name and points to a newcomer: the same person, on another device."""
        return await self._change("restore_player", player=player, newcomer=newcomer)

    async def new_host_key(self, token: str | None = None) -> Standing:
        """Replaces `token`, and puts out every other device that has the old one. Bring your own to save it first."""
        place, token = self._place, new_token() if token is None else token
        if place.is_host and token != place.token:
            place.next_tokens.append(token)
        try:
            return await self._change("new_host_key", token=token)
        except Refused as refusal:
            # It may be a player's, with which the host must never get in.
            if refusal.code == Code.BAD_REQUEST and token in place.next_tokens:
                place.next_tokens.remove(token)
            raise

    async def finish(self) -> Standing:
        return await self._change("finish_tournament")

    async def delete(self) -> None:
        """Erases the tournament, its rooms and its report, and puts everyone out."""
        await self._change("delete_tournament")
        if self.ended != GONE:
            # No reply came, and something else has put the host out.
            raise Refused(Code.NOT_IN_ROOM, f"{TOURNAMENT_CHANGES['delete_tournament'].maybe_not_done} {self.ended}")

    async def report(self) -> Report:
        return msgspec.convert(await self._send_in_order({"type": "tournament_report"}), Report)

    async def _look(self, before: Standing | None = None) -> Standing:
        return self.standing

    @property
    def _room_to_play(self) -> str | None:
        return room_to_play(self.standing, self.player) if self._connection.is_inside else None

    async def _sit_down(self, room: str) -> Client | None:
        """Takes the seat, and keeps trying for as long as the room is this player's to play in."""
        client = self._client = self._new_client()
        while self._room_to_play == room and self.token:
            try:
                await client.resume(room, self.token)
                # A player who has just been removed may be put out before this task runs again.
                return client if client.ticket else None
            except Refused as refusal:
                if refusal.code in _LOST:
                    break
                if refusal.code not in TEMPORARY:
                    raise
            except Unreachable:
                pass
            await asyncio.sleep(random.uniform(0.1, _LONGEST_PAUSE))
        return None

    async def _close_room(self) -> None:
        client, self._client = self._client, None
        if client:
            await client.close()


async def tournament_instead(no_room: Refused, address: Address, code: str, invitation: str) -> Standing:
    """The tournament with a code that names no room. If there is none either, raises the refusal that fits the text."""
    async with Tournament(str(address), pace=False) as tournament:
        try:
            return await tournament.watch(code)
        except Refused as refusal:
            is_neither = refusal.code == Code.UNKNOWN_TOURNAMENT
            raise (no_room if is_neither and "/t/" not in invitation else refusal) from None
