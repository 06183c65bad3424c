"""Plays one room with one bot."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import cache

from msgspec.structs import replace

from noughts.game.board import OTHER, Board, Mark, board_of
from noughts.game.solver import outlook
from noughts_cli.bots.faults import Fault
from noughts_cli.bots.process import Bot
from noughts_cli.client import Client, Refused, State
from noughts_cli.client.room import ends_a_pairing
from noughts_cli.present.output import say
from noughts_cli.present.room import words
from noughts_cli.present.room.choices import played
from noughts_cli.present.room.games import game_of, review_command

# After a game, the seconds to wait for a rematch: from an opponent who is there, and from one who is offline.
WAIT_FOR_REMATCH, WAIT_FOR_RETURN = 60.0, 15.0
_PAUSE_AFTER_REFUSAL = 0.25


async def play_room(
    client: Client, bot: Bot, *, on_fault: Callable[[Fault], None] = Fault.show, against_author: bool = False
) -> None:
    """Plays for a client that has a seat and an opponent, and prints a line for each game that ends.

    It returns when the opponent has gone or wants no more, when the room is lost, or when a tournament's room has
    had both its games. It neither leaves the room nor closes the bot, and may be cancelled. A fault of the bot's goes
    to `on_fault`, and resigns that game. Raises Unreachable if the client gives up on its server.
    Against its author, who is at this terminal, it prints no line and waits for a rematch however long that takes.
    """
    seen: State | None = None
    wait, reported, is_ready = _Wait(), 0, False
    while (state := await _next_state(client, seen, wait.ends_at)) and (mark := client.mark):
        seen, opponent = state, state.players[OTHER[mark]]
        if state.game - 1 > reported and not against_author:
            await _report_unseen(client, state, mark, after=reported)
            reported = state.game - 1
        if state.result and state.game != reported and not against_author:
            reported = state.game
            _report(state, mark)
        if opponent is None or ends_a_pairing(state) or (state.result and opponent.left):
            return
        if not against_author:
            wait.update(state, opponent.online)
        try:
            if state.match and state.result and not is_ready:
                # Two programs need no pause between their games. It is said once, as it may be declined.
                is_ready = True
                await client.rematch()
            else:
                await _act(client, bot, mark, on_fault)
        except Refused:
            # The game has moved on, or the server cannot save just now. Either way, look again.
            await asyncio.sleep(_PAUSE_AFTER_REFUSAL)
            seen = None


class _Wait:
    """When to stop waiting for a rematch. Nothing but a new game puts that off, or the opponent's coming back."""

    def __init__(self) -> None:
        self.ends_at: float | None = None
        self._game, self._at_the_latest = 0, 0.0

    def update(self, state: State, opponent_is_online: bool) -> None:
        now = asyncio.get_running_loop().time()
        if state.result is None or state.match:
            self.ends_at = None
            return
        if self.ends_at is None or state.game != self._game:
            self._game, self._at_the_latest = state.game, now + WAIT_FOR_REMATCH
            self.ends_at = self._at_the_latest
        self.ends_at = self._at_the_latest if opponent_is_online else min(self.ends_at, now + WAIT_FOR_RETURN)


async def _next_state(client: Client, seen: State | None, by: float | None) -> State | None:
    """The state after `seen`, or None if the room is lost or nothing changes in time."""
    with suppress(TimeoutError):
        async with asyncio.timeout_at(by):
            async for state in client.states():
                if state is not seen:
                    return state
    return None


async def _act(client: Client, bot: Bot, mark: Mark, on_fault: Callable[[Fault], None]) -> None:
    state = client.state
    board = board_of(state.board, "X")
    if state.rematch_offer == OTHER[mark]:
        await client.rematch(state.rematch_terms)
    elif state.draw_offer == OTHER[mark]:
        await (client.accept_draw() if _takes_a_draw(board, mark) else client.decline_draw())
    elif state.turn == mark:
        try:
            cell = await bot.choose(board)
        except Fault as fault:
            on_fault(fault)
            if _is_still(client, state):
                await client.resign()
        else:
            if _is_still(client, state):
                await client.move(cell)


def _is_still(client: Client, asked: State) -> bool:
    """Whether the position is still the one asked about. While the bot thinks, another game may begin."""
    now = client.state
    return (now.game, now.moves, now.turn) == (asked.game, asked.moves, asked.turn)


def _takes_a_draw(board: Board, mark: Mark) -> bool:
    """Whether the bot has nothing to play for. Otherwise anyone could have half a point for the asking."""
    is_lost = outlook(board) == ("loss" if board.turn == mark else "win")
    return is_lost or not _could_win(board, mark)


@cache
def _could_win(board: Board, mark: Mark) -> bool:
    return board.winner == mark or any(_could_win(board.play(cell), mark) for cell in board.legal_moves())


async def _report_unseen(client: Client, state: State, mark: Mark, after: int) -> None:
    """Reports games whose end no state showed, as when a tournament's host cuts a pairing short."""
    with suppress(Refused):
        for past in await client.list_games():
            if after < past.game < state.game:
                is_swapped = (state.game - past.game) % 2
                players = {OTHER[each] if is_swapped else each: player for each, player in state.players.items()}
                result = game_of(past).result or past.result
                end = replace(state, game=past.game, moves=past.moves, result=result, players=players)
                _report(replace(end, turn=None, match=None), OTHER[mark] if is_swapped else mark)


def _report(state: State, mark: Mark) -> None:
    review = f" {review_command(game_of(state))}" if played(state) else ""
    heading = f"{state.room}, game {state.game}, against {words.who(state, OTHER[mark])}"
    say(f"{heading}: {words.status(state, None)}{review}")
