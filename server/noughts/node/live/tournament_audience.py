"""The sockets that one node has in one tournament, and what they are told."""

import asyncio
from collections.abc import Callable, Iterable, Mapping
from typing import Protocol

from noughts.node.live.clock import ServiceClock
from noughts.protocol.encoding import encode
from noughts.protocol.tournament_replies import Boards, TournamentFrame
from noughts.rooms.room import Room
from noughts.rooms.view import view as view_room
from noughts.tournaments import entry
from noughts.tournaments.tournament import Tournament
from noughts.tournaments.view import view

# Telling everyone of each arrival and each result would cost the square of the players. So small changes are
# gathered for this long, and for longer the more players there are.
_GATHER_FOR, _GATHER_FOR_EACH_PLAYER = 0.2, 0.005


class Attendee(Protocol):
    @property
    def send(self) -> Callable[[bytes], None]: ...

    def evict_from_tournament(self, reason: str) -> None: ...


class TournamentAudience:
    def __init__(self, clock: ServiceClock, on_change: Callable[[], None]) -> None:
        self.shown: Tournament | None = None
        self._clock, self._on_change = clock, on_change
        # A watcher's key is empty.
        self._keys: dict[Attendee, str] = {}
        # Those who asked for the boards, each with the version of every room that it has been sent.
        self._walls: dict[Attendee, dict[str, int]] = {}
        self._sent_version = -1
        self._gathering: asyncio.TimerHandle | None = None

    def __len__(self) -> int:
        return len(self._keys)

    @property
    def watchers(self) -> int:
        return sum(not key for key in self._keys.values())

    def key_of(self, attendee: Attendee) -> str | None:
        return self._keys.get(attendee)

    def add(self, attendee: Attendee, key: str, wants_boards: bool) -> None:
        self.remove(attendee)
        self._keys[attendee] = key
        if wants_boards:
            self._walls[attendee] = {}

    def remove(self, attendee: Attendee) -> None:
        self._keys.pop(attendee, None)
        self._walls.pop(attendee, None)

    def attend(self, tournament: Tournament, node: str, newcomers: Iterable[str] = ()) -> Tournament:
        keys = {*self._keys.values(), *newcomers}
        return entry.attend(tournament, node, keys, bool(keys))

    def lag(self, sender: object) -> float:
        """A tournament has no clock of its own."""
        return 0

    def waiting_since(self, now: float) -> float:
        return now

    def expect_deletion(self) -> None:
        """A tournament only ever expires."""

    def tell(self, tournament: Tournament | None, but: object = None) -> None:
        before, self.shown = self.shown, tournament
        valid = (
            {"", tournament.host_key, *(each.key for each in tournament.entrants if not each.left)}
            if tournament
            else ()
        )
        for attendee in [each for each, key in self._keys.items() if key not in valid and each is not but]:
            self.remove(attendee)
            attendee.evict_from_tournament("removed" if tournament else "expired")
        if tournament is None:
            return
        if before is None or _stage(before) != _stage(tournament) or self._gathering is None:
            self._send()
        self._on_change()

    def retell(self, tournament: Tournament | None) -> None:
        self.shown, self._sent_version = None, -1
        for sent in self._walls.values():
            sent.clear()
        self.tell(tournament)

    def frame(self) -> bytes:
        assert self.shown
        return encode(TournamentFrame(view(self.shown)))

    def _send(self) -> None:
        if self._gathering:
            self._gathering.cancel()
        self._gathering = None
        if self.shown and self._keys and self.shown.version != self._sent_version:
            body, self._sent_version = self.frame(), self.shown.version
            for attendee in self._keys:
                attendee.send(body)
            wait = _GATHER_FOR + _GATHER_FOR_EACH_PLAYER * len(self.shown.entrants)
            self._gathering = asyncio.get_running_loop().call_later(wait, self._send)

    def show_boards(self, rooms: Mapping[str, Room]) -> None:
        """Sends each wall one frame at most, of the rooms that it has not seen as they are."""
        now, bodies = self._clock.now(), dict[tuple[str, ...], bytes]()
        versions = {code: room.version for code, room in rooms.items()}
        for attendee, sent in self._walls.items():
            if unseen := tuple(code for code, version in versions.items() if sent.get(code) != version):
                if unseen not in bodies:
                    bodies[unseen] = encode(Boards([view_room(rooms[code], now) for code in unseen], now))
                attendee.send(bodies[unseen])
                self._walls[attendee] = dict(versions)


def _stage(tournament: Tournament) -> tuple[str, int]:
    return tournament.status, len(tournament.shown_rounds)
