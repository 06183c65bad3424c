"""Each guard of the commit loop or of a round, and the edit that takes it out. The simulator must then find a fault."""

import inspect
import textwrap
from contextlib import contextmanager
from dataclasses import dataclass
from unittest.mock import patch

from noughts.node.live.commit_loop import CommitLoop
from noughts.node.live.live_value import LiveValue
from noughts.node.live.room import LiveRoom
from noughts.node.live.round_keeper import RoundKeeper
from noughts.node.live.stored_copy import StoredCopy
from noughts.rooms import excuses
from noughts.tournaments import rounds
from tests.simulator.store import Data


@dataclass
class Guard:
    owner: object
    method: str
    old: str
    new: str


GUARDS = {
    "store-then-tell": Guard(
        CommitLoop,
        "_store_then_tell",
        "stored = await copy.commit(",
        "self._audience.tell(after); stored = await copy.commit(",
    ),
    "decide-again": Guard(StoredCopy, "commit", "return not refusal", "return True"),
    "conditional-write": Guard(Data, "write", "write.over != (held and held.stamp)", "bool(held and not write.over)"),
    "prove-a-refusal": Guard(CommitLoop, "change", "proved = copy.proved_at > arrived", "proved = bool(copy.value)"),
    "rewrite-in-doubt": Guard(
        LiveValue, "_bring_up_to_date", "self._news = None", "self._news = None; self._copy.in_doubt = False"
    ),
    "know-the-nodes": Guard(CommitLoop, "change", "self._clock.knows(copy.nodes)", "self._clock.knows()"),
    "catch-up": Guard(CommitLoop, "change", "self._is_behind(at)", "False"),
    "excuse": Guard(excuses, "begin", "_excused(room, mark, stopped, at.grace)", "room"),
    "refund-lag": Guard(CommitLoop, "change", "arrived - self._audience.lag(sender)", "arrived"),
    "fence-the-lapsed": Guard(Data, "write", "not self.is_working(write.by)", "False"),
    "newer-news-only": Guard(StoredCopy, "hear", " and kind.writes(news) > kind.writes(self.value)", ""),
    "news-waits-for-the-lock": Guard(LiveValue, "hear", "if not self._users:", "if True:"),
    "one-at-a-time": Guard(LiveValue, "__init__", "asyncio.Lock()", "asyncio.Semaphore(1000)"),
    "read-again-after-a-gap": Guard(LiveValue, "resync", "self._resync_due = True\n    self.sync()", "pass"),
}
# Each with the fault that must be found without it.
OF_TOURNAMENTS = {
    "keep-a-room-that-is-there": (Guard(LiveRoom, "provide", "break", "return None"), "a room was made twice"),
    "number-the-rounds": (
        Guard(
            rounds,
            "start",
            "if number != len(tournament.rounds) + 1:",
            "if not (tournament := replace(tournament, rounds=tournament.rounds[: number - 1])):",
        ),
        "a round was made twice",
    ),
    "score-each-game-once": (
        Guard(rounds, "collect", "enumerate(new, len(pairing.games))", "enumerate(pairing.games + new)"),
        "the points were not the games' results",
    ),
    "collect-the-true-result": (
        Guard(RoundKeeper, "_follow", "if room is None or room.match", "if room is None or room.result or room.match"),
        "a result was lost",
    ),
    "keep-time-in-empty-rooms": (
        Guard(RoundKeeper, "_follow", "await self._peeker.caught_up(room)", "room"),
        "a round never ended",
    ),
}
GUARDS |= {name: guard for name, (guard, _) in OF_TOURNAMENTS.items()}


@contextmanager
def without(name):
    guard = GUARDS[name]
    method = getattr(guard.owner, guard.method)
    source = textwrap.dedent(inspect.getsource(method))
    assert source.count(guard.old) == 1, f"The guard {name} has moved. Say where in {__file__}."
    edited = {}
    exec(source.replace(guard.old, guard.new), method.__globals__, edited)
    with patch.object(guard.owner, guard.method, edited[guard.method]):
        yield
