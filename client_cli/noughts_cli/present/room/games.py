"""A finished game in a room: its review, its link, and the command that goes through it."""

from dataclasses import replace
from urllib.parse import parse_qs, urlsplit

from noughts.game.analysis import Result
from noughts.game.board import MARKS
from noughts.game.review import Review, review
from noughts.protocol.games import Game
from noughts.protocol.names import printable
from noughts.protocol.replies import CUT_SHORT, FinishedGame, State
from noughts_cli.present.room import words

_REVIEWABLE_ENDS = ("line", "full_board", "agreement", "resignation", "timeout", "abandoned", CUT_SHORT)


def game_of(source: State | FinishedGame) -> Game:
    """The game to review or link to. An ending known only to a later server has no words, and is left out."""
    ending = _ending(source)
    result = ending if ending and ending.reason in _REVIEWABLE_ENDS else None
    if isinstance(source, State):
        return Game(source.moves, source.given, result, {mark: words.name(source, mark) for mark in MARKS})
    return Game(source.moves, source.given, result, {mark: printable(name) for mark, name in source.players.items()})


def _ending(source: State | FinishedGame) -> Result | None:
    """How a game ended. One that a host had drawn is stored as an agreement, but its link or match knows better."""
    if isinstance(source, State):
        is_cut_short = source.match is not None and source.match.cause == CUT_SHORT
    else:
        is_cut_short = parse_qs(urlsplit(source.link).query).get("end") == [CUT_SHORT]
    return Result(None, CUT_SHORT) if is_cut_short and source.result else source.result


def review_of(source: State | FinishedGame) -> Review:
    game = game_of(source)
    return review(game.moves, game.first, game.given, game.result)


def review_command(game: Game) -> str:
    """The command that reviews a game: by its moves if they tell all, or by its link, quoted for the shell's sake."""
    link = replace(game, players={}).link
    return f'noughts review "{link}"' if "&" in link else f"noughts review {' '.join(game.moves)}"


def outcome(past: FinishedGame) -> str:
    winner = past.result.winner
    return f"{printable(past.players[winner])} ({winner}) won" if winner else "Draw"
