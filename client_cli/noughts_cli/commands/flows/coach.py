"""The commands that need no server: solve, review and practice. Their screens may close with a game to play next."""

import json
import sys
from collections.abc import Sequence
from random import Random
from typing import TYPE_CHECKING

from noughts.game.analysis import analyze
from noughts.game.board import replay
from noughts.game.diagrams import read_board
from noughts.game.notation import read_cell
from noughts.game.review import review as review_of
from noughts.protocol import coach
from noughts.protocol.games import Game, read_game
from noughts_cli.errors import Problem, Unreachable, for_a_command
from noughts_cli.present.coach import drawing
from noughts_cli.present.coach.starts import Start, possible_board, read_first
from noughts_cli.present.output import say

if TYPE_CHECKING:
    from noughts_cli.screens.page import Page

_MOST_TYPED = 1_000_000


def _typed(text: str) -> str:
    if text == "-" and len(text := sys.stdin.read(_MOST_TYPED + 1)) > _MOST_TYPED:
        raise Problem("The standard input is far too long for a game or a board, or has no end.", 2)
    return text


def _show_and_play(screen: "Page", server: str | None = None, name: str | None = None) -> str | None:
    """Shows a screen, and then plays any game that is chosen on it."""
    import asyncio

    from noughts_cli.commands.flows import rooms
    from noughts_cli.screens.app import show

    if not (wanted := asyncio.run(show(screen))):
        return None
    try:
        return rooms.play(server, name, full_screen=True, bot=wanted.bot, start=wanted.start)
    except Unreachable as error:
        raise Problem(f"{for_a_command(error)} To play that position later: {wanted.start.command}") from None


def solve(
    full_screen: bool,
    moves: Sequence[str] = (),
    board: str | None = None,
    first: str | None = None,
    why: str | None = None,
    as_json: bool = False,
    **player: str | None,
) -> str | None:
    starter = read_first(first) or "X"
    if moves and board is not None:
        raise Problem("Give either moves or --board, not both. Put quotes around a board that has blanks in it.", 2)
    if full_screen and not (moves or board is not None or why or as_json):
        from noughts_cli.screens.analysis import AnalysisScreen

        return _show_and_play(AnalysisScreen(starter), **player)
    game = _game(moves, first)
    if board is None:
        position, start = replay(game.moves, game.first)[-1], Start(game.moves, game.first)
    else:
        position = possible_board(read_board(_typed(board)), starter)
        start = Start.at(position)
    analysis = analyze(position)
    if as_json:
        print(json.dumps(coach.analysis_frame(analysis, game.moves)))
        return None
    say(drawing.analysis(analysis) if why is None else drawing.label(analysis, read_cell(why)))
    if position.turn:
        say(f"\nTo play this position: {start.command} --bot perfect")
    return None


def _game(words: Sequence[str], first: str | None) -> Game:
    text, starter = _typed(" ".join(words)), read_first(first) or "X"
    try:
        return read_game(text, starter)
    except ValueError as error:
        if _looks_like_a_board(text):
            raise Problem("That looks like a board, not moves. Give it to `noughts solve --board`.") from None
        raise Problem(str(error)) from None


def _looks_like_a_board(text: str) -> bool:
    try:
        # With no mark in it, 1 2 3 4 5 6 7 8 9 is a list of moves.
        return read_board(text) != "." * 9 or "5" not in text
    except ValueError:
        return set(text.lower()) <= set("xo0.-_/| \r\n") and len(text) >= 9


def review(moves: Sequence[str], first: str | None, as_json: bool) -> None:
    game = _game(moves or ([] if sys.stdin.isatty() else ["-"]), first)
    if not (game.moves or game.result):
        raise Problem("Give the moves of a game, or its link in quotes, as in: noughts review c3 a3 b2 b3 a1", 2)
    if as_json:
        print(json.dumps(coach.review_frame(game)))
        return
    if game.players:
        say(" v ".join(f"{name} ({mark})" for mark, name in game.players.items()))
    say(drawing.review(review_of(game.moves, game.first, game.given, game.result), with_sketches=True))


def practice(full_screen: bool, topic: str | None = None, reset: bool = False) -> str | None:
    from noughts_cli.present.coach.practice import PracticePresenter
    from noughts_cli.saved.files import home
    from noughts_cli.saved.progress import ProgressFile

    progress = ProgressFile(home())
    if reset:
        progress.clear()
        if progress.trouble:
            raise Problem(progress.trouble)
        print("Your progress is cleared.")
        if topic is None:
            return None
    presenter = PracticePresenter(progress, Random(), topic and topic.strip().lower())
    if full_screen:
        from noughts_cli.screens.practice import PracticeScreen

        return _show_and_play(PracticeScreen(presenter))
    from noughts_cli.plain.practice import PlainPractice

    PlainPractice(presenter).run()
    return None
