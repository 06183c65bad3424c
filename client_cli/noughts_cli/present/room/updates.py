"""What each new state of a room means to its reader: what to say, when to ring, and which offers are unread."""

import math
import time
from collections.abc import Callable

from noughts.game.board import MARKS, OTHER, Mark
from noughts.protocol.replies import State, Terms
from noughts_cli.client.room import ends_a_pairing
from noughts_cli.present.room import words
from noughts_cli.present.room.choices import played
from noughts_cli.present.room.countdowns import ABSENCES
from noughts_cli.present.room.words import Who, name, who

LONG_WAIT = 10.0
# The seconds in which a key may still be meant for the offer before.
TIME_TO_READ = 1.0


def updates(before: State, after: State, me: Mark | None, who: Who = who) -> list[str]:
    """Sentences on what has happened between two states, apart from an offer, a countdown or the result."""
    if before.room != after.room:
        return [f"Found an opponent: {who(after, OTHER[me], me)}. You are {me}."] if me and after.turn else []
    said = []
    same_game = before.game == after.game
    for mark in MARKS:
        said += _new_name(before, after, mark, me)
    # A pairing that is cut short goes straight to the end of its second game.
    if not (same_game or (after.match and after.result)):
        said.append(f"Game {after.game} begins." + (f" You are {me}." if me else ""))
        if words.terms_of(before) != words.terms_of(after):
            said.append(f"From now on: {words.terms(words.terms_of(after))}.")
    for mark in MARKS if same_game else ():
        said += _about_player(before, after, mark, me, who)
    for ply in range(len(before.moves) if same_game else after.given, len(after.moves)):
        said.append(f"{who(after, MARKS[ply % 2], me)} played {after.moves[ply]}.")
    return said


def _new_name(before: State, after: State, mark: Mark, me: Mark | None) -> list[str]:
    """A player's change of name, found by their seat, as a rematch may have swapped the marks."""
    now = after.players[mark]
    for old_mark, was in before.players.items():
        if was and now and was.seat == now.seat and was.name != now.name:
            if mark == me:
                return [f"You are now {name(after, mark)} ({mark})."]
            if after.match:
                # Only a tournament's host can rename, and the old name may be why.
                return [f"{mark} is now called {name(after, mark)}."]
            return [f"{who(before, old_mark)} is now {who(after, mark)}."]
    return []


def _about_player(before: State, after: State, mark: Mark, me: Mark | None, who: Who) -> list[str]:
    was, now, subject = before.players[mark], after.players[mark], who(after, mark, me)
    if was is None or now is None:
        return [f"{subject} joined."] if now else [f"{who(before, mark, me)} left."] if was else []
    said = []
    if now.left and not was.left:
        said.append(f"{subject} left the room.")
    elif now.online != was.online and mark != me and not ends_a_pairing(after):
        if now.online:
            # In a match's room, both seats are filled before anyone has come.
            is_new = mark in before.awaited or (after.match and after.game == 1 and len(played(after)) < 2)
            said.append(f"{subject} is {'here' if is_new else 'back'}.")
        elif not any(each.mark == mark and each.kind in ABSENCES for each in after.deadlines):
            said.append(f"{subject} is offline.")
    declined = {
        "draw": was.can_offer_draw and not now.can_offer_draw,
        "rematch": now.rematch_after not in (None, was.rematch_after),
    }
    for offer in filter(declined.get, declined):
        whose = f"Your {offer} offer" if mark == me else f"The {offer} offer of {subject}"
        said.append(f"{whose} was declined.")
    return said


class Bell:
    """Decides when to call back someone who may have looked away from their terminal."""

    def __init__(self, now: Callable[[], float]) -> None:
        self._now, self._waiting_since = now, now()

    def rings(self, before: State, after: State, me: Mark | None) -> bool:
        """The bell rings for a friend who arrives, or who moves after a long wait. Call this for every update."""
        if (before.game, before.moves, before.status) == (after.game, after.moves, after.status):
            return False
        waited, self._waiting_since = self._now() - self._waiting_since, self._now()
        friend = after.players[OTHER[me]] if me else None
        if friend is None or friend.bot:
            return False
        has_moved = before.game == after.game and before.turn != me and len(after.moves) > len(before.moves)
        return before.status == "waiting" or (has_moved and waited >= LONG_WAIT)


class OfferWatch:
    """Notes when a rematch offer's terms last changed, so that nobody accepts terms that they have not read."""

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
        """Whether the terms were too new to have been read `at` this `time.monotonic`. A script needs no time."""
        return at < self._since + (TIME_TO_READ if self._is_a_replacement and not by_a_script else 0)
