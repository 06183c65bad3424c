"""What the peers in a tournament are told."""

from collections.abc import Callable, Mapping, Sequence
from itertools import islice

from msgspec import Raw

from noughts.node.live.audience import AT_A_TIME, PAUSE, Audience, Entry, Later
from noughts.node.live.kind import Services
from noughts.node.live.peer import Peer
from noughts.node.live.stored_copy import StoredCopy
from noughts.protocol.encoding import encode
from noughts.protocol.replies import State
from noughts.protocol.tournament_replies import Boards, Entered, LeftTournament, TournamentFrame
from noughts.rooms.room import Room
from noughts.tournaments import entrants
from noughts.tournaments.tournament import MAX_PLAYERS, Tournament
from noughts.tournaments.view import view

# Telling everyone of each arrival and each result would cost the square of the players. So small changes are
# gathered for this long, and for longer the more players there are.
_GATHER_FOR, _GATHER_FOR_EACH_PLAYER = 0.2, 0.005
# Enough for every player and the host's screens. Any more are a crowd.
_TOLD_AT_ONCE = MAX_PLAYERS + AT_A_TIME


class TournamentAudience(Audience[Tournament]):
    def __init__(self, copy: StoredCopy[Tournament], services: Services, later: Later) -> None:
        super().__init__(copy, services, later)
        self.on_change: Callable[[], None] = lambda: None
        """Wakes the tournament's `RoundKeeper`."""
        self.leaving: dict[Peer, str] = {}
        """Players who have asked to leave. They are owed a reply, and no word that they were removed."""
        # The walls are those who asked for the boards, as a projector does, each with the versions it has.
        self._walls: dict[Peer, dict[str, int]] = {}
        # For each who has a place, the token that they brought and the number that they were given.
        self._places: dict[Peer, tuple[str | None, int | None]] = {}
        self._is_gathering = False
        # The walls that have yet to be shown the latest boards, and while there are any, what shows them to one.
        self._walls_owed: dict[Peer, None] = {}
        self._show_wall: Callable[[Peer], None] | None = None

    @property
    def has_new_wall(self) -> bool:
        return not all(self._walls.values())

    def remove(self, peer: Peer) -> None:
        super().remove(peer)
        self._walls.pop(peer, None)
        self._walls_owed.pop(peer, None)
        self._places.pop(peer, None)

    def watching(self, tournament: Tournament) -> int:
        return len(self.watchers)

    def with_presence(self, tournament: Tournament, node: str, entries: Sequence[Entry] = ()) -> Tournament:
        keys = {*self.players.values(), *(each.key for each in entries)}
        return entrants.declare_presence(tournament, node, keys, bool(keys or self.watchers))

    def welcome(self, entries: Sequence[Entry]) -> None:
        tournament = self.shown
        assert tournament
        # A crowd shares one encoding of it.
        standing = Raw(encode(view(tournament)))
        for each in entries:
            self.add(each)
            if each.wants_boards:
                self._walls[each.peer] = {}
            entrant, is_host = tournament.entrant(each.key), each.key == tournament.host_key
            self._places[each.peer] = each.token, entrant.number if entrant else None
            each.peer.reply(Entered(*self._places[each.peer], is_host, standing))
        self.on_change()

    def tell(self, tournament: Tournament | None, but: Peer | None = None) -> None:
        before, self.shown = self.shown, tournament
        if tournament is None or (before and tournament.has_replaced(before)):
            for peer in [*self.players, *self.watchers]:
                self._put_out(peer, "expired")
            return
        numbers = {tournament.host_key: None} | {each.key: each.number for each in tournament.entrants if not each.left}
        for peer, key in [each for each in self.players.items() if each[0] is not but]:
            if key not in numbers:
                self._put_out(peer, "removed")
            elif numbers[key] != self._places[peer][1]:
                # The host has given them another player's place.
                self._places[peer] = self._places[peer][0], numbers[key]
                peer.send(encode(Entered(*self._places[peer], False, Raw(encode(view(tournament))))))
        if before is None or _stage(before) != _stage(tournament) or not self._is_gathering:
            self._send()
        self.on_change()

    def retell(self, tournament: Tournament | None) -> None:
        self._walls = {peer: {} for peer in self._walls}
        super().retell(tournament)

    def frame(self) -> bytes:
        assert self.shown
        return encode(TournamentFrame(view(self.shown)))

    def show_boards(self, rooms: Mapping[str, Room], views: Callable[[list[Room]], list[State]]) -> None:
        """Sends each wall one frame at most, of the rooms that it has not seen as they are."""
        now, frames = self._services.clock.now(), dict[tuple[str, ...], bytes]()
        versions = {code: room.version for code, room in rooms.items()}
        self._walls_owed |= dict.fromkeys(self._walls)

        def show(peer: Peer) -> None:
            if unseen := tuple(code for code, version in versions.items() if self._walls[peer].get(code) != version):
                if unseen not in frames:
                    frames[unseen] = encode(Boards(views([rooms[code] for code in unseen]), now))
                peer.send(frames[unseen])
                self._walls[peer] = versions

        was_idle, self._show_wall = self._show_wall is None, show
        if was_idle:
            self._show_some_walls()

    def _show_some_walls(self) -> None:
        assert self._show_wall
        for peer in list(islice(self._walls_owed, AT_A_TIME)):
            del self._walls_owed[peer]
            self._show_wall(peer)
        if self._walls_owed:
            self._later(PAUSE, self._show_some_walls)
        else:
            self._show_wall = None

    def wants_boards(self, peer: Peer) -> bool:
        return peer in self._walls

    def _put_out(self, peer: Peer, reason: str) -> None:
        if peer in self.leaving:
            self.remove(peer)
        else:
            self.evict(peer, LeftTournament(reason))

    def _send(self) -> None:
        if self.shown and self and self.shown.version != self._sent_version:
            frame, self._sent_version = self.frame(), self.shown.version
            peers = [*self.players, *self.watchers]
            for peer in peers[:_TOLD_AT_ONCE]:
                peer.send(frame)
            self._send_to_crowd(peers[_TOLD_AT_ONCE:], frame)
            if not self._is_gathering:
                self._is_gathering = True
                self._later(_GATHER_FOR + _GATHER_FOR_EACH_PLAYER * len(self.shown.entrants), self._send_gathered)

    def _send_gathered(self) -> None:
        self._is_gathering = False
        self._send()


def _stage(tournament: Tournament) -> tuple[str, int]:
    return tournament.status, len(tournament.shown_rounds)
