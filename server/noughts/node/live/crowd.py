"""Those who ask to enter a room or a tournament while it is busy. They are let in together, with one write."""

import asyncio
from collections.abc import Callable
from typing import Generic

from noughts.node.live.audience import Audience, Entry
from noughts.node.live.kind import Value
from noughts.node.settings import Limits
from noughts.node.shares import PLACE_BYTES
from noughts.protocol.errors import Code, Refused
from noughts.rooms.room import Moment
from noughts.words import t


class Crowd(Generic[Value]):
    def __init__(self, audience: Audience[Value], limits: Limits) -> None:
        self.rules: dict[Entry, Callable[[Value], Value]] = {}
        """How each takes its place, such as a free seat. A rule may raise Refused, and a new place is paid for."""
        self.admitted: list[Entry] = []
        self.refusals: dict[Entry, Exception] = {}
        self.answered = asyncio.Event()
        self._audience, self._limits = audience, limits

    def let_in(self, value: Value, at: Moment) -> Value:
        """The rule for the whole crowd. One who is refused spoils nothing for the rest."""
        self.admitted, self.refusals = [], {}
        watching, sockets = self._audience.watching(value), [*self._audience.players.values()]
        for entry, rule in self.rules.items():
            try:
                if not entry.key and (watching := watching + 1) > self._limits.max_spectators:
                    raise Refused(Code.RATE_LIMITED, t("There are as many spectators as the server allows. Try later."))
                is_another_socket = entry.key and entry.peer not in self._audience.players
                if is_another_socket and sockets.count(entry.key) >= self._limits.sockets_per_seat:
                    raise Refused(Code.RATE_LIMITED, t("You have this open in too many places. Close some of them."))
                value = entry.peer.share.pay_for_change(PLACE_BYTES, value, rule(value))
                sockets.append(entry.key)
                self.admitted.append(entry)
            except Refused as refusal:
                self.refusals[entry] = refusal.with_traceback(None)
        return self._audience.with_presence(value, at.node, self.admitted)
