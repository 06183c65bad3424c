"""The peers that one node has in one value. A room and a tournament each say what theirs are sent."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any, Generic

from msgspec import Struct

from noughts.node.core.copy import Value
from noughts.node.core.peer import Peer
from noughts.protocol.replies import encode

# Runs an action after so many seconds. A bug in it costs only this value.
Later = Callable[[float, Callable[[], None]], None]

# A large number of watchers is sent a frame a few at a time, with pauses in which other rooms' moves go through.
AT_A_TIME, PAUSE = 12, 0.001


class Subscription(Struct, eq=False):
    """What a peer brings to a room or a tournament. One who only watches has no token, and an empty key."""

    peer: Peer
    token: str | None = None
    key: str = ""
    wants_boards: bool = False
    address: str = ""
    """The keyed hash of the peer's address, for a room with strangers."""
    spend_link: Callable[[Any], Any] | None = None
    """A function that gives the value without the link that works once, if the peer came by one."""


class Subscribers(Generic[Value]):
    """The subscribers to a value. This base serves a value that can have none, such as the list of blocks."""

    def __init__(self, kind: str, code: str, later: Later) -> None:
        self.shown: Value | None = None
        """The value as it was last published."""
        self.players: dict[Peer, str] = {}
        """Each player with the hash of their token. A tournament's host is one of them."""
        self.watchers: dict[Peer, None] = {}
        self.arriving: tuple[str, ...] = ()
        """The keys of those whose entry is in the commit under way. A watcher's is empty."""
        self._kind, self._code, self._later = kind, code, later
        self._sent_version: int | None = None
        # Those who have yet to be sent the latest frame, longest wait first.
        self._owed: dict[Peer, None] = {}

    def __len__(self) -> int:
        return len(self.players) + len(self.watchers)

    def add(self, subscription: Subscription) -> None:
        peer = subscription.peer
        if subscription.key:
            self.watchers.pop(peer, None)
            self.players[peer] = subscription.key
        else:
            self.watchers[peer] = None
        peer.entered(self._kind, self._code)

    def remove(self, peer: Peer) -> None:
        if peer in self.players or peer in self.watchers:
            self.players.pop(peer, None)
            self.watchers.pop(peer, None)
            peer.left(self._kind)

    def evict(self, peer: Peer, farewell: object) -> None:
        self.remove(peer)
        peer.send(encode(farewell))

    def forget_sent(self) -> None:
        """The next `publish` goes even to those who have its version."""
        self._sent_version = None

    def _send_gradually(self, peers: Iterable[Peer], frame: bytes) -> None:
        was_idle = not self._owed
        self._owed |= dict.fromkeys(peers)
        if was_idle:
            self._send_to_some(frame)

    def _send_to_some(self, frame: bytes | None = None) -> None:
        """A peer who is reached only after a further change is sent only the later frame."""
        for peer in list(islice(self._owed, AT_A_TIME)):
            del self._owed[peer]
            if peer in self.watchers or peer in self.players:
                peer.send(frame := frame or self.frame())
        if self._owed:
            self._later(PAUSE, self._send_to_some)

    # What differs between rooms and tournaments.

    def publish(self, value: Value | None, but: Peer | None = None) -> bytes | None:
        """Sends what is new, and evicts those who have lost their place. A room skips `but`, and gives its frame."""
        return None

    def with_presence(self, value: Value, node: str) -> Value:
        """The value in which this node has just these subscribers, and those who are arriving."""
        return value

    def fair_time(self, value: Value, arrived: float, sender: Peer | None) -> float:
        """The time by which deadlines and clocks are judged, for a job that came at `arrived`."""
        return arrived

    def watching(self, value: Value) -> int:
        """How many count against the limit on watchers."""
        return len(self.watchers) + self.arriving.count("")

    def welcome(self, subscription: Subscription) -> None:
        """Adds a peer whose entry has been stored, and replies to it."""
        raise NotImplementedError

    def frame(self) -> bytes:
        """The value as it is shown."""
        raise NotImplementedError
