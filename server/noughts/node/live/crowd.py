"""Those who ask to enter a room or a tournament while it is busy. They are let in together, with one write."""

import asyncio
from collections.abc import Callable
from typing import Generic

from noughts.node.live.audience import Audience, Entry
from noughts.node.live.kind import Value
from noughts.protocol.errors import Code, Refused
from noughts.rooms.room import Moment
from noughts.words import t


class Crowd(Generic[Value]):
    def __init__(self, audience: Audience[Value], max_watchers: float) -> None:
        self.rules: dict[Entry, Callable[[Value], Value]] = {}
        """How each takes its place, such as a free seat. A rule may raise Refused."""
        self.admitted: list[Entry] = []
        self.refusals: dict[Entry, Exception] = {}
        self.answered = asyncio.Event()
        self._audience, self._max_watchers = audience, max_watchers

    def let_in(self, value: Value, at: Moment) -> Value:
        """The rule for the whole crowd. One who is refused spoils nothing for the rest."""
        self.admitted, self.refusals = [], {}
        watching = self._audience.watching(value)
        for entry, rule in self.rules.items():
            try:
                if not entry.key and (watching := watching + 1) > self._max_watchers:
                    raise Refused(Code.RATE_LIMITED, t("There are as many spectators as the server allows. Try later."))
                value = rule(value)
                self.admitted.append(entry)
            except Refused as refusal:
                self.refusals[entry] = refusal.with_traceback(None)
        return self._audience.with_presence(value, at.node, self.admitted)
