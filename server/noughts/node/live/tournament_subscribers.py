"""What a tournament's subscribers are sent."""

from collections.abc import Callable, Mapping
from itertools import islice

from msgspec import Raw

from noughts.node.core.clock import ServiceClock
from noughts.node.core.peer import Peer
from noughts.node.core.subscribers import AT_A_TIME, PAUSE, Later, Subscribers, Subscription
from noughts.protocol.replies import State, encode
from noughts.protocol.tournament_replies import Boards, Entered, LeftTournament, TournamentFrame
from noughts.rooms.room import Room
from noughts.tournaments import entrants
from noughts.tournaments.tournament import MAX_PLAYERS, Tournament
from noughts.tournaments.view import rooms_of, view

# Publishing each arrival and each result would cost the square of the players. So small changes are gathered for this
# long, and for longer the more players there are.
_GATHER_FOR, _GATHER_FOR_EACH_PLAYER = 0.2, 0.005
# Enough for every player and the host's screens. Any more are sent the frame gradually.
_SENT_AT_ONCE = MAX_PLAYERS + AT_A_TIME


class TournamentSubscribers(Subscribers[Tournament]):
    def __init__(self, code: str, later: Later, clock: ServiceClock) -> None:
        super().__init__("tournament", code, later)
        self.on_change: Callable[[], None] = lambda: None
        """Wakes the tournament's `RoundRunner`."""
        self.leaving: set[Peer] = set()
        """Peers who have asked to leave. They are owed a reply, and no word that they were removed."""
        # The projector views are the peers who asked for the boards, each with the versions that it has.
        self._projectors: dict[Peer, dict[str, int]] = {}
        # For each who has a place, the token that they brought and the number that they were given.
        self._places: dict[Peer, tuple[str | None, int | None]] = {}
        self._clock, self._is_gathering = clock, False
        # The projector views that have yet to be sent the latest boards, and meanwhile what sends them to one.
        self._projectors_owed: dict[Peer, None] = {}
        self._show: Callable[[Peer], None] | None = None
        self._encoded: tuple[Tournament | None, Raw] = None, Raw()

    @property
    def has_new_projector(self) -> bool:
        return not all(self._projectors.values())

    def wants_boards(self, peer: Peer) -> bool:
        return peer in self._projectors

    def remove(self, peer: Peer) -> None:
        super().remove(peer)
        for each in (self._projectors, self._projectors_owed, self._places):
            each.pop(peer, None)

    def forget_sent(self) -> None:
        self._projectors = {peer: {} for peer in self._projectors}
        super().forget_sent()

    def with_presence(self, tournament: Tournament, node: str) -> Tournament:
        keys = {*self.players.values(), *self.arriving}
        return entrants.declare_presence(tournament, node, keys, bool(keys or self.watchers))

    def welcome(self, subscription: Subscription) -> None:
        tournament, peer, key = self.shown, subscription.peer, subscription.key
        assert tournament
        self.add(subscription)
        self._projectors_owed.pop(peer, None)
        self._projectors.pop(peer, None)
        if subscription.wants_boards:
            self._projectors[peer] = {}
        entrant = tournament.entrant(key)
        self._places[peer] = subscription.token, entrant.number if entrant else None
        peer.reply(self._entered(tournament, peer, key))
        self.on_change()

    def _entered(self, tournament: Tournament, peer: Peer, key: str) -> Entered:
        (token, number), is_host = self._places[peer], key == tournament.host_key
        return Entered(token, number, is_host, self._standing(tournament), rooms_of(tournament, number))

    def _standing(self, tournament: Tournament) -> Raw:
        """The tournament as it is shown. Watchers who arrive together share one encoding of it."""
        if self._encoded[0] is not tournament:
            self._encoded = tournament, Raw(encode(view(tournament)))
        return self._encoded[1]

    def publish(self, tournament: Tournament | None, but: Peer | None = None) -> None:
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
                peer.send(encode(self._entered(tournament, peer, key)))
        if before is None or _stage(before) != _stage(tournament) or not self._is_gathering:
            self._send()
        self.on_change()

    def frame(self) -> bytes:
        assert self.shown
        return encode(TournamentFrame(view(self.shown)))

    def _put_out(self, peer: Peer, reason: str) -> None:
        if peer in self.leaving:
            self.remove(peer)
        else:
            self.evict(peer, LeftTournament(reason))

    def _send(self) -> None:
        if self.shown and self and self.shown.version != self._sent_version:
            frame, self._sent_version = self.frame(), self.shown.version
            peers = [*self.players, *self.watchers]
            for peer in peers[:_SENT_AT_ONCE]:
                peer.send(frame)
            self._send_gradually(peers[_SENT_AT_ONCE:], frame)
            if not self._is_gathering:
                self._is_gathering = True
                self._later(_GATHER_FOR + _GATHER_FOR_EACH_PLAYER * len(self.shown.entrants), self._send_gathered)

    def _send_gathered(self) -> None:
        self._is_gathering = False
        self._send()

    def show_boards(self, rooms: Mapping[str, Room], views: Callable[[list[Room]], list[State]]) -> None:
        """Sends each projector view one frame at most, of the rooms that it has not seen as they are."""
        now, frames = self._clock.now(), dict[tuple[str, ...], bytes]()
        versions = {code: room.version for code, room in rooms.items()}
        self._projectors_owed |= dict.fromkeys(self._projectors)

        def show(peer: Peer) -> None:
            seen = self._projectors[peer]
            if unseen := tuple(code for code, version in versions.items() if seen.get(code) != version):
                if unseen not in frames:
                    frames[unseen] = encode(Boards(views([rooms[code] for code in unseen]), now))
                peer.send(frames[unseen])
                self._projectors[peer] = versions

        was_idle, self._show = self._show is None, show
        if was_idle:
            self._show_some()

    def _show_some(self) -> None:
        assert self._show
        for peer in list(islice(self._projectors_owed, AT_A_TIME)):
            del self._projectors_owed[peer]
            self._show(peer)
        if self._projectors_owed:
            self._later(PAUSE, self._show_some)
        else:
            self._show = None


def _stage(tournament: Tournament) -> tuple[str, int]:
    return tournament.status, len(tournament.shown_rounds)
