"""When the terms of a rematch offer last changed, so that nobody accepts terms that they have not read."""

import math
import time

from noughts.game.board import Mark
from noughts.protocol.replies import State, Terms

# The seconds in which a key may still be meant for the offer before.
TIME_TO_READ = 1.0


class OfferWatch:
    def __init__(self, state: State) -> None:
        self._game = state.game
        self._last: tuple[Mark, Terms | None] | None = None
        self._since, self._is_a_replacement = -math.inf, False
        self.note(state)

    def note(self, state: State) -> None:
        """An offer is remembered after it has gone, as its maker may drop out and come back with another."""
        if state.game != self._game:
            self._game, self._last, self._since = state.game, None, -math.inf
        if state.rematch_offer and (offer := (state.rematch_offer, state.rematch_terms)) != self._last:
            self._is_a_replacement = self._last is not None and self._last[1] != state.rematch_terms
            self._since = time.monotonic() if self._is_a_replacement or state.rematch_terms else -math.inf
            self._last = offer

    def was_unread(self, at: float, by_a_script: bool) -> bool:
        """`at` is by `time.monotonic`. A script needs no time to read."""
        return at < self._since + (TIME_TO_READ if self._is_a_replacement and not by_a_script else 0)
