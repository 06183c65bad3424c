"""Each countdown in a room, in words for its reader. `me` is their mark, or None for a spectator."""

import math
from collections.abc import Callable

from noughts.game.board import OTHER, Mark
from noughts.protocol.replies import Deadline, State
from noughts_cli.present.room.choices import is_untouched
from noughts_cli.present.room.words import who

ABSENCES = ("abandoned", "seat_freed")


def countdowns(state: State) -> list[Deadline]:
    due = [Deadline(state.turn, "move_due", state.move_due)] if state.turn and state.move_due else []
    if state.match and state.match.next_game_at is not None:
        due.append(Deadline("X", "next_game", state.match.next_game_at))
    return [*state.deadlines, *due]


def describe(countdown: Deadline, state: State, me: Mark | None, time_until: Callable[[int], float]) -> str:
    mark, seconds = countdown.mark, math.ceil(time_until(countdown.at))
    subject, is_mine, other = who(state, mark, me), mark == me, state.players[OTHER[mark]]
    has_time = f"{subject} {'have' if is_mine else 'has'} {seconds} s"
    match countdown.kind:
        case "next_game":
            return f"The second game starts in {seconds} s, with the marks swapped."
        case "first_move":
            return f"{has_time} to make {'your' if is_mine else 'a'} first move."
        case "move_due" if seconds or state.match or (other and other.online):
            return f"{has_time} to move."
        case "move_due":
            # Outside a tournament, it cannot fall while nobody is there to wait.
            return f"{subject} can still move until {who(state, OTHER[mark], me)} is back."
        case "seat_freed" if is_mine:
            return f"You seem to be offline. You lose the seat in {seconds} s."
        case "seat_freed":
            return f"{subject} is offline. The seat is freed in {seconds} s."
        case "abandoned" if is_mine:
            return f"You seem to be offline. Come back within {seconds} s, or you lose."
        case "abandoned":
            return f"{subject} is offline, and will lose in {seconds} s."
    return f"Time runs out for {'you' if is_mine else subject} in {seconds} s."


def will_wait(state: State, me: Mark | None, time_until: Callable[[int], float]) -> str | None:
    """A sentence for while a player of an arranged match has yet to come, or a friend is away."""
    if state.awaited and state.turn:
        names = " and ".join(who(state, mark) for mark in state.awaited)
        return f"Waiting for {names}.{' The clock waits too.' if state.clock else ''}"
    opponent = state.players[OTHER[me]] if me else None
    if not (me and opponent and state.patient and state.turn) or opponent.online or state.clock or state.deadlines:
        return None
    if state.claim_at is None:
        # Before the first move, that is the room's creator, whose seat is kept.
        option = "" if is_untouched(state) else "If they stay away on their turn, you can claim the win."
    elif seconds := math.ceil(time_until(state.claim_at)):
        option = f"In {seconds} s you can {claim_in_words(state)}."
    else:
        option = f"You can also {claim_in_words(state)}."
    return f"The game will wait for {who(state, OTHER[me])}. {option}".rstrip()


def claim_in_words(state: State) -> str:
    return "free their seat" if is_untouched(state) else "claim the win"


def free_to_leave(state: State, me: Mark | None) -> str | None:
    """A sentence for someone whose opponent has gone before the room's first move, and may never come back."""
    opponent = state.players[OTHER[me]] if me else None
    if opponent and not opponent.online and is_untouched(state):
        return "Nobody has moved yet, so you can leave without losing."
    return None
