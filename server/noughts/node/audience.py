"""The sockets that one node has in one room, and what they are told."""

import asyncio
from collections.abc import Callable
from typing import Protocol

from noughts.node.frames import frame
from noughts.protocol.replies import Departure

# In a bigger room, telling everyone of each new spectator would cost the square of the audience.
_SMALL_ROOM = 32


class Member(Protocol):
    key: str | None
    """The hash of the seat's token, or None for a spectator."""
    send: Callable[[bytes], None]

    def evict(self, reason: Departure) -> None: ...


class Audience:
    __slots__ = ("members", "players", "recount")

    def __init__(self) -> None:
        self.members: dict[Member, None] = {}
        self.players: list[Member] = []
        self.recount: asyncio.TimerHandle | None = None

    @property
    def is_small(self) -> bool:
        return len(self.members) <= _SMALL_ROOM

    def add(self, member: Member) -> None:
        self.members[member] = None
        if member.key:
            self.players.append(member)

    def remove(self, member: Member) -> None:
        del self.members[member]
        if member.key:
            self.players.remove(member)

    def presence(self, newcomer: Member | None) -> tuple[list[str | None], int]:
        """The keys of the seats that are here, and the count of spectators."""
        keys = [member.key for member in self.players]
        spectators = len(self.members) - len(keys)
        if newcomer:
            keys.append(newcomer.key)
            spectators += newcomer.key is None
        return keys, spectators

    def tell(self, body: bytes, but: Member | None) -> None:
        data = frame(body)
        # The players first: a crowd must not stand between a move and the opponent.
        for member in self.players:
            if member is not but:
                member.send(data)
        if len(self.members) > len(self.players):
            for member in self.members:
                if member.key is None:
                    member.send(data)

    def evict(self, member: Member, reason: Departure) -> None:
        self.remove(member)
        member.evict(reason)
