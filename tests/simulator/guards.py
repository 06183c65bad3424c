"""Each guard of the commit loop, and the edit that takes it out. The simulator must then find a fault."""

import inspect
import textwrap
from contextlib import contextmanager
from dataclasses import dataclass
from unittest.mock import patch

from noughts.node.live.commit_loop import CommitLoop
from noughts.node.live.live_value import LiveValue
from noughts.node.live.stored_copy import StoredCopy
from noughts.rooms import excuses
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
