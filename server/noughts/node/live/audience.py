"""The peers that one node has in one room or tournament. A subclass says what they are told."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Generic

from noughts.node.live.kind import Services, Value
from noughts.node.live.peer import Peer
from noughts.node.live.stored_copy import StoredCopy
from noughts.protocol.encoding import encode

# Runs an action after so many seconds. A bug in it costs only this value.
Later = Callable[[float, Callable[[], None]], None]

# A crowd is told a few at a time, with pauses in which other rooms' moves go through.
AT_A_TIME, PAUSE = 12, 0.001


@dataclass(slots=True, eq=False)
class Entry:
    """A peer's request to come in. One who only watches has no token, and an empty key."""

    peer: Peer
    token: str | None = None
    key: str = ""
    wants_boards: bool = False
    address: str = ""
    """For a room with strangers, the keyed hash of the peer's."""


class Audience(ABC, Generic[Value]):
    def __init__(self, copy: StoredCopy[Value], services: Services, later: Later) -> None:
        self.shown: Value | None = None
        self.players: dict[Peer, str] = {}
        """Each with the hash of their token. A tournament's host is one of them."""
        self.watchers: dict[Peer, None] = {}
        self._copy, self._services, self._later = copy, services, later
        self._sent_version: int | None = None
        # Those who have yet to be sent the latest frame, longest wait first.
        self._owed: dict[Peer, None] = {}

    def __len__(self) -> int:
        return len(self.players) + len(self.watchers)

    def add(self, entry: Entry) -> None:
        self.remove(entry.peer)
        if entry.key:
            self.players[entry.peer] = entry.key
        else:
            self.watchers[entry.peer] = None
        entry.peer.entered(self._copy.kind.name, self._copy.code)

    def remove(self, peer: Peer) -> None:
        if peer in self.players or peer in self.watchers:
            self.players.pop(peer, None)
            self.watchers.pop(peer, None)
            peer.left(self._copy.kind.name)

    def evict(self, peer: Peer, farewell: object) -> None:
        self.remove(peer)
        peer.send(encode(farewell))

    def retell(self, value: Value | None) -> None:
        """Sends the value even to those who have been shown its version."""
        self._sent_version = None
        self.tell(value)

    def fair_time(self, arrived: float, sender: Peer | None) -> float:
        """The time by which deadlines and clocks are judged, for a request that came at `arrived`."""
        return arrived

    def _send_to_crowd(self, peers: Iterable[Peer], frame: bytes) -> None:
        was_idle = not self._owed
        self._owed |= dict.fromkeys(peers)
        if was_idle:
            self._send_to_some(frame)

    def _send_to_some(self, frame: bytes | None = None) -> None:
        """One whose turn comes after a further change is sent only the later frame."""
        for peer in list(islice(self._owed, AT_A_TIME)):
            del self._owed[peer]
            if peer in self.watchers or peer in self.players:
                peer.send(frame := frame or self.frame())
        if self._owed:
            self._later(PAUSE, self._send_to_some)

    @abstractmethod
    def frame(self) -> bytes:
        """The value as it is shown."""

    @abstractmethod
    def watching(self, value: Value) -> int:
        """How many count against the limit on watchers."""

    @abstractmethod
    def with_presence(self, value: Value, node: str, entries: Sequence[Entry] = ()) -> Value:
        """The value in which this node has just these peers, and those who are entering."""

    @abstractmethod
    def welcome(self, entries: Sequence[Entry]) -> None:
        """Adds those whose entry has been stored, and replies to each."""

    @abstractmethod
    def tell(self, value: Value | None, but: Peer | None = None) -> bytes | None:
        """Sends what is new, and evicts those who have lost their place. `but` is left out, and its frame returned."""
