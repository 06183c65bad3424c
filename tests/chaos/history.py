"""What the clients of one room saw, and the checker that reads it."""

from dataclasses import dataclass, field
from itertools import pairwise

from msgspec.structs import replace

from tests.harness import plain_game as plain


@dataclass
class History:
    seen: list = field(default_factory=lambda: [[], []])
    """For each player, every state in the order in which it came."""
    acknowledged: list = field(default_factory=list)
    """The game, ply and cell of each move that the server said yes to."""
    final: list = field(default_factory=list)
    """Each player's last state, then the one that a new spectator was given."""
    trouble: list = field(default_factory=list)


def essence(state):
    return replace(state, clock=None, spectators=0)


def faults(history):
    yield from history.trouble
    versions = {}
    for states in history.seen:
        if any(after.version < before.version for before, after in pairwise(states)):
            yield "a version went down"
    for state in (*history.seen[0], *history.seen[1], *history.final):
        if versions.setdefault(state.version, essence(state)) != essence(state):
            yield "one version named two states"
    ordered = [versions[version] for version in sorted(versions)]
    for before, after in pairwise(ordered):
        if after.game < before.game or (after.game == before.game and after.moves[: len(before.moves)] != before.moves):
            yield "a move that was seen was lost"
        if after.game == before.game and before.result not in (None, after.result):
            yield "a game had two results"
    yield from filter(None, map(_illegality, ordered))
    games = {state.game: state for state in ordered}
    if any(games[game].moves[ply : ply + 1] != (cell,) for game, ply, cell in history.acknowledged):
        yield "an acknowledged move was lost"
    if history.final:
        last = history.final[-1]
        if any(essence(state) != essence(last) for state in history.final):
            yield "the clients ended on different states"
        if any(state.result is None for state in games.values()) or len(games) != last.game:
            yield "a game had no result"


def _illegality(state):
    try:
        board = plain.after(state.moves)
    except AssertionError:
        return "a game was illegal"
    ended_on_board = state.result is not None and state.result.reason in ("line", "full_board")
    if board != state.board or ended_on_board == bool(plain.legal(board)):
        return "a game was illegal"
    if ended_on_board and state.result.winner != plain.winner(board):
        return "a game had the wrong winner"
    counted = sum(player.score for player in state.players.values() if player) + state.draws
    return None if counted == state.game - (state.result is None) else "a result was not counted exactly once"
