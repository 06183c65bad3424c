"""What both terminal modes say about a room. `me` is the reader's mark, or None for a spectator."""

import math

from noughts.game.board import MARKS, OTHER, Mark
from noughts.game.wording import listed_lines
from noughts.protocol.names import printable
from noughts.protocol.replies import Deadline, State
from noughts_cli.client import Client

RECONNECTING = "Connection lost. Reconnecting..."


def name(state: State, mark: Mark) -> str:
    player = state.players[mark]
    return printable(player.name) if player else "(empty seat)"


def who(state: State, mark: Mark, me: Mark | None) -> str:
    return "You" if mark == me else f"{name(state, mark)} ({mark})"


def clock(seconds: float) -> str:
    if seconds < 10:
        return f"0:{math.floor(seconds * 10) / 10:04.1f}"
    minutes, whole = divmod(math.floor(seconds), 60)
    return f"{minutes}:{whole:02}"


def time_control(state: State) -> str:
    control = state.time_control
    return f"{control.initial:g}+{control.increment:g}" if control else "untimed"


def against_bot(state: State, me: Mark | None) -> bool:
    opponent = state.players[OTHER[me]] if me else None
    return bool(opponent and opponent.bot)


def status(state: State, me: Mark | None) -> str:
    if state.turn:
        return f"Your move ({me})." if state.turn == me else f"{who(state, state.turn, me)} to move."
    result = state.result
    if result is None:
        return "Looking for an opponent..." if state.quick else "Waiting for an opponent."
    if result.winner is None:
        return "Draw by agreement." if result.reason == "agreement" else "Draw: the board is full."
    wins = f"{who(state, result.winner, me)} {'win' if result.winner == me else 'wins'}"
    if result.lines:
        return f"{wins} on {listed_lines(result.lines)}."
    how = {"resignation": "resigned", "timeout": "ran out of time", "abandoned": "abandoned the game"}
    loser = OTHER[result.winner]
    return f"{wins}: {'you' if loser == me else who(state, loser, me)} {how[result.reason]}."


def score(state: State) -> str:
    wins = [f"{who(state, mark, None)} {player.score}" for mark in MARKS if (player := state.players[mark])]
    return f"Score: {', '.join(wins)}, draws {state.draws}."


def offer(state: State, me: Mark | None) -> str | None:
    mark = state.draw_offer or state.rematch_offer
    if mark is None:
        return None
    return (
        f"{who(state, mark, me)} {'offered' if mark == me else 'offers'} a {'draw' if state.draw_offer else 'rematch'}."
    )


def countdown(client: Client, deadline: Deadline) -> str:
    subject, left = who(client.state, deadline.mark, client.mark), f"{math.ceil(client.time_until(deadline))} s"
    if deadline.kind == "first_move":
        return f"{subject} must make a first move within {left}."
    outcome = "The seat is freed" if deadline.kind == "seat_freed" else "They forfeit the game"
    return f"{subject} is offline. {outcome} in {left}."


def review_command(state: State) -> str:
    return f"noughts review {' '.join(state.moves)}"


def news(before: State, after: State, me: Mark | None) -> list[str]:
    """What has happened between two states, apart from a standing offer, a countdown or the result."""
    if before.room != after.room:
        return ["Found an opponent."] if after.status == "playing" else []
    said = []
    same_game = before.game == after.game
    if not same_game:
        said.append(f"Game {after.game} begins." + (f" You are {me}." if me else ""))
    for mark in MARKS if same_game else ():
        said += _about_player(before, after, mark, me)
    for ply in range(len(before.moves) if same_game else 0, len(after.moves)):
        said.append(f"{who(after, MARKS[ply % 2], me)} played {after.moves[ply]}.")
    return said


def _about_player(before: State, after: State, mark: Mark, me: Mark | None) -> list[str]:
    was, now, subject = before.players[mark], after.players[mark], who(after, mark, me)
    if was is None or now is None:
        return [f"{subject} joined."] if now else [f"{who(before, mark, me)} left."] if was else []
    said = []
    if now.left and not was.left:
        said.append(f"{subject} left the room.")
    elif now.online and not was.online and mark != me:
        said.append(f"{subject} is back.")
    elif was.online and not now.online and all(each.mark != mark for each in after.deadlines):
        said.append(f"{subject} is offline.")
    whose = "Your" if mark == me else f"{name(after, mark)}'s"
    if was.can_offer_draw and not now.can_offer_draw:
        said.append(f"{whose} draw offer was declined.")
    if before.rematch_offer == mark and after.rematch_offer is None and not now.left:
        said.append(f"{whose} rematch offer was declined.")
    return said
