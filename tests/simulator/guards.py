"""Each of the node's guards, and the edits that take it out. The simulator must then find a fault."""

import inspect
import textwrap
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from unittest.mock import patch

from noughts.node.handlers.matchmaking import Matchmaker
from noughts.node.live import past_rooms
from noughts.node.live.commit_loop import CommitLoop
from noughts.node.live.live_value import LiveValue
from noughts.node.live.room import LiveRoom
from noughts.node.live.round_keeper import RoundKeeper
from noughts.node.live.stored_copy import StoredCopy
from noughts.node.live.tournament import LiveTournament
from noughts.rooms import excuses
from noughts.tournaments import rounds


@dataclass
class Edit:
    owner: object
    method: str
    old: str
    new: str


class Guard:
    def __init__(self, *edits, play="rooms", fault=""):
        """Some seed that does `play` must find a fault that has these words."""
        self.edits, self.play, self.fault = edits, play, fault

    def is_missed_in(self, found):
        return any(self.fault in each for each in found)


def _in_rooms(*edit):
    return Guard(Edit(*edit))


def _in_tournaments(fault, *edit):
    return Guard(Edit(*edit), play="tournament", fault=fault)


GUARDS = {
    "store-then-tell": _in_rooms(CommitLoop, "_commit", "if not await", "self._audience.tell(after)\n    if not await"),
    "decide-again": _in_rooms(StoredCopy, "compare_and_set", "return outcome is None", "return True"),
    "verify-a-refusal": _in_rooms(CommitLoop, "change", "copy.verified_at > arrived", "bool(copy.value)"),
    "rewrite-in-doubt": _in_rooms(
        LiveValue, "_sync", "await self.copy.read()", "self.copy.in_doubt = await self.copy.read()"
    ),
    "know-the-nodes": _in_rooms(CommitLoop, "change", "self._clock.knows(copy.nodes)", "self._clock.knows()"),
    "catch-up": _in_rooms(CommitLoop, "change", "self._is_behind(at)", "False"),
    "excuse": _in_rooms(excuses, "begin", "_excused(room, mark, stopped, at.grace)", "room"),
    "refund-lag": _in_rooms(CommitLoop, "_moment", "self._audience.fair_time(arrived, sender)", "arrived"),
    "newer-news-only": _in_rooms(StoredCopy, "hear", " and kind.writes(news) > kind.writes(self.value)", ""),
    "news-waits-for-the-lock": _in_rooms(LiveValue, "hear", "self._lock.locked()", "False"),
    "one-at-a-time": _in_rooms(LiveValue, "__init__", "asyncio.Lock()", "asyncio.Semaphore(1000)"),
    "read-again-after-a-gap": _in_rooms(LiveValue, "resync", "self.spawn(", "("),
    "keep-a-room-that-is-there": _in_tournaments(
        "a room was made twice", LiveRoom, "find_or_create", "break", "return None"
    ),
    "number-the-rounds": _in_tournaments(
        "a round was made twice",
        rounds,
        "start",
        "if number != len(tournament.rounds) + 1:",
        "if not (tournament := replace(tournament, rounds=tournament.rounds[: number - 1])):",
    ),
    "score-each-game-once": _in_tournaments(
        "the points were not", rounds, "collect", "enumerate(new, len(pairing.games))", "enumerate(pairing.games + new)"
    ),
    "collect-the-true-result": _in_tournaments(
        "a result was lost", RoundKeeper, "_follow_room", "if room is None or", "if room is None or room.result or"
    ),
    "keep-time-in-empty-rooms": _in_tournaments(
        "a round never ended", RoundKeeper, "_follow_room", "await self._access.caught_up(room)", "room"
    ),
    # A tournament is dropped with its last socket, whoever is still using it, and a leaver is put back as a watcher.
    "hold-for-the-whole-request": Guard(
        Edit(LiveValue, "__exit__", "self._holds or", "self._lock.locked() or self._is_sync_due or"),
        Edit(LiveTournament, "leave", "with suppress(", "self.audience.add(Entry(peer))\n        with suppress("),
        play="disorder",
    ),
    "collect-only-from-a-round": Guard(
        Edit(rounds, "collect", 'tournament.phase not in ("playing", "ending")', "False"),
        play="disorder",
        fault="tournament_failed: IndexError",
    ),
    "unlist-only-the-gone": Guard(
        Edit(Matchmaker, "_join", "refusal.code in _GONE", "refusal.code in (*_GONE, Code.BAD_TOKEN)"),
        Edit(Matchmaker, "_join", "refusal.code == Code.BAD_TOKEN", "False"),
        play="disorder",
        fault="taken out",
    ),
    "revise-every-round": Guard(
        Edit(past_rooms, "revise", "not numbers.isdisjoint(pairing.players)", "pairing in tournament.last_pairings"),
        play="disorder",
        fault="old name",
    ),
    "reply-once": Guard(
        Edit(LiveTournament, "leave", "self.disconnect(peer)", 'peer.reply(LeftTournament("left"))'),
        play="disorder",
        fault="two replies",
    ),
    "reply-at-all": Guard(
        Edit(LiveRoom, "leave", 'peer.reply(Left("left"))', "pass"), play="disorder", fault="leave got no reply"
    ),
    "let-go": Guard(
        Edit(LiveValue, "_take_news_in_turn", "self._take_news(stored)", "self._take_news(stored); self._holds += 1"),
        play="disorder",
        fault="held on to",
    ),
}


@contextmanager
def without(name):
    with ExitStack() as patches:
        sources = {}
        for edit in GUARDS[name].edits:
            method = getattr(edit.owner, edit.method)
            source = sources.get(place := (edit.owner, edit.method)) or textwrap.dedent(inspect.getsource(method))
            assert source.count(edit.old) == 1, f"The guard {name} has moved. Say where in {__file__}."
            sources[place], edited = source.replace(edit.old, edit.new), {}
            exec(sources[place], method.__globals__, edited)
            patches.enter_context(patch.object(*place, edited[edit.method]))
        yield
